#include "nn/models/decoders/tag_decoder.h"

namespace tagscope {

namespace {

/// Only its sentences' lengths count.
Text textOfRows(const Sequences& sentences) {
  Text rows;
  for (int sentence = 0; sentence < sentences.count(); ++sentence) {
    for (int i = 0; i < sentences[sentence].size(); ++i) rows.addToken({});
    rows.endSentence();
  }
  return rows;
}

}  // namespace

Tensor TagDecoder::loss(const Features& features, const Targets& targets, const Tagging& gold, Dropout& drop) const {
  return tagLoss(features, targets, tags_.encode({textOfRows(targets.sentences), gold}), drop);
}

Decoded TagDecoder::decode(const Features& features, const Targets& targets, const Progress& progress) const {
  DecodedRows best = bestTags(features, targets, progress);
  Decoded decoded{tags_.decode(textOfRows(targets.sentences), best.tags), std::move(best.gates)};
  decoded.probabilityOf = [this, found = decoded.tagging, best = std::move(best)](Range rows,
                                                                                  const std::string& label) {
    // A checkpoint may have spelled it in a way of its own.
    const bool isFound = containsSpan(found.spans, {rows.begin, rows.end, found.labels.find(label)});
    const std::vector<int> tags = isFound ? std::vector(best.tags.begin() + rows.begin, best.tags.begin() + rows.end)
                                          : tags_.spell(label, rows.size());
    return tags.empty() ? 0 : best.probabilityOf(rows.begin, tags);
  };
  return decoded;
}

}  // namespace tagscope
