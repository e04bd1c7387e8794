#include "corpus/io/columns.h"

#include <algorithm>
#include <functional>

#include "base/strings.h"
#include "corpus/io/layer.h"
#include "corpus/io/tag_spelling.h"

namespace tagscope {
namespace {

/// How surely a column holds span tags, from least to most.
enum class SpanEvidence : std::uint8_t {
  None,
  Loose,  ///< Bare labels beside "-" or "0", which a column of notes has too.
  Empty,  ///< Nothing but O.
  Bare,
  Marked,
};

class ColumnChooser {
 public:
  ColumnChooser(ColumnSample sample, const ReadRequest& request, const std::string& file)
      : sample_(std::move(sample)),
        request_(request),
        file_(file),
        task_(request.options.task),
        map_(request.options.labelMap) {}

  ColumnChoice choose() {
    const ReadOptions& options = request_.options;
    if (std::max(options.tokenColumn, options.tagColumn) > sample_.width) {
      fail(fmt::format("found {}, but column {} was asked for", counted(sample_.width, "column"),
                       std::max(options.tokenColumn, options.tagColumn)));
    }
    if (options.tokenColumn > 0) {
      choice_.token = options.tokenColumn - 1;
    } else if (sample_.namedToken > 0 && sample_.namedToken + 1 == sample_.width) {
      choice_.token = sample_.namedToken;
    } else {
      findTokens();
      if (sample_.namedToken > choice_.token && sample_.namedToken < sample_.width) choice_.token = sample_.namedToken;
      constexpr std::size_t kEnoughRows = 8;
      if (sample_.rows.size() >= kEnoughRows && holdsNumbers(choice_.token))
        fail(fmt::format("found numbers in column {}, but expected words", choice_.token + 1),
             {{"name the column of the tokens with", "token-column"}});
    }
    if (request_.columns == ReadRequest::Columns::TokensOnly || !choice_.tags.empty()) return choice_;
    if (request_.columns == ReadRequest::Columns::GoldAndPredicted) {
      choice_.tags = goldAndPredicted();
    } else if (task_ != Task::Cws || options.tagColumn > 0 || holdsPositions(sample_.width - 1)) {
      const int tags = options.tagColumn > 0 ? options.tagColumn - 1 : tagColumn();
      if (tags == choice_.token) fail(fmt::format("column {} cannot hold both the tokens and the tags", tags + 1));
      if (request_.columns == ReadRequest::Columns::Predicted && tags - 1 > choice_.token && fitsLabels(tags - 1))
        choice_.tags.push_back(tags - 1);
      choice_.tags.push_back(tags);
      if (request_.columns == ReadRequest::Columns::Predicted && tags + 1 < sample_.width && holdsConfidences(tags + 1))
        choice_.confidence = tags + 1;
    }
    return choice_;
  }

 private:
  [[noreturn]] void fail(const std::string& cause, std::vector<Remedy> remedies = {}) const {
    throw InputError({file_, sample_.firstLine}, cause, std::move(remedies));
  }

  template <class Predicate>
  double share(int column, Predicate holds) const {
    const auto count = std::ranges::count_if(sample_.rows, [&](const auto& row) { return holds(row[column]); });
    return static_cast<double>(count) / static_cast<double>(sample_.rows.size());
  }

  template <class Predicate>
  static double share(const TagColumn& tags, Predicate holds) {
    const auto count = std::ranges::count_if(tags.tokens, [&](int id) { return holds(tags.tags[id]); });
    return static_cast<double>(count) / static_cast<double>(tags.tokens.size());
  }

  /// Among those after the tokens, from left to right.
  template <class Predicate>
  std::vector<int> columnsThat(Predicate qualifies) const {
    std::vector<int> columns;
    for (int column = sample_.namedToken > 0 ? 0 : choice_.token + 1; column < sample_.width; ++column) {
      if (column != choice_.token && qualifies(column)) columns.push_back(column);
    }
    return columns;
  }

  TagColumn tagsIn(int column) const {
    TagColumn tags;
    for (const auto& row : sample_.rows) tags.add(trimTag(row[column]));
    return task_ == Task::Pos ? tags : respellSpanTags(tags, map_).column;
  }

  // The tokens

  void findTokens() {
    for (int& column = choice_.token; column + 2 < sample_.width; ++column) {
      const auto [counts, repeats] = numbering(column);
      if (!counts && !repeats) break;
      if (!counts) choice_.sentence = column;
    }
    if (choice_.token > 0) {
      std::erase_if(sample_.rows, [](const auto& row) { return row[0] == "#"; });
    } else if (task_ != Task::Pos && request_.columns != ReadRequest::Columns::GoldAndPredicted && sample_.width > 1 &&
               request_.options.tagColumn <= 1 && evidenceIn(0) == SpanEvidence::Marked &&
               share(tagsIn(0), [](std::string_view tag) { return parseTag(tag).has_value(); }) > 0.9 &&
               columnsThat([&](int c) { return evidenceIn(c) != SpanEvidence::None; }).empty()) {
      choice_.token = 1;
      if (request_.columns != ReadRequest::Columns::TokensOnly) choice_.tags = {0};
    }
  }

