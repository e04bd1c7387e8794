#include "corpus/io/output/standoff.h"

#include <algorithm>
#include <set>

#include "base/strings.h"

namespace tagscope {
namespace {

/// Without blanks at their ends, and as one where only blanks lie between.
std::vector<Range> joinedFragments(const std::vector<Range>& fragments, std::string_view text) {
  std::vector<Range> joined;
  for (const Range fragment : fragments) {
    const Range own = withoutBlankEnds(text, fragment);
    if (own.size() == 0) continue;
    if (!joined.empty() &&
        withoutBlankEnds(text, {joined.back().end, std::max(joined.back().end, own.begin)}).size() == 0) {
      joined.back().end = std::max(joined.back().end, own.end);
    } else {
      joined.push_back(own);
    }
  }
  return joined;
}

class StandoffEditor {
 public:
  explicit StandoffEditor(const MarkedDocument& document)
      : document_(document), text_(document.about.text), map_(text_) {
    for (const std::string_view line : splitAt(document.about.standoff, '\n')) {
      if (line.empty()) continue;
      Entry& entry =
          entries_.emplace_back(std::string(line.substr(0, line.find_first_of(" \t"))), std::string(line) + '\n');
      if (line[0] != 'T') continue;
      entry.mention = mentionIn(splitAt(line, '\t').at(1));
      lastNumber_ = std::max(lastNumber_, parseNumber<std::int64_t>(entry.id.substr(1)).value_or(0));
    }
  }

  Standoff edited() {
    std::vector<const Mention*> added;
    for (const Mention& mention : document_.mentions) {
      if (!holds(document_.asRead, mention)) added.push_back(&mention);
    }
    for (const Mention& before : document_.asRead) follow(before, added);
    for (const Mention* mention : added) {
      const auto has = [&](const Entry& entry) {
        return entry.mention.isSameAs(*mention) && !gone_.contains(entry.id);
      };
      if (std::ranges::any_of(entries_, has)) continue;
      const std::string id = fmt::format("T{}", ++lastNumber_);
      entries_.push_back({id, standoffLine(id, *mention, text_, map_)});
    }
    Standoff result;
    while (const int count = dropReferences()) result.dropped += count;
    for (const Entry& entry : entries_) result.lines += entry.line;
    return result;
  }

 private:
  struct Entry {
    std::string id;
    std::string line;  ///< Empty once it is gone.
    Mention mention;   ///< For a line that starts with T.
  };

  static bool holds(const std::vector<Mention>& mentions, const Mention& wanted) {
    return std::ranges::any_of(mentions, [&](const Mention& each) { return each.isSameAs(wanted); });
  }

  /// From "LABEL 0 5;10 15".
  Mention mentionIn(std::string_view field) const {
    const auto byteAt = [&](std::string_view number) { return map_.byteAt(parseNumber<int>(number).value()).value(); };
    std::vector<Range> fragments;
    for (const std::string_view ends : splitAt(field.substr(field.find(' ') + 1), ';'))
      fragments.push_back({byteAt(splitAt(ends, ' ').front()), byteAt(splitAt(ends, ' ').back())});
    std::ranges::sort(fragments, {}, &Range::begin);
    return {joinedFragments(fragments, text_), std::string(field.substr(0, field.find(' ')))};
  }

  /// What a mention has become, which is then no longer among the `added`. Null if it was removed.
  const Mention* successorOf(const Mention& before, std::vector<const Mention*>& added) const {
    if (holds(document_.mentions, before)) return &before;
    auto found = std::ranges::find(added, before.fragments, &Mention::fragments);
    if (found == added.end()) {
      found = std::ranges::find_if(added, [&](const Mention* each) {
        return each->label == before.label && each->bytes().begin < before.bytes().end &&
               before.bytes().begin < each->bytes().end;
      });
    }
    if (found == added.end()) return nullptr;
    const Mention* successor = *found;
    added.erase(found);
    return successor;
  }

