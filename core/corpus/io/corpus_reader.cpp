#include "corpus/io/corpus_reader.h"

#include <unicode/regex.h>

#include <algorithm>

#include "base/strings.h"
#include "corpus/copies.h"
#include "corpus/corpus_check.h"
#include "corpus/folds.h"
#include "corpus/hold_out.h"
#include "corpus/io/row_spans.h"
#include "corpus/overlap.h"
#include "corpus/particles.h"
#include "corpus/tokenising.h"

namespace tagscope {
namespace {

class DocumentGroups {
 public:
  DocumentGroups(const std::string& pattern, const char* setting)
      : setting_(setting), matcher_(icu::UnicodeString::fromUTF8(pattern), 0, status_) {
    constexpr int kMostSteps = 100;
    if (U_FAILURE(status_))
      throw InputError(
          fmt::format("found {}, but expected a regular expression ({})", inQuotes(pattern), u_errorName(status_)),
          {{"correct", setting_}});
    matcher_.setTimeLimit(kMostSteps, status_);
  }

  /// The first parenthesis of the match, or else all of it. Empty if there is none.
  std::string of(const std::string& id) {
    const icu::UnicodeString text = icu::UnicodeString::fromUTF8(id);
    std::string group;
    if (matcher_.reset(text).find(status_))
      matcher_.group(std::min(matcher_.groupCount(), 1), status_).toUTF8String(group);
    if (U_FAILURE(status_))
      throw InputError("the pattern takes too long on the document id " + inQuotes(id), {{"simplify", setting_}});
    return group;
  }