  /// Whether the column counts each sentence's tokens, and whether it repeats each sentence's number.
  std::pair<bool, bool> numbering(int column) const {
    int rows = 0, counting = 0, rising = 0, repeated = 0, previous = -1;
    bool startsSentence = false;
    for (std::size_t i = 0; i < sample_.rows.size(); ++i) {
      startsSentence = startsSentence || sample_.startsSentence[i];
      if (startsSentence && sample_.rows[i][0] == "#") continue;
      const std::optional<int> number = wholeNumberIn(sample_.rows[i][column]);
      ++rows;
      if (number && *number >= 0) {
        counting += (startsSentence && *number <= 1) || *number - 1 == previous ? 1 : 0;
        rising += startsSentence || *number >= previous ? 1 : 0;
        repeated += *number == previous ? 1 : 0;
      }
      previous = number.value_or(-2);
      startsSentence = false;
    }
    const auto most = [&](int count) { return rows > 0 && count * 10 >= rows * 9; };
    return {most(counting), most(rising) && 3 * repeated > rows};
  }

  // What a column holds

  SpanEvidence evidenceIn(int column) const {
    const TagColumn tags = tagsIn(column);
    const auto has = [&](auto holds) { return std::ranges::any_of(tags.tags.strings(), holds); };
    if (!request_.options.labels.empty() &&
        std::ranges::all_of(tags.tags.strings(),
                            [](const std::string& tag) {
                              return tag == "O" || (numberOfTag(tag) && tag.find('.') == std::string::npos);
                            }) &&
        has([](const std::string& tag) { return tag != "O"; }))
      return SpanEvidence::Marked;
    // A quarter is enough, so that bare labels pass, and a malformed tag is reported instead of its column skipped.
    if (share(tags, [](std::string_view tag) { return parseTag(tag).has_value(); }) < 0.25) return SpanEvidence::None;
    if (has([](const std::string& tag) { return isLabelledTag(tag) || tag == "B" || tag == "S"; }))
      return SpanEvidence::Marked;
    if (!tags.tags.contains("O")) return SpanEvidence::None;
    const bool writesO = share(column, [&](std::string_view tag) { return map_.drops(tag); }) > 0;
    if (tags.tags.size() == 1) return writesO ? SpanEvidence::Empty : SpanEvidence::None;
    return writesO ? SpanEvidence::Bare : SpanEvidence::Loose;
  }

  bool holdsPositions(int column) const {
    const bool ofCharacters =
        share(choice_.token, [](std::string_view token) { return characters(token).size() == 1; }) > 0.9;
    const auto isPosition = [&](std::string_view tag) {
      return (tag.size() == 1 || ofCharacters) && tag != "O" && parseTag(tag);
    };
    return column > choice_.token && share(tagsIn(column), isPosition) > 0.9;
  }

  bool holdsChunks(int column) const {
    return share(tagsIn(column), [](std::string_view tag) { return isLabelledTag(tag) && tag.ends_with("-NP"); }) > 0;
  }

  bool holdsNumbers(int column) const {
    return share(column, [](std::string_view field) { return parseNumber<double>(field).has_value(); }) > 0.9;
  }

  bool holdsConfidences(int column) const {
    return holdsNumbers(column) && share(column, [](std::string_view field) { return !parseNumber<int>(field); }) > 0;
  }

  /// Empty cells, or features such as SpaceAfter=No.
  bool holdsNotes(int column) const {
    return share(column, [](std::string_view field) {
             return field == "-" || field == "_" || (field.size() > 2 && field.find('=') != std::string_view::npos);
           }) > 0.9;
  }

  bool holdsLemmas(int column) const {
    const auto alike = std::ranges::count_if(sample_.rows, [&](const auto& row) {
      const std::string word = lowerCase(row[choice_.token]), lemma = lowerCase(row[column]);
      return word.starts_with(lemma.substr(0, 3));
    });
    return 2 * alike > std::ssize(sample_.rows);
  }

  /// Whether most of the column's labels are those of the corpus.
  bool fitsLabels(int column) const {
    if (task_ == Task::Cws) return holdsPositions(column);
    if (task_ == Task::Pos)
      return share(column, [&](std::string_view tag) { return request_.labels.contains(tag); }) >= 0.5;
    const auto known = [&](std::string_view tag) {
      return tag != "O" && request_.labels.contains(parseTag(tag).value_or(Tag{'I', tag}).label);
    };
    const TagColumn tags = tagsIn(column);
    return evidenceIn(column) != SpanEvidence::None &&
           2 * share(tags, known) >= share(tags, [](std::string_view tag) { return tag != "O"; });
  }

  // The tags

