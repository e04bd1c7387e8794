#include "corpus/io/writers.h"

#include <algorithm>
#include <numeric>

#include "base/json.h"
#include "base/strings.h"
#include "corpus/alignment.h"
#include "corpus/schemes.h"

namespace tagscope {
namespace {

std::string commentsOn(const Document& document) {
  const auto oneLine = [](std::string text) {
    std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
    return text;
  };
  std::string id = oneLine(document.id);
  std::ranges::replace(id, ' ', '_');
  std::string out = id.empty() ? "# newdoc\n" : "# newdoc id = " + id + '\n';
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
      out += commentsOn(text.document(document));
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

}  // namespace

std::string toConll(const Text& text, const Tagging* gold, const Tagging& predicted, Task task) {
  return conllOf(text, gold, &predicted, task, false);
}

std::string toConllDocuments(const Split& split, Task task) {
  return conllOf(split.text, &split.gold, nullptr, task,
                 split.text.documentCount() > 1 || !split.text.documents().empty());
}

void addToDigest(Sha256& digest, const Split& split, Task task) {
  digest.add(toConll(split.text, nullptr, split.gold, task));
  for (int document = 0; document < split.text.documentCount(); ++document)
    digest.add(fmt::format(" {}", split.text.sentencesOf(document).end));
  for (const Span& span : split.gold.spans) {
    if (!span.fitsTokens())
      digest.add(fmt::format(" {} {} {} {}", span.begin, span.lead, span.trail, span.fragments.text()));
  }
  if (split.text.foldCount() > 0) digest.add(fmt::format(" in {} folds", split.text.foldCount()));
}

std::string fingerprintOf(const Split& split, Task task) {
  Sha256 digest;
  addToDigest(digest, split, task);
  return digest.finish();
}

std::string toJsonLines(const Text& text, const Prediction& prediction, Task task) {
  const TagColumn tags = encodeStacks(text, layersOf(prediction.tagging, false), writtenScheme(task));
  std::string out;
  for (int sentence = 0; sentence < text.sentenceCount(); ++sentence) {
    const Range tokens = text.tokensOf(sentence);
    Json line{{"tokens", Json::array()}, {"tags", Json::array()}, {"spans", Json::array()}};
    for (int i = tokens.begin; i < tokens.end; ++i) {
      line["tokens"].push_back(text.token(i));
      line["tags"].push_back(tags[i]);
      if (!prediction.gates.tokens.empty()) line["lambda"].push_back(prediction.gates.tokens[i].lambda);
    }
    for (const Span& span : spansWithin(prediction.tagging.spans, tokens)) {
      line["spans"].push_back({{"start", span.begin - tokens.begin},
                               {"end", span.end - tokens.begin},
                               {"label", prediction.tagging.labels[span.label]},
                               {"text", text.joined(span.tokens(), task == Task::Cws ? "" : " ")}});
      if (!prediction.probabilities.empty())
        line["spans"].back()["probability"] = prediction.probabilities[&span - prediction.tagging.spans.data()];
    }
    out += line.dump() + '\n';
  }
  return out;
}

std::string toOffsetLines(const Text& text, const Prediction& prediction, Task task) {
  std::string out;
  for (int index = 0; index < text.documentCount(); ++index) {
    std::vector<int> sentences(text.sentencesOf(index).size());
    std::iota(sentences.begin(), sentences.end(), text.sentencesOf(index).begin);
    const Passage passage = passageOf(text, sentences, task, '\n');
    const Range tokens = text.tokensOf(text.sentencesOf(index));
    const OffsetMap map(passage.text);
    const auto offsetsOf = [&](Range bytes) {
      return Json{{"start", map.offsetAt(bytes.begin)}, {"end", map.offsetAt(bytes.end)}};
    };

    const Document& document = text.document(index);
    Json line = document.id.empty() ? Json::object() : Json{{"id", document.id}};
    line.update({{"text", passage.text}, {"meta", document.metadata}, {"spans", Json::array()}});
    for (const Span& span : spansWithin(prediction.tagging.spans, tokens)) {
      const Range bytes = bytesOf(span, passage, tokens.begin);
      Json& entry = line["spans"].emplace_back(offsetsOf(bytes));
      std::vector<std::string> quotes;
      for (const Span& part : span.parts()) {
        quotes.emplace_back(partOf(passage.text, bytesOf(part, passage, tokens.begin)));
        if (!span.fragments.empty()) entry["fragments"].push_back(offsetsOf(bytesOf(part, passage, tokens.begin)));
      }
      entry.update({{"label", prediction.tagging.labels[span.label]}, {"text", join(quotes, " ")}});
      if (!prediction.probabilities.empty())
        entry["score"] = prediction.probabilities[&span - prediction.tagging.spans.data()];
    }
    for (const int sentence : sentences)
      line["sents"].push_back(
          offsetsOf(bytesOf({text.tokensOf(sentence).begin, text.tokensOf(sentence).end}, passage, tokens.begin)));
    for (const Range token : passage.tokens) line["tokens"].push_back(offsetsOf(token));
    // An id may be a file's name, which need not be UTF-8.
    out += line.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
  }
  return out;
}

}  // namespace tagscope