  void follow(const Mention& before, std::vector<const Mention*>& added) {
    const auto hasOwnLine = [&](const Entry& entry) { return entry.mention.isSameAs(before); };
    const bool wasRenamed = std::ranges::none_of(entries_, hasOwnLine);  // By a map of labels, as the corpus was read.
    const auto isItsLine = [&](const Entry& entry) {
      return wasRenamed ? entry.mention.fragments == before.fragments && !holds(document_.asRead, entry.mention)
                        : hasOwnLine(entry);
    };
    if (std::ranges::none_of(entries_, isItsLine)) {
      if (holds(document_.mentions, before)) added.push_back(&before);
      return;
    }
    const Mention* now = successorOf(before, added);
    for (Entry& entry : entries_) {
      if (!isItsLine(entry) || (now && now->isSameAs(entry.mention))) continue;
      entry.line = now ? standoffLine(entry.id, *now, text_, map_) : "";
      if (!now) gone_.insert(entry.id);
    }
  }

  /// Returns how many lines went. Others may refer to those in turn.
  int dropReferences() {
    int count = 0;
    for (Entry& entry : entries_) {
      if (gone_.empty() || entry.line.empty() || entry.id[0] == 'T') continue;
      std::vector<std::string_view> words;
      splitAtBlanks(std::string_view(entry.line).substr(0, entry.line.size() - 1), words);
      // Relations, events and equivalences have nothing but arguments. The others have one, and then free text.
      if (std::string_view("RE*").find(entry.id[0]) == std::string_view::npos)
        words.resize(std::min<std::size_t>(words.size(), 3));
      const auto isGone = [&](std::string_view word) { return gone_.contains(word.substr(word.rfind(':') + 1)); };
      if (std::erase_if(words, isGone) == 0) continue;
      if (entry.id == "*" && words.size() > 3) {
        entry.line = fmt::format("*\t{}\n", join({words.begin() + 1, words.end()}, " "));
        continue;
      }
      entry.line.clear();
      if (entry.id != "*") gone_.insert(entry.id);
      ++count;
    }
    return count;
  }

  const MarkedDocument& document_;
  std::string_view text_;
  OffsetMap map_;
  std::vector<Entry> entries_;
  std::set<std::string, std::less<>> gone_;
  std::int64_t lastNumber_ = 0;
};

}  // namespace

std::string standoffLine(std::string_view id, const Mention& mention, std::string_view text, const OffsetMap& map) {
  Mention byLine{.label = mention.label};
  for (const Range fragment : mention.fragments) {
    const std::vector<std::string_view> lines = splitAt(partOf(text, fragment), '\n');
    for (const std::string_view line : lines) {
      const auto begin = static_cast<int>(line.data() - text.data());
      const Range own =
          lines.size() > 1 ? withoutBlankEnds(text, {begin, begin + static_cast<int>(line.size())}) : fragment;
      if (own.size() > 0) byLine.fragments.push_back(own);
    }
  }
  if (byLine.fragments.empty()) byLine.fragments = {{mention.bytes().begin, mention.bytes().begin}};
  std::ranges::replace(byLine.label, ' ', '_');
  std::string quote = byLine.quoteIn(text);
  std::ranges::replace(quote, '\r', ' ');
  const auto offsets = mapped<std::string>(byLine.fragments, [&](Range bytes) {
    return fmt::format("{} {}", map.offsetAt(bytes.begin), map.offsetAt(bytes.end));
  });
  return fmt::format("{}\t{} {}\t{}\n", id, byLine.label, join(offsets, ";"), quote);
}

Standoff standoffOf(const MarkedDocument& document) {
  if (!document.about.standoff.empty()) return StandoffEditor(document).edited();
  const OffsetMap map(document.about.text);
  Standoff fresh;
  for (int number = 0; const Mention& mention : document.mentions)
    fresh.lines += standoffLine(fmt::format("T{}", ++number), mention, document.about.text, map);
  return fresh;
}

}  // namespace tagscope