  int tagColumn() {
    if (sample_.width <= choice_.token + 1 && sample_.namedToken <= 0)
      fail("found one column, but expected a token and its tag");
    if (task_ == Task::Cws) return sample_.width - 1;
    const bool predicted = request_.columns == ReadRequest::Columns::Predicted;
    // A last column of entities that the corpus lacks is still the prediction, and not the gold column before it.
    if (predicted && task_ != Task::Ner) {
      const std::vector<int> fitting = columnsThat([&](int c) { return fitsLabels(c); });
      if (!fitting.empty()) return fitting.back();
    }
    if (task_ == Task::Pos) return partOfSpeechColumn();

    std::vector<int> layers = columnsThat([&](int c) { return evidenceIn(c) > SpanEvidence::Loose; });
    if (layers.empty()) layers = columnsThat([&](int c) { return evidenceIn(c) == SpanEvidence::Loose; });
    if (layers.empty()) {
      std::vector<Remedy> remedies = remediesForTags(tagsIn(sample_.width - 1));
      remedies.insert(remedies.end(),
                      {{"for parts of speech use", "task", "pos"}, {"name the column with", "tag-column"}});
      fail(fmt::format("found {} in the last column, but expected a tag such as O or B-PER",
                       inQuotes(sample_.rows.front().back())),
           remedies);
    }
    if (predicted) return layers.back();
    keepIfAny(layers, [&](int c) { return holdsChunks(c) == (task_ == Task::Chunk); });
    const int chosen = outermostOf(layers);
    std::erase(layers, chosen);
    choice_.otherLayers = std::move(layers);
    return chosen;
  }

  template <class Predicate>
  static void keepIfAny(std::vector<int>& columns, Predicate holds) {
    if (std::ranges::any_of(columns, holds)) std::erase_if(columns, std::not_fn(holds));
  }

  int partOfSpeechColumn() const {
    std::vector<int> columns =
        columnsThat([&](int c) { return evidenceIn(c) == SpanEvidence::None && !holdsNotes(c); });
    if (columns.empty()) {
      fail("found only span tags, but expected parts of speech",
           {{"use another", "task"}, {"name the column with", "tag-column"}});
    }
    keepIfAny(columns, [&](int c) { return !holdsLemmas(c); });
    // In treebanks the head's number follows the tags, and the relation follows that.
    const auto heads = std::ranges::find_if(columns, [&](int c) { return holdsNumbers(c); });
    return heads == columns.begin() ? columns.back() : *(heads - 1);
  }

  /// Each row's label, or nothing outside spans.
  Layer layerIn(int column) const {
    const TagColumn tags = tagsIn(column);
    Layer layer{column, std::vector<std::string>(sample_.rows.size())};
    for (int i = 0; i < std::ssize(layer.labels); ++i) {
      if (tags[i] != "O") layer.labels[i] = isLabelledTag(tags[i]) ? tags[i].substr(2) : tags[i];
    }
    return layer;
  }

  int outermostOf(std::vector<int> columns) const {
    const int last = columns.back();
    keepIfAny(columns, [&](int c) { return evidenceIn(c) == SpanEvidence::Marked; });
    auto layers = mapped<Layer>(columns, [&](int c) { return layerIn(c); });
    const Layer inner = layers.back();
    if (inner.isDense() && evidenceIn(last) == SpanEvidence::Empty) return last;
    std::erase_if(layers, [&](const Layer& layer) { return layer.column != inner.column && !layer.goesWith(inner); });

    // Among equals it is the first, since finer labels follow coarser ones.
    const Layer widest = std::ranges::max(layers, {}, &Layer::coverage);
    for (const Layer& other : layers) {
      if (!widest.rivals(other)) continue;
      const auto [left, right] = std::minmax(widest.column, other.column);
      fail(fmt::format("the tags could be in column {} or in column {}", left + 1, right + 1),
           {{"choose one with", "tag-column"}});
    }
    return widest.column;
  }

  std::vector<int> goldAndPredicted() const {
    int last = request_.options.tagColumn - 1;
    if (last < 0) {
      for (last = sample_.width - 1; last > choice_.token && holdsConfidences(last);) --last;
    }
    if (last - 1 <= choice_.token) {
      fail(
          fmt::format("found {}, but expected a token, its gold tag and its predicted tag; or give the gold tags in a "
                      "file of their own",
                      counted(last + 1, "column")));
    }
    return {last - 1, last};
  }

  ColumnSample sample_;
  const ReadRequest& request_;
  const std::string& file_;
  Task task_;
  LabelMap map_;
  ColumnChoice choice_;
};

}  // namespace

std::string ColumnChoice::describe() const {
  if (tags.empty()) return fmt::format("words in column {}", token + 1);
  if (tags.size() == 2) {
    return fmt::format("tokens in column {}, gold tags in column {}, predicted in column {}", token + 1, tags[0] + 1,
                       tags[1] + 1);
  }
  return fmt::format("tokens in column {}, tags in column {}", token + 1, tags[0] + 1);
}

ColumnChoice chooseColumns(const ColumnSample& sample, const ReadRequest& request, const std::string& file) {
  return ColumnChooser(sample, request, file).choose();
}

}  // namespace tagscope
