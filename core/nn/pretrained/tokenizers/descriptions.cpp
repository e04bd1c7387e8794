#include "nn/pretrained/tokenizers/descriptions.h"

#include <algorithm>

#include "base/json.h"
#include "base/strings.h"

namespace tagscope {
namespace {

std::vector<std::string_view> linesOf(std::string_view text) {
  if (text.ends_with('\n')) text.remove_suffix(1);
  if (text.starts_with("\uFEFF")) text.remove_prefix(3);
  std::vector<std::string_view> lines = splitAt(text, '\n');
  for (std::string_view& line : lines) line = trimBlanks(line.ends_with('\r') ? line.substr(0, line.size() - 1) : line);
  return lines;
}

nlohmann::json pieceAndId(const nlohmann::json& pieces, const std::string& piece) {
  if (!pieces.contains(piece))
    throw InputError("lacks the piece " + inQuotes(piece) + ", so it is not this model's vocabulary");
  return {piece, pieces.at(piece)};
}

}  // namespace

nlohmann::json describeWordPieces(std::string_view vocabulary, const Tokenizer::ListOptions& options) {
  constexpr int kLongestWord = 100;
  nlohmann::json pieces = nlohmann::json::object(), description;
  int count = 0;
  for (const std::string_view line : linesOf(vocabulary)) pieces[line] = count++;
  description["normalizer"] = {{"type", "BertNormalizer"},
                               {"clean_text", true},
                               {"lowercase", options.lowerCase},
                               {"strip_accents", options.stripAccents},
                               {"handle_chinese_chars", options.splitChinese}};
  description["pre_tokenizer"]["type"] = "BertPreTokenizer";
  description["model"] = {{"type", "WordPiece"},
                          {"unk_token", pieceAndId(pieces, options.unknown)[0]},
                          {"continuing_subword_prefix", "##"},
                          {"max_input_chars_per_word", kLongestWord}};
  description["post_processor"] = {
      {"type", "BertProcessing"}, {"cls", pieceAndId(pieces, options.start)}, {"sep", pieceAndId(pieces, options.end)}};
  description["model"]["vocab"] = std::move(pieces);
  return description;
}

nlohmann::json describeBytePairs(nlohmann::json vocabulary, std::string_view merges) {
  nlohmann::json description;
  description["pre_tokenizer"] = {{"type", "ByteLevel"}, {"add_prefix_space", true}, {"trim_offsets", true}};
  description["post_processor"] = {{"type", "RobertaProcessing"},
                                   {"cls", pieceAndId(vocabulary, "<s>")},
                                   {"sep", pieceAndId(vocabulary, "</s>")},
                                   {"add_prefix_space", true},
                                   {"trim_offsets", true}};
  description["model"] = {{"type", "BPE"}, {"vocab", std::move(vocabulary)}, {"merges", nlohmann::json::array()}};
  for (const std::string_view line : linesOf(merges)) {
    if (!line.empty() && !line.starts_with("#version")) description["model"]["merges"].push_back(line);
  }
  return description;
}

void addTokens(const nlohmann::json& tokens, const nlohmann::json& config, nlohmann::json& description) {
  std::vector<nlohmann::json> special;
  for (const auto& [key, value] : config.items()) {
    if (!key.ends_with("_token") && !key.ends_with("_special_tokens")) continue;
    for (const nlohmann::json& token : value.is_array() ? value : nlohmann::json::array({value}))
      special.push_back(token.is_object() ? token.value("content", nlohmann::json()) : token);
  }
  const nlohmann::json flags = fieldOr(config, "added_tokens_decoder", nlohmann::json::object());
  for (const auto& [text, id] : tokens.items()) {
    const bool isSpecial = std::ranges::count(special, nlohmann::json(text)) > 0;
    nlohmann::json entry{{"id", id},        {"content", text},      {"single_word", false},    {"lstrip", false},
                         {"rstrip", false}, {"special", isSpecial}, {"normalized", !isSpecial}};
    if (flags.contains(id.dump())) entry.update(flags.at(id.dump()));
    description["added_tokens"].push_back(std::move(entry));
  }
}

bool isCased(std::string_view vocabulary) {
  const std::vector<std::string_view> pieces = linesOf(vocabulary);
  const auto hasCapital = [](std::string_view piece) {
    return !piece.starts_with('[') && !piece.starts_with('<') && lowerCase(piece) != piece;
  };
  return 100 * std::ranges::count_if(pieces, hasCapital) > std::ssize(pieces);
}

}  // namespace tagscope
