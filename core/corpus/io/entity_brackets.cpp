#include "corpus/io/entity_brackets.h"

#include <algorithm>

#include "base/strings.h"

namespace tagscope {

void EntityBrackets::declare(std::string_view fields) {
  const std::vector<std::string_view> names = splitAt(trimBlanks(fields), '-');
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i] == "etype" || names[i] == "entity") labelField_ = i;
    if (names[i] == "eid" || names[i] == "GRP") idField_ = i;
  }
}

void EntityBrackets::read(std::string_view value, const LineReader& reader, TaggedRows& rows) {
  while (!value.empty()) {
    const bool opens = value.starts_with('(');
    value.remove_prefix(opens ? 1 : 0);
    const std::string_view content = value.substr(0, value.find_first_of("()"));
    value.remove_prefix(content.size());
    const std::vector<std::string_view> fields = splitAt(content, '-');
    const std::string_view id = fields[std::min(idField_, fields.size() - 1)];
    if (opens && (fields.size() <= labelField_ || fields[labelField_].empty()))
      reader.fail(fmt::format("found the mention {} in Entity=, which has no type", inQuotes(content)));
    Vocabulary& labels = rows.mentionsOf(0).tagging.labels;
    if (opens)
      open_.push_back(
          {std::string(id), {rows.text.tokenCount() - 1, 0, labels.add(fields[labelField_])}, reader.lineNumber()});
    if (labels.size() > TaggedRows::kMostLabels) reader.fail("Entity= has more than 2,000 types");
    if (!opens && !value.starts_with(')'))
      reader.fail(fmt::format("found {} in Entity=, outside any bracket", inQuotes(content)));
    if (!value.starts_with(')')) continue;
    value.remove_prefix(1);
    close(id, reader, rows);
  }
}

void EntityBrackets::close(std::string_view id, const LineReader& reader, TaggedRows& rows) {
  const auto open = std::ranges::find(open_.rbegin(), open_.rend(), id, &Open::id);
  if (open == open_.rend()) reader.fail(fmt::format("the mention {} ends here, but has not begun", inQuotes(id)));
  Span span = open->span;
  span.end = rows.text.tokenCount();
  open_.erase(std::prev(open.base()));

  // The id of a fragment ends in such as [1/2].
  const std::size_t bracket = id.find('['), slash = id.find('/');
  const std::string entity(id.substr(0, bracket));
  Spans alone;
  Spans& parts = bracket == std::string_view::npos ? alone : fragments_[entity];
  if (!parts.empty() && parts.back().end >= span.begin) {
    parts.back().end = span.end;
  } else {
    parts.push_back(span);
  }
  if (bracket != std::string_view::npos && slash != std::string_view::npos &&
      std::string(id.substr(bracket + 1, slash - bracket - 1)) + "]" != id.substr(slash + 1))
    return;
  rows.mentionsOf(0).tagging.spans.push_back(Span::joining(parts));
  parts.clear();
}

void EntityBrackets::finish(const LineReader& reader) const {
  if (!open_.empty())
    throw InputError({reader.name(), open_.front().line},
                     fmt::format("the mention {} begins here, but never ends", inQuotes(open_.front().id)));
}

}  // namespace tagscope
