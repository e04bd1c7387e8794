#include "corpus/io/layout/keys.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/line_reader.h"
#include "base/strings.h"
#include "base/toml_table.h"
#include "corpus/io/format.h"

namespace tagscope {

namespace {

using KeyKind = LayoutKey::Kind;

struct KeyUse {
  bool isOption = false;
  bool isMain = false;
  bool namesFields = false;
};

constexpr KeyUse kMainOption{.isOption = true, .isMain = true}, kMainKey{.isMain = true},
    kMainField{.isMain = true, .namesFields = true}, kFieldOption{true, true, true}, kField{.namesFields = true};

template <class Value, class Write, class Read>
LayoutKey makeKey(Choice<Value> Layout::* choice, LayoutKey key, KeyUse use, const Write& write, const Read& read) {
  std::tie(key.isOption, key.isMain, key.namesFields) = std::tie(use.isOption, use.isMain, use.namesFields);
  key.isOpen = [choice](const Layout& layout) { return (layout.*choice).isOpen(); };
  key.get = [choice, write](const Layout& layout) -> LayoutKey::Values { return {write(*(layout.*choice))}; };
  key.set = [choice, read](Layout& layout, const LayoutKey::Values& values) { layout.*choice = read(values); };
  key.reopen = [choice](Layout& layout) { layout.*choice = Choice<Value>(); };
  return key;
}

LayoutKey keyFor(Choice<std::string> Layout::* choice, const char* name, const char* help, KeyUse use = {}) {
  return makeKey(choice, {name, help}, use, std::identity(),
                 [](const LayoutKey::Values& values) { return values.at(0); });
}

LayoutKey keyFor(Choice<FieldNames> Layout::* choice, const char* name, const char* help, KeyUse use = {}) {
  return makeKey(choice, {name, help, KeyKind::List}, use, std::identity(), std::identity());
}

LayoutKey keyFor(Choice<int> Layout::* choice, const char* name, const char* help, int least) {
  const auto read = [name, least](const LayoutKey::Values& values) {
    constexpr int kMost = 1000;
    const int number = parseNumber<int>(values.at(0)).value_or(-1);
    if (number < least || number > kMost)
      throw InputError(fmt::format("found {} for {}, but expected a whole number from {} to {}", inQuotes(values[0]),
                                   name, least, kMost));
    return number;
  };
  return makeKey(choice, {name, help, KeyKind::Number}, {}, [](int number) { return std::to_string(number); }, read);
}

/// One of `all`, which `nameOf` names.
template <class Value, class Name>
LayoutKey keyAmong(Choice<Value> Layout::* choice, const char* name, const char* help, const std::vector<Value>& all,
                   const Name& nameOf, KeyUse use = {}) {
  const auto names = mapped<std::string>(all, nameOf);
  const auto read = [name, names, all](const LayoutKey::Values& values) -> Value {
    const auto found = std::ranges::find(names, lowerCase(values.at(0)), lowerCase);
    if (found != names.end()) return all[found - names.begin()];
    std::string what = name;
    std::ranges::replace(what, '-', ' ');
    throw InputError(unknownName(what, values[0], names));
  };
  return makeKey(choice, {name, help, KeyKind::Text, names}, use, nameOf, read);
}

/// The names are in the order of the enum.
template <class Enum>
LayoutKey keyNamed(Choice<Enum> Layout::* choice, const char* name, const char* help, std::vector<std::string> names,
                   KeyUse use = {}) {
  std::vector<Enum> all;
  while (all.size() < names.size()) all.push_back(static_cast<Enum>(all.size()));
  return keyAmong(
      choice, name, help, all,
      [names = std::move(names)](Enum value) { return names.at(static_cast<std::size_t>(value)); }, use);
}

LayoutKey keyFor(Choice<bool> Layout::* choice, const char* name, const char* help, KeyUse use = {}) {
  LayoutKey key = keyNamed(choice, name, help, {"false", "true"}, use);
  key.kind = KeyKind::Flag;
  return key;
}

std::vector<OffsetUnit> offsetUnits() {
  using enum OffsetUnit::Kind;
  std::vector<OffsetUnit> units;
  for (const auto& [joinsCrLf, skipsMark] : {std::pair(false, false), {true, false}, {false, true}, {true, true}}) {
    for (const OffsetUnit::Kind kind : {CodePoint, Utf16, Byte, Grapheme})
      units.push_back({kind, joinsCrLf, skipsMark});
  }
  return units;
}

std::string tomlString(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    const auto code = static_cast<unsigned char>(c);
    quoted += c == '"' || c == '\\'        ? std::string{'\\', c}
              : code < ' ' || code == 0x7F ? fmt::format("\\u{:04X}", code)
                                           : std::string{c};
  }
  return quoted + '"';
}

std::string assignmentOf(const LayoutKey& key, const Layout& layout) {
  const LayoutKey::Values values = key.get(layout);
  const std::string strings = join(mapped<std::string>(values, tomlString), ", ");
  return fmt::format("{} = {}", key.name,
                     key.kind == KeyKind::List   ? "[" + strings + "]"
                     : key.kind == KeyKind::Text ? strings
                                                 : values[0]);
}

}  // namespace