 private:
  const char* setting_;
  UErrorCode status_ = U_ZERO_ERROR;
  icu::RegexMatcher matcher_;
};

void checkHasIds(const Text& text, const std::string& file, const char* purpose) {
  if (text.tokenCount() == 0 ||
      std::ranges::any_of(text.documents(), [](const auto& each) { return !each.second.id.empty(); }))
    return;
  throw InputError({file},
                   fmt::format("has no document ids {}; they come from \"# newdoc id =\", \"#begin document\", a "
                               "document column, or the names of a folder's files",
                               purpose));
}

void addIdAttributes(TaggedRows& rows, const CorpusSource& source) {
  for (const auto& [name, pattern] : source.idAttributes) {
    checkHasIds(rows.text, rows.file, "to take an attribute from");
    DocumentGroups groups(pattern, "attribute-from-id");
    for (auto& [index, document] : rows.text.documents()) {
      if (index == rows.text.documentCount()) continue;
      if (std::string value = groups.of(document.id); !value.empty()) {
        document.metadata[name] = std::move(value);
      } else {
        rows.count(rows.placeOf(rows.text.tokensOf(rows.text.sentencesOf(index)).begin), "document",
                   "had no " + name + " in its id");
      }
    }
  }
}

/// `group` is empty, or names the part of the files that the corpus has.
void complete(Corpus& corpus, const CorpusSource& source, const std::string& group, ReadReport& report) {
  corpus.layer = source.options.layer;
  if (source.folds == 0 && corpus.train.empty()) {
    report.notes.emplace_back("Without a train split, this corpus takes outside predictions and loaded models only.");
  } else if (source.folds == 0) {
    if (const std::string copies = describeCopies(corpus.train.text);
        !copies.empty() && (corpus.dev.empty() || corpus.test.empty()))
      report.notes.push_back(fmt::format("In train, {}. Copies are held out together.", copies));
    for (std::string& note : atPlace({source.train.string() + group}, [&] { return holdOutMissingSplits(corpus); }))
      report.notes.push_back(std::move(note));
  }
  std::ranges::move(cutToSize(corpus, source.cut), std::back_inserter(report.notes));
  std::ranges::move(lookAlikeLabels(corpus.labels(), LabelMap(source.options.labelMap)),
                    std::back_inserter(report.warnings));
  if (source.folds > 0) return makeFolds(corpus, source.folds, source.allowOverlap, report);
  if (const std::string copies = describeCopies(corpus.test.text); !copies.empty())
    report.warnings.push_back(fmt::format("in the test split, {}; copies count as one piece of evidence", copies));
  if (!source.allowOverlap) atPlace({"the corpus " + inQuotes(corpus.name)}, [&] { checkSplitsApart(corpus); });
  std::ranges::move(checkCorpus(corpus), std::back_inserter(report.warnings));
}

/// Any tagger would score 0 there, and text that nobody annotated looks just so.
void checkHasSpans(const Corpus& corpus, const CorpusSource& source) {
  for (const SplitName name : {SplitName::Dev, SplitName::Test}) {
    if (corpus.split(name).empty() || !corpus.split(name).gold.spans.empty()) continue;
    const std::string cause =
        fmt::format("the {} split of {} has no spans, so nothing could be scored", nameOf(name), inQuotes(corpus.name));
    if (source.fileOf(name).empty())
      throw InputError({source.train.string()}, cause, {{"give a file for it with", nameOf(name)}});
    throw InputError({source.fileOf(name).string()},
                     cause + "; has it been annotated, and was the right column or field read?");
  }
}

std::map<std::string, Corpus> readGroups(const CorpusSource& source, ReadReport& report, const Progress& progress) {
  constexpr std::size_t kMostGroups = 100;
  DocumentGroups groups(source.splitBy, "split-by");
  std::map<std::string, Corpus> corpora;
  for (const SplitName name : kSplitNames) {
    const Split split = readSplit(source, name, report, progress);
    const std::string file = source.fileOf(name).string();
    checkHasIds(split.text, file, "to split by");
    for (int document = 0; document < split.text.documentCount(); ++document) {
      const std::string &id = split.text.document(document).id, group = groups.of(id);
      if (group.empty())
        throw InputError(
            {file}, fmt::format("the pattern finds no group in the id of document {}, {}", document + 1, inQuotes(id)),
            {{"correct", "split-by"}});
      corpora[group].split(name).append(split, split.text.sentencesOf(document));
      if (corpora.size() > kMostGroups)
        throw InputError({file},
                         fmt::format("the pattern finds more than {} groups, such as {}", kMostGroups, inQuotes(group)),
                         {{"put parentheses around the part that ids share, in", "split-by"}});
    }
  }
  return corpora;
}

}  // namespace

void cutIntoSentences(Split& split, TaggedRows& rows, Task task) {
  const int before = split.text.sentenceCount();
  splitSentences(split, task);
  rows.description += fmt::format(", with {} added", counted(split.text.sentenceCount() - before, "sentence break"));
  for (int sentence = 0; sentence < split.text.sentenceCount(); ++sentence) {
    if (const Range tokens = split.text.tokensOf(sentence); tokens.size() > Text::kLongestSentence)
      throw InputError(rows.placeOf(tokens.begin),
                       "from here on, more than 10,000 tokens have no full stop to end a sentence at");
  }
}

std::vector<std::string> ReadReport::notesAndWarnings() const {
  std::vector<std::string> all = notes;
  all.insert(all.end(), warnings.begin(), warnings.end());
  return all;
}

void ReadReport::add(const TaggedRows& rows, Scheme scheme) {
  notes.push_back(fmt::format("{}: {}{}", std::filesystem::path(rows.file).filename().string(), rows.description,
                              scheme == Scheme::Plain || rows.hasOffsets ? "" : ", scheme " + nameOf(scheme)));
  std::ranges::move(rows.allWarnings(), std::back_inserter(warnings));
}

Split readSplit(const CorpusSource& source, SplitName name, ReadReport& report, const Progress& progress) {
  if (source.train.empty() && source.test.empty()) throw InputError("a corpus needs a train file, a test file or both");
  const std::filesystem::path& path = source.fileOf(name);
  const ReadOptions& options = source.options;
  if (path.empty()) return {};
  TaggedRows rows = readRows(path, {.options = options}, progress);
  const Scheme scheme = schemeOf(rows, rows.text, rows.columns.front(), options);
  Tagging gold = spansOf(rows, rows.text, 0, scheme, options).tagging;
  addIdAttributes(rows, source);
  if (!rows.hasDocumentMarks) {
    rows.warnings.push_back(rows.file +
                            ": has no document marks, so it is one document; context helps only if its sentences are "
                            "in their natural order");
  }
  Split split{std::move(rows.text), std::move(gold)};
  if (options.splitSentences) cutIntoSentences(split, rows, options.task);
  report.add(rows, scheme);
  rows.noteScheme(scheme);
  report.layouts.push_back({name, std::filesystem::path(rows.file).filename().string(), rows.layout});
  return split;
}

void makeFolds(Corpus& corpus, int folds, bool allowOverlap, ReadReport& report) {
  atPlace({"the corpus " + inQuotes(corpus.name)}, [&] { dealIntoFolds(corpus, folds); });
  for (int fold = 1; fold <= folds; ++fold) {
    const Corpus part = corpusOfFold(corpus, fold);
    atPlace({fmt::format("the corpus {}, fold {}", inQuotes(corpus.name), fold)}, [&] {
      if (part.train.gold.spans.empty())
        throw InputError("its train split would have no spans", {{"use more", "folds"}});
      if (!allowOverlap) checkSplitsApart(part);
    });
  }
  if (const std::string copies = describeCopies(corpus.test.text); !copies.empty())
    report.warnings.push_back(copies + "; copies are in the same fold, and count as one piece of evidence");
  report.notes.push_back(
      fmt::format("Its {} are dealt into {} folds. Each fold is tested by a model that chose its epoch on the next, "
                  "and trained on the rest.",
                  counted(corpus.test.text.documentCount(), "document"), folds));
}

Corpus readCorpus(const CorpusSource& source, ReadReport& report, const Progress& progress) {
  const ReadReport before = report;
  Corpus corpus{.name = source.name, .task = source.options.task};
  for (const SplitName name : kSplitNames) corpus.split(name) = readSplit(source, name, report, progress);
  complete(corpus, source, "", report);
  // Only now is it known which documents are train's. With folds, all are tested.
  Particles learnt = source.folds == 0 && source.options.layout.particles.isOpen() && source.options.task != Task::Pos
                         ? particlesAfterMentions(corpus.train)
                         : Particles();
  if (std::error_code ignored; learnt.empty() || std::filesystem::is_other(source.train, ignored)) return corpus;
  learnt.insert(usualParticles().begin(), usualParticles().end());
  CorpusSource again = source;
  again.options.layout.particles = std::vector(learnt.begin(), learnt.end());
  report = before;
  report.notes.push_back(fmt::format("Besides the usual particles, Korean words lose {} that follow mentions in train.",
                                     counted(std::ssize(learnt) - std::ssize(usualParticles()), "ending")));
  return readCorpus(again, report, progress);
}

std::vector<ReadCorpus> readCorpora(const CorpusSource& source, const Progress& progress) {
  std::vector<ReadCorpus> all;
  ReadReport shared;
  if (source.splitBy.empty()) {
    Corpus corpus = readCorpus(source, shared, progress);
    checkHasSpans(corpus, source);
    all.push_back({std::move(corpus), shared});
    return all;
  }
  for (auto& [group, corpus] : readGroups(source, shared, progress)) {
    if (corpus.train.empty() && corpus.test.empty())
      throw InputError({source.dev.string()}, fmt::format("the group {} is in the dev split only", inQuotes(group)));
    corpus.name = source.name + "-" + group;
    corpus.task = source.options.task;
    ReadCorpus& read = all.emplace_back(std::move(corpus), shared);
    complete(read.corpus, source, ", group " + inQuotes(group), read.report);
    checkHasSpans(read.corpus, source);
  }
  return all;
}

}  // namespace tagscope
