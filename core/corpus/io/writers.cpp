#include "corpus/io/writers.h"

#include <algorithm>
#include <numeric>

#include "base/json.h"
#include "base/strings.h"
#include "corpus/alignment.h"
#include "corpus/schemes.h"

namespace tagscope {
namespace {

/// "# newdoc" with the id of the document before would only go on with that.
std::string commentsOn(const Document& document, bool repeatsId) {
  const auto oneLine = [](std::string text) {
    std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
    return text;
  };
  std::string id = oneLine(document.id);
  std::ranges::replace(id, ' ', '_');
  std::string out = id.empty() ? "# newdoc\n" : (repeatsId ? "#begin document " : "# newdoc id = ") + id + '\n';
  for (const auto& [key, value] : document.metadata) {
    std::string name = oneLine(key);
    std::ranges::replace_if(name, [](char c) { return c == ' ' || c == '='; }, '_');
    out += fmt::format("# meta::{} = {}\n", name, oneLine(value));
  }
  return out;
}

std::string conllOf(const Text& text, const Tagging* gold, const Tagging* predicted, Task task, bool withDocuments) {
  std::vector<TagColumn> columns;
  for (const Tagging* side : {gold, predicted}) {
    if (side) columns.push_back(encodeStacks(text, layersOf(*side, /*widens=*/side == gold), writtenScheme(task)));
  }
  const auto hasSpace = [](const std::string& token) { return token.find(' ') != std::string::npos; };
  const bool spaced = std::ranges::any_of(text.types().strings(), hasSpace) ||
                      std::ranges::any_of(columns, [&](const TagColumn& column) {
                        return std::ranges::any_of(column.tags.strings(), hasSpace);
                      });
  const std::string separator = spaced ? "\t" : " ";

  std::string out;
  for (int sentence = 0; sentence < text.sentenceCount(); ++sentence) {
    if (const int document = text.documentOf(sentence); withDocuments && text.sentencesOf(document).begin == sentence)
      out += commentsOn(text.document(document),
                        document > 0 && text.document(document - 1).id == text.document(document).id);
    const Range tokens = text.tokensOf(sentence);
    for (int i = tokens.begin; i < tokens.end; ++i) {
      out += text.token(i);
      for (const TagColumn& column : columns) out += separator + column[i];
      out += '\n';
    }
    out += '\n';
  }
  return out;
}

/// An id may be a file's name, which need not be UTF-8.
std::string lineOf(const Json& record) { return record.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n'; }

/// With spaces where the text has any, or between all words if it has only tokens.
std::string quoteOf(const Text& text, Range tokens, Task task) {
  if (text.offsetsOf(tokens.begin).size() == 0 || task == Task::Cws)
    return text.joined(tokens, task == Task::Cws ? "" : " ");
  std::string quote = text.token(tokens.begin);
  for (int i = tokens.begin + 1; i < tokens.end; ++i)
    (quote += text.offsetsOf(i - 1).end < text.offsetsOf(i).begin ? " " : "") += text.token(i);
  return quote;
}

Json headOf(const Document& document, const char* idKey) {
  return document.id.empty() ? Json::object() : Json{{idKey, document.id}};
}

/// Of some sentences of the document that `passage` is, which starts at `offset` in a longer text.
Json recordOf(const Text& text, const Prediction& prediction, Range sentences, const Passage& passage,
              const OffsetMap& map, std::int64_t offset) {
  const int index = text.documentOf(sentences.begin);
  const Range all = text.tokensOf(text.sentencesOf(index)), tokens = text.tokensOf(sentences);
  const auto startOf = [&](int token) {
    return token == all.begin ? 0
           : token == all.end ? static_cast<int>(passage.text.size())
                              : passage.tokens[token - all.begin].begin;
  };
  const Range own{startOf(tokens.begin), startOf(tokens.end)};
  const int start = map.offsetAt(own.begin);
  const auto bytesIn = [&](const Span& span) {
    const Range bytes = bytesOf(span, passage, all.begin);
    return Range{bytes.begin, std::min(bytes.end, own.end)};
  };
  const auto offsetsOf = [&](const Span& span) {
    const Range bytes = bytesIn(span);
    return Json{{"start", map.offsetAt(bytes.begin) - start}, {"end", map.offsetAt(bytes.end) - start}};
  };

  const Document& document = text.document(index);
  Json line = headOf(document, "id");
  if (offset + start > 0) line["offset"] = offset + start;
  line.update({{"text", partOf(passage.text, own)}, {"meta", document.metadata}, {"spans", Json::array()}});
  for (const Span& span : spansWithin(prediction.tagging.spans, tokens)) {
    Json& entry = line["spans"].emplace_back(offsetsOf(span));
    std::vector<std::string> quotes;
    for (const Span& part : span.parts()) {
      quotes.emplace_back(partOf(passage.text, bytesIn(part)));
      if (!span.fragments.empty()) entry["fragments"].push_back(offsetsOf(part));
    }
    entry.update({{"label", prediction.tagging.labels[span.label]}, {"text", join(quotes, " ")}});
    if (!prediction.probabilities.empty())
      entry["probability"] = prediction.probabilities[&span - prediction.tagging.spans.data()];
  }
  for (int sentence = sentences.begin; sentence < sentences.end; ++sentence)
    line["sents"].push_back(offsetsOf({text.tokensOf(sentence).begin, text.tokensOf(sentence).end}));
  Json& list = line["tokens"];
  for (int token = tokens.begin; token < tokens.end; ++token) list.push_back(offsetsOf({token, token + 1}));
  return line;
}

}  // namespace

std::string toConll(const Text& text, const Tagging* gold, const Tagging& predicted, Task task) {
  return conllOf(text, gold, &predicted, task, false);
}

std::string toConllWithIds(const Text& text, const Tagging& predicted, Task task) {
  return text.tokenCount() == 0 ? commentsOn(text.document(0), false) + '\n'
                                : conllOf(text, nullptr, &predicted, task, true);
}

std::string toConllDocuments(const Split& split, Task task) {
  return conllOf(split.text, &split.gold, nullptr, task,
                 split.text.documentCount() > 1 || !split.text.documents().empty());
}

std::string toJsonLines(const Text& text, const Prediction& prediction, Task task) {
  const TagColumn tags = encodeStacks(text, layersOf(prediction.tagging, false), writtenScheme(task));
  const Json lists{{"tokens", Json::array()}, {"tags", Json::array()}, {"spans", Json::array()}};
  if (text.tokenCount() == 0) {
    Json line = headOf(text.document(0), "document");
    line.update(lists);
    return lineOf(line);
  }
  std::string out;
  for (int sentence = 0; sentence < text.sentenceCount(); ++sentence) {
    const Range tokens = text.tokensOf(sentence);
    const Document& document = text.document(text.documentOf(sentence));
    Json line = document.text.empty() ? Json::object() : headOf(document, "document");
    line.update(lists);
    for (int i = tokens.begin; i < tokens.end; ++i) {
      line["tokens"].push_back(text.token(i));
      line["tags"].push_back(tags[i]);
      if (!prediction.gates.tokens.empty()) line["lambda"].push_back(prediction.gates.tokens[i].lambda);
    }
    for (const Span& span : spansWithin(prediction.tagging.spans, tokens)) {
      line["spans"].push_back({{"start", span.begin - tokens.begin},
                               {"end", span.end - tokens.begin},
                               {"label", prediction.tagging.labels[span.label]},
                               {"text", quoteOf(text, span.tokens(), task)}});
      if (!prediction.probabilities.empty())
        line["spans"].back()["probability"] = prediction.probabilities[&span - prediction.tagging.spans.data()];
    }
    out += lineOf(line);
  }
  return out;
}

std::string toOffsetLines(const Text& text, const Prediction& prediction, Task task) {
  return toOffsetLinesFrom(0, text, prediction, task);
}

std::string toOffsetLinesFrom(std::int64_t offset, const Text& text, const Prediction& prediction, Task task,
                              int mostTokens) {
  if (text.tokenCount() == 0) {
    Json line = headOf(text.document(0), "id");
    line.update({{"text", text.document(0).text}, {"meta", text.document(0).metadata}});
    for (const char* list : {"spans", "sents", "tokens"}) line[list] = Json::array();
    return lineOf(line);
  }
  std::string out;
  for (int index = 0; index < text.documentCount(); ++index, offset = 0) {
    const Range all = text.sentencesOf(index);
    std::vector<int> sentences(all.size());
    std::iota(sentences.begin(), sentences.end(), all.begin);
    const Passage passage = passageOf(text, sentences, task, '\n');
    const OffsetMap map(passage.text);
    for (Range part{all.begin, all.begin}; part.end < all.end; part.begin = part.end) {
      while (part.end < all.end && text.tokensOf(part).size() < mostTokens) ++part.end;
      out += lineOf(recordOf(text, prediction, part, passage, map, offset));
    }
  }
  return out;
}

}  // namespace tagscope
