#include "corpus/io/read_options.h"

#include <algorithm>

#include "base/errors.h"
#include "base/strings.h"
#include "corpus/io/layout/keys.h"
#include "corpus/label_map.h"

namespace tagscope {

namespace {

ReadingOption columnOption(const char* name, const char* help, int ReadOptions::* column) {
  return {name, help, ReadingOption::Kind::Value, [name, column](ReadOptions& options, const std::string& text) {
            constexpr int kMostColumns = 1000;
            options.*column = parseNumber<int>(text).value_or(0);
            if (options.*column < 1 || options.*column > kMostColumns)
              throw InputError(fmt::format("found {} for {}, but expected a whole number from 1 to {}", inQuotes(text),
                                           name, kMostColumns));
          }};
}

std::vector<ReadingOption> makeReadingOptions() {
  using enum ReadingOption::Kind;
  std::vector<ReadingOption> all{
      {"layout", "A TOML file, as `tagscope layout` prints it. The other options override it.", File,
       [](ReadOptions& options, const std::string& file) { fillFrom(options.layout, loadLayout(file)); }},
      columnOption("token-column", "The column with the tokens, counted from 1", &ReadOptions::tokenColumn),
      columnOption("tag-column", "The column with the tags, counted from 1", &ReadOptions::tagColumn),
      {"labels", "What tags that are numbers stand for: O,B-PER,I-PER or a file with one a line", File,
       [](ReadOptions& options, const std::string& text) { options.labels = text; }},
      {"map", "Rename, merge or drop labels, as in PERSON=PER,GPE=LOC,DATE=O", Repeated,
       [](ReadOptions& options, const std::string& text) {
         options.labelMap = LabelMap::checked(options.labelMap + "," + text);
       }},
      {"layer", "Of nested mentions, keep all, as by default, or only the outer or the inner ones", Value,
       [](ReadOptions& options, const std::string& text) { options.layer = parseSpanLayer(text); }},
      {"annotator", "Whose annotations, where a text has several: an id, an address, or first", Value,
       [](ReadOptions& options, const std::string& text) { options.annotator = text; }},
      {"split-sentences", "Add the sentence breaks that a file lacks", Flag,
       [](ReadOptions& options, const std::string&) { options.splitSentences = true; }},
      {"skip-flawed", "Leave out and count the records whose gold cannot be read, instead of refusing the file", Flag,
       [](ReadOptions& options, const std::string&) { options.skipFlawed = true; }},
      {"strict", "Drop invalid spans, instead of reading them as conlleval does", Flag,
       [](ReadOptions& options, const std::string&) { options.strict = true; }},
  };
  auto place = all.begin();
  for (const LayoutKey& key : layoutKeys()) {
    if (!key.isOption) continue;
    const auto set = [&key](ReadOptions& options, const std::string& text) {
      if (!text.empty()) key.set(options.layout, {text});
    };
    place = all.insert(
        place + 1, {key.name, key.help + (key.choices.empty() ? "" : ": " + listed(key.choices, "or")), Value, set});
  }
  return all;
}

}  // namespace

const std::vector<ReadingOption>& readingOptions() {
  static const std::vector<ReadingOption> all = makeReadingOptions();
  return all;
}

void addNamedValue(std::map<std::string, std::string>& values, std::string_view text, const char* setting) {
  const std::size_t equals = text.find('=');
  const std::string_view name = trimBlanks(text.substr(0, equals));
  if (equals == std::string_view::npos || name.empty() || equals + 1 == text.size() || !isValidUtf8(text))
    throw InputError(fmt::format("found {}, but expected a name, = and a value", inQuotes(text)),
                     {{"correct", setting}});
  values[std::string(name)] = trimBlanks(text.substr(equals + 1));
}

}  // namespace tagscope