const std::vector<LayoutKey>& layoutKeys() {
  using L = Layout;
  static const std::vector<LayoutKey> all{
      keyAmong(&L::format, "format", "The kind of file", formatNames(), std::identity(), kMainOption),
      keyFor(&L::encoding, "encoding", "Any that ICU knows, such as latin1, gb18030 or big5", kMainOption),
      keyNamed(&L::separator, "separator", "What stands between the fields of a line",
               {kSeparatorNames.begin(), kSeparatorNames.end()}, kMainOption),
      keyFor(&L::titleRows, "title-rows", "The lines above the header, or above the first row", 0),
      keyFor(&L::hasHeader, "header", "Whether the first row names the columns", kMainKey),
      keyFor(&L::columns, "columns", "How many a row has", 1),
      keyFor(&L::isQuoted, "quoted", "Whether every cell is in quotes"),
      keyFor(&L::isSpaced, "spaced", "Whether a space follows each separator"),
      keyFor(&L::isWrapped, "wrapped", "Whether only an empty line ends a sentence"),

      keyFor(&L::records, "records", "The keys that lead to the records, where other objects hold them"),
      keyNamed(&L::tool, "tool", "The annotation tool that wrote the records",
               {"none", "doccano", "prodigy", "spacy", "label-studio"}),
      keyFor(&L::literalFields, "literal-fields", "Fields that hold a list or an object, written as a string"),
      keyFor(&L::spanFields, "span-fields", "The start, the end and the label, where each record is one span"),
      keyFor(&L::spanLists, "span-lists", "Lists of spans within an object, each as OBJECT/LIST"),
      keyFor(&L::labelFields, "label-fields", "Fields that are named after a label, and list its strings"),
      keyFor(&L::tokenList, "token-list", "A list that has an object or a tuple for each token"),
      keyNamed(&L::row, "row", "What a record is: a token, a sentence with tags, or a text with spans",
               {"token", "sentence", "spans"}, kMainKey),

      keyFor(&L::text, "text-field", "The field with the text", kMainField),
      keyFor(&L::tokens, "token-field", "The field with the tokens", kFieldOption),
      keyFor(&L::tags, "tag-field", "The field with the tags or the spans", kFieldOption),
      keyFor(&L::gold, "gold-field", "The field with the gold, beside predictions", kMainField),
      keyFor(&L::innerTags, "inner-fields", "Further columns of spans, which may be nested in those", kField),
      keyFor(&L::confidence, "confidence-field", "The field with the probabilities of predictions", kField),
      keyFor(&L::sentence, "sentence-field", "The field that tells the sentences apart", kMainField),
      keyFor(&L::document, "document-field", "The field that tells the documents apart", kMainField),

      keyFor(&L::feature, "feature", "The feature of CoNLL-U's MISC with the spans, such as \"name=\" or \"Entity=(\"",
             kMainKey),
      keyFor(&L::blankIsOutside, "blank-is-outside", "Whether a missing tag is O"),
      keyNamed(&L::scheme, "scheme", "How tags spell spans", schemeNames(), kMainOption),
      keyAmong(&L::spanUnit, "span-unit", "What the two numbers of a span count",
               {{false, false}, {false, true}, {true, false}, {true, true}}, std::mem_fn(&SpanUnit::name), kMainOption),
      keyAmong(&L::offsetUnit, "offset-unit", "What counts as one character", offsetUnits(),
               std::mem_fn(&OffsetUnit::describe), kMainKey),
      keyNamed(&L::tokenising, "tokenising", "How a text without tokens is cut: by Unicode's rules, or at spaces",
               {"unicode", "spaces"}, kMainKey),
      keyFor(&L::particles, "particles", "The endings that are cut off Korean words"),
  };
  return all;
}

