#include "corpus/io/output/marked_document.h"

#include <algorithm>
#include <numeric>

#include "corpus/alignment.h"

namespace tagscope {

std::string Mention::quoteIn(std::string_view text) const {
  std::string quote;
  for (const Range fragment : fragments) (quote += quote.empty() ? "" : " ") += partOf(text, fragment);
  return quote;
}

void MarkedDocument::append(const MarkedDocument& part, std::int64_t offset) {
  // A part of nothing but blanks is never tagged.
  about.text.append(std::max<std::int64_t>(0, offset - OffsetMap(about.text).length()), ' ');
  const auto shift = static_cast<int>(about.text.size());
  about.text += part.about.text;
  for (Mention mention : part.mentions) {
    for (Range& fragment : mention.fragments) fragment = {fragment.begin + shift, fragment.end + shift};
    mentions.push_back(std::move(mention));
  }
}

std::vector<MarkedDocument> markedDocuments(const Text& text, const Prediction& prediction, Task task) {
  if (text.tokenCount() == 0) return {{text.document(0)}};
  std::vector<MarkedDocument> all;
  for (int index = 0; index < text.documentCount(); ++index) {
    std::vector<int> sentences(text.sentencesOf(index).size());
    std::iota(sentences.begin(), sentences.end(), text.sentencesOf(index).begin);
    const Passage passage = passageOf(text, sentences, task, '\n');
    const Range tokens = text.tokensOf(text.sentencesOf(index));
    MarkedDocument& document = all.emplace_back(text.document(index));
    document.about.text = passage.text;
    for (const Span& span : spansWithin(prediction.tagging.spans, tokens)) {
      Mention& mention = document.mentions.emplace_back();
      mention.label = task == Task::Cws ? "word" : prediction.tagging.labels[span.label];
      for (const Span& part : span.parts()) mention.fragments.push_back(bytesOf(part, passage, tokens.begin));
      if (!prediction.probabilities.empty())
        mention.probability = prediction.probabilities[&span - prediction.tagging.spans.data()];
    }
  }
  return all;
}

}  // namespace tagscope
