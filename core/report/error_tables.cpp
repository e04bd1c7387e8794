#include "report/error_tables.h"

#include <algorithm>

#include "base/strings.h"
#include "report/why_tables.h"
#include "wording/sizes.h"

namespace tagscope {
namespace {

using Entry = Table::Entry;

std::string kindName(ErrorKind kind, Task task) {
  if (task == Task::Pos) return "wrong tag";
  return kind == ErrorKind::Both ? "wrong label and boundary" : nameOf(kind);
}

Table titled(const SystemErrors& errors, const std::string& what, std::vector<std::string> header) {
  return {.title = fmt::format("{} of {} on {}", what, errors.system, errors.profile().corpus().name),
          .header = std::move(header),
          .note = errors.seeds() > 1 ? fmt::format("Figures are means over {} seeds.", errors.seeds()) : ""};
}

std::string metricOf(const SystemErrors& errors) { return capitalised(describe(errors.profile().task()).score); }

/// A few words to each side.
std::pair<std::string, std::string> contextOf(const Corpus& corpus, const Text& text, Range tokens) {
  const int reach = corpus.task == Task::Cws ? 10 : 5;
  const Range sentence = text.tokensOf(text.sentenceOf(tokens.begin));
  return {wordsAt(corpus, text, {std::max(sentence.begin, tokens.begin - reach), tokens.begin}),
          wordsAt(corpus, text, {tokens.end, std::min(sentence.end, tokens.end + reach)})};
}

std::string describeCostliest(const SystemErrors& errors) {
  const Task task = errors.profile().task();
  const std::string score =
      fmt::format("{} scores {} {}", errors.system, decimal(errors.overall.f1, 2), describe(task).score);
  if (errors.errors.empty()) return score + ", and makes no error.";
  const std::vector<ErrorKind> kinds = kindsByGain(errors);
  if (kinds.size() == 1)
    return fmt::format("{}. “{}” costs most, with {} errors.", score, errors.strings.front().text,
                       Entry::count(errors.strings.front().count).text);
  constexpr std::array kPlurals{"wrong labels", "wrong boundaries", "spans with a wrong label and boundary",
                                "missed spans", "spurious spans"};
  const auto first = static_cast<std::size_t>(kinds.front());
  return fmt::format("{}. Fixing its {} would win the most: {}.", score, kPlurals[first],
                     signedDecimal(errors.kinds[first].gainIfFixed, 2));
}

}  // namespace

std::vector<ErrorKind> kindsByGain(const SystemErrors& errors) {
  const Task task = errors.profile().task();
  const auto figuresOf = [&](ErrorKind kind) -> const auto& { return errors.kinds[static_cast<std::size_t>(kind)]; };
  std::vector<ErrorKind> kinds;
  for (std::size_t i = 0; i < errors.kinds.size(); ++i) {
    const auto kind = static_cast<ErrorKind>(i);
    const bool isUsual =
        task == Task::Pos ? kind == ErrorKind::WrongLabel : task != Task::Cws || kind == ErrorKind::WrongBoundary;
    if (isUsual || figuresOf(kind).count > 0) kinds.push_back(kind);
  }
  std::ranges::stable_sort(kinds, std::greater(), [&](ErrorKind kind) { return figuresOf(kind).gainIfFixed; });
  return kinds;
}

std::string describe(const SystemErrors& errors) {
  std::string text = describeCostliest(errors);
  if (errors.limit) text += " " + describe(*errors.limit, errors.system, errors.profile().task());
  if (errors.flaws != Flaws())
    text += fmt::format(" Flaws in its answers{}: {}.", errors.seeds() > 1 ? ", over all seeds" : "",
                        join(errors.flaws.phrases(), "; "));
  return text;
}

Table errorKindsTable(const SystemErrors& errors) {
  Table table = titled(errors, "Errors", {"Kind", "Errors", metricOf(errors) + " if fixed"});
  for (const ErrorKind kind : kindsByGain(errors)) {
    const SystemErrors::Kind& own = errors.kinds[static_cast<std::size_t>(kind)];
    table.rows.push_back(
        {kindName(kind, errors.profile().task()), Entry::count(own.count), Entry::gain(own.gainIfFixed)});
  }
  for (const std::string& note : errors.notes) table.note += (table.note.empty() ? "" : " ") + note;
  return table;
}

Table errorLabelsTable(const SystemErrors& errors) {
  constexpr std::size_t kMostConfusions = 3;
  Table table = titled(
      errors, errors.profile().task() == Task::Pos ? "Tags" : "Labels",
      {errors.profile().task() == Task::Pos ? "Tag" : "Label", "Errors", "P", "R", "F1", "Support", "Taken for"});
  for (const SystemErrors::Label& label : errors.labels) {
    auto others = mapped<std::string>(
        label.confusions, [](const auto& other) { return other.first + " " + Entry::count(other.second).text; });
    others.resize(std::min(others.size(), kMostConfusions));
    table.rows.push_back({label.name, Entry::count(label.count), Entry::number(label.precision, 1),
                          Entry::number(label.recall, 1), Entry::number(label.f1, 1), Entry::count(label.support),
                          join(others, ", ")});
  }
  return table;
}

Table errorStringsTable(const SystemErrors& errors) {
  Table table = titled(errors, "The costliest strings", {"Text", "Errors", "In train"});
  for (const SystemErrors::String& string : errors.strings) {
    const std::string inTrain = string.inTrain ? labelCounts(*string.inTrain) : "";
    table.rows.push_back({string.text, Entry::count(string.count), inTrain.empty() ? "never" : inTrain});
  }
  if (!errors.profile().hasTraining()) table.keepColumns({"Text", "Errors"});
  return table;
}

Table errorDocumentsTable(const SystemErrors& errors) {
  constexpr int kFirstTokens = 8;
  const Text& text = errors.profile().text();
  Table table =
      titled(errors, "The costliest documents",
             {"Document", "Errors", "Gold " + describe(errors.profile().task()).unit + "s", "Name or beginning"});
  for (const SystemErrors::Document& document : errors.documents) {
    const Range tokens = text.tokensOf(text.sentencesOf(document.index));
    const std::string& id = text.document(document.index).id;
    table.rows.push_back({Entry::count(document.index + 1), Entry::count(document.count), Entry::count(document.gold),
                          id.empty() ? wordsAt(errors.profile().corpus(), text,
                                               {tokens.begin, std::min(tokens.end, tokens.begin + kFirstTokens)})
                                     : id});
  }
  return table;
}

Table errorBucketsTable(const SystemErrors& errors) {
  Table table = titled(errors, "The weakest buckets", {"Bucket", metricOf(errors), "Low", "High", "Count"});
  for (const auto& [attribute, cell] : errors.buckets) {
    table.rows.push_back(
        {fmt::format("{} {}", attribute->meaning.empty() || attribute->byLabel ? attribute->name : attribute->meaning,
                     cell.bucket.range),
         Entry::number(cell.candidate, 1), Entry::number(cell.low, 1), Entry::number(cell.high, 1),
         Entry::count(cell.count)});
  }
  table.note += std::string(table.note.empty() ? "" : " ") +
                "Low and High bound a 95% interval over test sets. Buckets of under 20 gold units are left out.";
  return table;
}

Table errorExamplesTable(const SystemErrors& errors, const std::vector<int>& chosen) {
  const Profile& profile = errors.profile();
  const Corpus& corpus = profile.corpus();
  Table table = titled(errors, "Examples", {"Text", "Gold", "Predicted", "Seeds", "Place", "Context"});
  table.note.clear();
  for (const int index : chosen) {
    const TaggingError& error = errors.errors[index];
    const auto spelt = [&](const Spans& spans) {
      const auto parts = mapped<std::string>(spans, [&](const Span& span) {
        const std::string &label = errors.pairing->labels[span.label],
                          words = wordsAt(corpus, profile.text(), span.tokens());
        return label.empty() ? words : span.tokens() == error.tokens ? label : fmt::format("{} [{}]", label, words);
      });
      return parts.empty() ? "none" : join(parts, corpus.task == Task::Cws ? " | " : ", ");
    };
    const std::string words = wordsAt(corpus, profile.text(), error.tokens);
    const auto [before, after] = contextOf(corpus, profile.text(), error.tokens);
    table.rows.push_back({words, spelt(error.gold), spelt(error.found),
                          fmt::format("{}/{}", error.seeds, errors.seeds()), placeText(profile.text(), error.tokens),
                          std::string(trimBlanks(fmt::format("{} [{}] {}", before, words, after)))});
  }
  if (errors.seeds() == 1) table.keepColumns({"Text", "Gold", "Predicted", "Place", "Context"});
  return table;
}

Table hitsTable(const Corpus& corpus, const std::vector<Hit>& hits) {
  Table table{fmt::format("{} in {}", counted(std::ssize(hits), "hit"), corpus.name),
              {"Split", "Place", "Gold", "Context"}};
  for (const Hit& hit : hits) {
    const Text& text = corpus.split(hit.split).text;
    const auto [before, after] = contextOf(corpus, text, hit.tokens);
    table.rows.push_back(
        {nameOf(hit.split), placeText(text, hit.tokens), hit.label,
         std::string(trimBlanks(fmt::format("{} [{}] {}", before, wordsAt(corpus, text, hit.tokens), after)))});
  }
  table.note = join(mapped<std::string>(countsByLabel(hits),
                                        [](const auto& each) { return withCommas(each.second) + " × " + each.first; }),
                    ", ");
  return table;
}

}  // namespace tagscope
