#include "nn/input/tag_set.h"

#include <algorithm>

namespace tagscope {

TagSet::TagSet(Task task, const std::vector<std::string>& labels) : scheme_(trainedScheme(task)) {
  const auto add = [&](const std::string& name, Role role) {
    role.name = names_.add(name);
    if (role.name == std::ssize(roles_)) roles_.push_back(role);
  };
  if (scheme_ == Scheme::Bioes) add("O", {-1, true, true});
  for (int label = 0; label < std::ssize(labels); ++label) {
    if (scheme_ == Scheme::Plain) {
      add(labels[label], {label, true, true});
      continue;
    }
    const std::string suffix = labels[label].empty() ? "" : "-" + labels[label];
    add("B" + suffix, {label, true, false});
    add((scheme_ == Scheme::Bmes ? "M" : "I") + suffix, {label, false, false});
    add("E" + suffix, {label, false, true});
    add("S" + suffix, {label, true, true});
  }
}

TagSet TagSet::asGiven(Task task, const std::vector<std::string>& tags) {
  TagSet set(Task::Pos, {});
  set.scheme_ = writtenScheme(task);
  for (const std::string& tag : tags)
    set.roles_.push_back({.label = 0, .opens = true, .closes = true, .name = set.names_.add(tag)});
  return set;
}

TagSet TagSet::unconstrained(Task task, const std::vector<std::string>& labels) {
  std::vector<std::string> tags = TagSet(task, labels).names().strings();
  if (trainedScheme(task) == Scheme::Bioes)
    std::erase_if(tags, [](const std::string& tag) { return tag[0] == 'E' || tag[0] == 'S'; });
  return asGiven(task, tags);
}

std::vector<int> TagSet::encode(const Split& split) const {
  Tagging whole = split.gold;  // Learning fragments would only teach wrong spans.
  std::erase_if(whole.spans, [](const Span& span) { return !span.fragments.empty(); });
  TagColumn column = encodeTags(split.text, layersOf(whole, /*widens=*/true).front(), scheme_);
  // Only "O" can be missing, where a strict reading left a gap in a segmentation: such a character stands alone.
  for (int& tag : column.tokens) tag = names_.contains(column.tags[tag]) ? names_.find(column.tags[tag]) : size() - 1;
  return std::move(column.tokens);
}

std::vector<int> TagSet::spell(const std::string& label, int length) const {
  std::vector<int> tags;
  for (int i = 0; i < length; ++i) {
    // The first of these marks that the set has, since an outside model may use any scheme.
    const std::string_view marks = length == 1 ? "SUBI" : i == 0 ? "BI" : i + 1 == length ? "ELIM" : "MI";
    int tag = scheme_ == Scheme::Plain || hasBareLabels(names_) ? names_.find(label) : Vocabulary::kMissing;
    for (const char mark : marks) {
      for (const char* joiner : {"-", "_"}) {
        if (tag == Vocabulary::kMissing && scheme_ != Scheme::Plain)
          tag = names_.find(mark + (label.empty() ? "" : joiner + label));
      }
    }
    if (tag == Vocabulary::kMissing) return {};
    tags.push_back(static_cast<int>(std::ranges::find(roles_, tag, &Role::name) - roles_.begin()));
  }
  return tags;
}

Tagging TagSet::decode(const Text& text, std::vector<int> tags) const {
  for (int& tag : tags) tag = roles_[tag].name;
  const Tagging all = decodeTags(text, {names_, std::move(tags)}, scheme_).tagging;
  Tagging used;
  used.spans = all.spansIn(used.labels);
  return used;
}

}  // namespace tagscope
