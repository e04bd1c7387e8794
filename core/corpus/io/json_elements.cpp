#include "corpus/io/json_elements.h"

#include <istream>
#include <regex>

#include "base/strings.h"

namespace tagscope {
namespace {

constexpr const char* kTooLong = "this JSON record is longer than 16 MiB";

/// Hands the parser one line at a time, so that the reader knows where it is.
struct LineBuffer : std::streambuf {
  explicit LineBuffer(LineReader& from) : reader(from) {}

  int_type underflow() override {
    std::string_view next;
    if (!reader.next(next)) return traits_type::eof();
    line = std::string(next) + (reader.lineGoesOn() ? "" : "\n");
    sinceElement += line.size();
    if (sinceElement > LineReader::kLongestRecord) reader.fail(kTooLong);
    setg(line.data(), line.data(), line.data() + line.size());
    return traits_type::to_int_type(line.front());
  }

  LineReader& reader;
  std::string line;
  std::size_t sinceElement = 0;
};

}  // namespace

void forEachJsonElement(LineReader& reader, int depth, const std::function<void(const nlohmann::json&)>& element,
                        const std::function<void()>& end) {
  reader.allowLongLines();
  LineBuffer lines(reader);
  std::istream in(&lines);
  in.exceptions(std::ios::badbit);
  const auto take = [&](const nlohmann::json& value) {
    lines.sinceElement = 0;
    element(value);
  };
  try {
    while (!(in >> std::ws).eof()) streamJson(in, depth, take, end);
  } catch (const InputError& error) {
    if (!error.place().file.empty()) throw;
    reader.fail(in.eof()
                    ? fmt::format("the file ends here, but its JSON {} is not closed", depth == 1 ? "object" : "array")
                    : std::regex_replace(error.what(), std::regex("parse error at line [^:]*: "), ""));
  }
}

void forEachJsonLine(LineReader& reader, const std::function<void(std::string_view)>& element) {
  reader.allowLongLines();
  std::string text;
  for (std::string_view line; reader.next(line);) {
    text += line;
    if (text.size() > LineReader::kLongestRecord) reader.fail(kTooLong);
    if (reader.lineGoesOn()) continue;
    if (!trimBlanks(text).empty()) element(text);
    text.clear();
  }
}

}  // namespace tagscope
