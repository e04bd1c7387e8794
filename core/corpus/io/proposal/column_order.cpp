#include "corpus/io/proposal/column_order.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/strings.h"
#include "corpus/io/tag_spelling.h"

namespace tagscope {

namespace {

template <class Predicate>
void keepIfAny(FieldNames& columns, Predicate holds) {
  if (std::ranges::any_of(columns, holds)) std::erase_if(columns, std::not_fn(holds));
}

bool isSpanTag(const std::string& text) { return parseTag(text).has_value(); }

/// An empty cell, or features such as SpaceAfter=No.
bool isNote(const std::string& cell) {
  return cell == "-" || cell == "_" || (cell.size() > 2 && cell.find('=') != std::string::npos);
}

}  // namespace

std::string ColumnOrder::tokens() const {
  constexpr std::size_t kEnoughRows = 8;
  int column = 1;
  while (column + 1 < width() && numberingIn(columnName(column)) != Numbering::None) ++column;
  const std::string first = columnName(1);
  const auto hasNoTags = [&](const FieldProfile& each) {
    return each.name == first || evidenceIn(each.name) == Evidence::None;
  };
  if (column == 1 && width() > 1 && task_ != Task::Pos && request_.purpose != Purpose::GoldAndPredicted &&
      columnOf(*request_.layout.tags) <= 1 && evidenceIn(first) == Evidence::Marked &&
      tallyOf(tagsIn(first), isSpanTag).nearlyAll() && std::ranges::all_of(sample_.fields(), hasNoTags))
    column = 2;
  if (sample_.sentenceStarts().size() >= kEnoughRows && holdsNumbers(columnName(column)))
    throw InputError(fmt::format("found numbers in column {}, but expected words", column),
                     {{"name the column of the tokens with", "token-column"}});
  return columnName(column);
}

std::string ColumnOrder::sentences() const {
  std::string found;
  for (int column = 1; column < tokenColumn() && numberingIn(columnName(column)) != Numbering::None; ++column) {
    if (numberingIn(columnName(column)) == Numbering::OfSentences) found = columnName(column);
  }
  return found;
}

FieldNames ColumnOrder::tagCandidates() const {
  const std::string last = columnName(width());
  if (request_.purpose == Purpose::GoldAndPredicted) {
    FieldNames columns = columnsThat([](const std::string&) { return true; });
    while (!columns.empty() && holdsConfidences(columns.back())) columns.pop_back();
    if (columns.size() > 1) return columns;
    throw InputError(
        fmt::format("found {}, but expected a token, its gold tag and its predicted tag; or give the gold tags in a "
                    "file of their own",
                    counted(tokenColumn() + std::ssize(columns), "column")));
  }
  if (task_ == Task::Cws) return holdsPositions(last) ? FieldNames{last} : FieldNames();
  if (width() == 1) throw InputError("found one column, but expected a token and its tag");
  // A last column of entities that the corpus lacks is still the prediction, and not the gold column before it.
  if (request_.purpose == Purpose::Predicted && task_ != Task::Ner) {
    if (FieldNames fitting = columnsThat([&](auto& column) { return fitsLabels(column); }); !fitting.empty())
      return fitting;
  }
  if (task_ == Task::Pos) {
    FieldNames columns = columnsThat(
        [&](auto& column) { return evidenceIn(column) == Evidence::None && !cells(column, isNote).nearlyAll(); });
    if (columns.empty())
      throw InputError("found only span tags, but expected parts of speech",
                       {{"use another", "task"}, {"name the column with", "tag-column"}});
    return columns;
  }
  if (FieldNames columns = spanColumns(); !columns.empty()) return columns;
  std::vector<Remedy> remedies = remediesForTags(tagsIn(last));
  remedies.insert(remedies.end(), {{"for parts of speech use", "task", "pos"}, {"name the column with", "tag-column"}});
  throw InputError(fmt::format("found {} in the last column, but expected a tag such as O or B-PER",
                               inQuotes(sample_[last].items[0])),
                   remedies);
}

FieldNames ColumnOrder::preferred(FieldNames candidates) const {
  if (task_ == Task::Pos && request_.purpose != Purpose::GoldAndPredicted &&
      (request_.purpose == Purpose::Tags || !fitsLabels(candidates.back())))
    return {partOfSpeechAmong(std::move(candidates))};
  return request_.purpose == Purpose::Tags ? outermostOf(std::move(candidates)) : FieldNames{candidates.back()};
}

FieldNames ColumnOrder::innerTags() const {
  FieldNames columns = task_ == Task::Pos || task_ == Task::Cws ? FieldNames() : spanColumns();
  std::erase(columns, *request_.layout.tags);
  return columns;
}

std::string ColumnOrder::gold() const {
  const int before = columnOf(*request_.layout.tags) - 1;
  if (before <= tokenColumn()) return "";
  return request_.purpose == Purpose::GoldAndPredicted || fitsLabels(columnName(before)) ? columnName(before) : "";
}

std::string ColumnOrder::confidence() const {
  const std::string after = columnName(columnOf(*request_.layout.tags) + 1);
  return holdsConfidences(after) ? after : "";
}

FieldNames ColumnOrder::columnsThat(const std::function<bool(const std::string&)>& qualifies) const {
  FieldNames columns = sample_.where([&](const FieldProfile& each) {
    const int column = columnOf(each.name);
    // Before the tokens stand their numbers, unless a header or the tags themselves show otherwise.
    const bool mayBeTags =
        column > tokenColumn() || !sample_.header().empty() || evidenceIn(each.name) == Evidence::Marked;
    return column != tokenColumn() && mayBeTags && qualifies(each.name);
  });
  if (sample_.header().empty())
    keepIfAny(columns, [&](const std::string& column) { return columnOf(column) > tokenColumn(); });
  return columns;
}

FieldNames ColumnOrder::spanColumns() const {
  FieldNames columns = columnsThat([&](auto& column) { return evidenceIn(column) >= Evidence::Loose; });
  keepIfAny(columns, [&](auto& column) { return evidenceIn(column) > Evidence::Loose; });
  const auto isNounPhrase = [](const std::string& tag) { return isLabelledTag(tag) && tag.ends_with("-NP"); };
  if (request_.purpose == Purpose::Tags)
    keepIfAny(columns, [&](auto& column) {
      return std::ranges::any_of(tagsIn(column).tags.strings(), isNounPhrase) == (task_ == Task::Chunk);
    });
  return columns;
}

TagColumn ColumnOrder::tagsIn(const std::string& column) const {
  return task_ == Task::Pos ? sample_[column].items : respellSpanTags(sample_[column].items, map_).column;
}

Layer ColumnOrder::layerIn(const std::string& column) const {
  const TagColumn tags = tagsIn(column);
  Layer layer{column, std::vector<std::string>(tags.tokens.size())};
  for (int i = 0; i < std::ssize(layer.labels); ++i) {
    if (tags[i] != "O") layer.labels[i] = isLabelledTag(tags[i]) ? tags[i].substr(2) : tags[i];
  }
  return layer;
}

FieldNames ColumnOrder::outermostOf(FieldNames columns) const {
  const std::string last = columns.back();
  keepIfAny(columns, [&](auto& column) { return evidenceIn(column) == Evidence::Marked; });
  auto layers = mapped<Layer>(columns, [&](auto& column) { return layerIn(column); });
  const Layer inner = layers.back();
  if (inner.isDense() && evidenceIn(last) == Evidence::Empty) return {last};
  std::erase_if(layers, [&](const Layer& layer) { return layer.column != inner.column && !layer.goesWith(inner); });
  // Among equals it is the first, since finer labels follow coarser ones.
  const Layer widest = std::ranges::max(layers, {}, &Layer::coverage);
  std::erase_if(layers, [&](const Layer& layer) { return layer.column != widest.column && !widest.rivals(layer); });
  return mapped<std::string>(layers, &Layer::column);
}

std::string ColumnOrder::partOfSpeechAmong(FieldNames columns) const {
  keepIfAny(columns, [&](auto& column) { return !holdsLemmas(column); });
  // In treebanks the head's number follows the tags, and the relation follows that.
  const auto heads = std::ranges::find_if(columns, [&](auto& column) { return holdsNumbers(column); });
  return heads == columns.begin() ? columns.back() : *(heads - 1);
}

ColumnOrder::Numbering ColumnOrder::numberingIn(const std::string& column) const {
  constexpr double kLeastRepeated = 1.0 / 3;
  Tally counting, rising, repeated;
  int previous = -1;
  for (int row = 0; const bool startsSentence : sample_.sentenceStarts()) {
    const int number = wholeNumberIn(sample_[column].items[row++]).value_or(-2);
    counting.add(number >= 0 && ((startsSentence && number <= 1) || number - 1 == previous));
    rising.add(number >= 0 && (startsSentence || number >= previous));
    repeated.add(number >= 0 && number == previous);
    previous = number;
  }
  if (counting.nearlyAll()) return Numbering::OfTokens;
  return rising.nearlyAll() && repeated.share() > kLeastRepeated ? Numbering::OfSentences : Numbering::None;
}

ColumnOrder::Evidence ColumnOrder::evidenceIn(const std::string& column) const {
  // So little that bare labels pass, and that a malformed tag is reported instead of its column skipped.
  constexpr double kFewestTags = 0.25;
  const auto [known, isNew] = evidence_.try_emplace(column, Evidence::None);
  Evidence& evidence = known->second;
  if (!isNew) return evidence;
  const TagColumn tags = tagsIn(column);
  const std::vector<std::string>& all = tags.tags.strings();
  const auto isNumbered = [](const std::string& tag) { return numberOfTag(tag) && tag.find('.') == std::string::npos; };
  const auto numbered = std::ranges::count_if(all, isNumbered);
  if (!request_.options.labels.empty() && numbered > 0 && numbered + std::ranges::count(all, "O") == std::ssize(all))
    return evidence = Evidence::Marked;
  if (tallyOf(tags, isSpanTag).share() < kFewestTags) return evidence;
  if (std::ranges::any_of(all, [](const std::string& tag) { return isLabelledTag(tag) || tag == "B" || tag == "S"; }))
    return evidence = Evidence::Marked;
  if (!tags.tags.contains("O")) return evidence;
  const bool writesO = cells(column, [&](const std::string& tag) { return map_.drops(tag); }).fitting > 0;
  if (all.size() == 1) return evidence = writesO ? Evidence::Empty : Evidence::None;
  return evidence = writesO ? Evidence::Bare : Evidence::Loose;
}

bool ColumnOrder::holdsPositions(const std::string& column) const {
  const bool ofCharacters = cells(*request_.layout.tokens, [](const std::string& token) {
                              return characters(token).size() == 1;
                            }).nearlyAll();
  const auto isPosition = [&](const std::string& tag) {
    return (tag.size() == 1 || ofCharacters) && tag != "O" && isSpanTag(tag);
  };
  return columnOf(column) != tokenColumn() && tallyOf(tagsIn(column), isPosition).nearlyAll();
}

bool ColumnOrder::holdsNumbers(const std::string& column) const {
  return cells(column, [](const std::string& cell) { return parseNumber<double>(cell).has_value(); }).nearlyAll();
}

bool ColumnOrder::holdsConfidences(const std::string& column) const {
  return holdsNumbers(column) &&
         cells(column, [](const std::string& cell) { return !parseNumber<int>(cell); }).fitting > 0;
}

bool ColumnOrder::holdsLemmas(const std::string& column) const {
  const TagColumn &words = sample_[*request_.layout.tokens].items, &lemmas = sample_[column].items;
  Tally alike;
  for (int row = 0; row < std::ssize(words.tokens); ++row)
    alike.add(lowerCase(words[row]).starts_with(lowerCase(lemmas[row]).substr(0, 3)));
  return alike.most();
}

bool ColumnOrder::fitsLabels(const std::string& column) const {
  if (task_ == Task::Cws) return holdsPositions(column);
  if (task_ == Task::Pos)
    return cells(column, [&](const std::string& tag) { return request_.labels.contains(tag); }).share() >= 0.5;
  const auto isKnown = [&](const std::string& tag) {
    return tag != "O" && request_.labels.contains(parseTag(tag).value_or(Tag{'I', tag}).label);
  };
  const TagColumn tags = tagsIn(column);
  return evidenceIn(column) != Evidence::None &&
         2 * tallyOf(tags, isKnown).fitting >= tallyOf(tags, [](const std::string& tag) { return tag != "O"; }).fitting;
}

}  // namespace tagscope