void fillFrom(Layout& layout, const Layout& other) {
  for (const LayoutKey& key : layoutKeys()) {
    if (key.isOpen(layout) && !key.isOpen(other)) key.set(layout, key.get(other));
  }
}

void keepCommon(Layout& layout, const Layout& other) {
  for (const LayoutKey& key : layoutKeys()) {
    if (key.isOpen(other) || key.get(other) != key.get(layout)) key.reopen(layout);
  }
}

std::string toToml(const Layout& layout) {
  std::string toml;
  for (const LayoutKey& key : layoutKeys()) {
    if (!key.isOpen(layout)) toml += fmt::format("{:<28}  # {}\n", assignmentOf(key, layout), key.help);
  }
  if (!layout.fields.empty())
    toml += fmt::format("# The file has {}.\n", listed(mapped<std::string>(layout.fields, tomlString)));
  return toml;
}

Layout parseLayout(std::string_view toml, const std::string& file) {
  const toml::table document = TomlTable::parse(toml, file);
  const TomlTable table(document, file);
  table.allowOnly(namesIn(layoutKeys()));
  Layout layout;
  for (const LayoutKey& key : layoutKeys()) {
    if (!table.has(key.name)) continue;
    const toml::node& node = table.at(key.name);
    const auto valueOf = [&](const toml::node& item) {
      return key.namesFields && item.is_integer() ? columnName(item.value_or(0)) : table.textOf(item);
    };
    const auto values = key.kind == KeyKind::List && node.is_array() ? mapped<std::string>(*node.as_array(), valueOf)
                                                                     : std::vector{valueOf(node)};
    atPlace(table.placeOf(node), [&] { key.set(layout, values); });
  }
  return layout;
}

Layout loadLayout(const std::filesystem::path& file) {
  std::string toml;
  LineReader reader(file);
  for (std::string_view line; reader.next(line);) (toml += line) += '\n';
  return parseLayout(toml, file.string());
}

InputError withRivalLayouts(const InputError& error, const Layout& layout, std::string_view key,
                            const std::vector<LayoutKey::Values>& values) {
  std::string lines = "These layouts fit equally well. Save one as a file, and give it with --layout.\n";
  for (std::size_t i = 0; i < values.size(); ++i) {
    Layout rival = layout;
    std::ranges::find(layoutKeys(), key, &LayoutKey::name)->set(rival, values[i]);
    lines += fmt::format("\n# Layout {}\n", i + 1);
    for (const LayoutKey& each : layoutKeys()) {
      if (!each.isOpen(rival)) lines += assignmentOf(each, rival) + "\n";
    }
  }
  return error.withAppendix(lines);
}

}  // namespace tagscope
