#include "store/records.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "base/strings.h"

namespace tagscope {

SplitSize SplitSize::of(const Split& split) {
  return {split.text.documentCount(), split.text.sentenceCount(), split.text.tokenCount(),
          static_cast<int>(split.gold.spans.size()), mostFlatSpans(split.gold.spans)};
}

Origin parseOrigin(std::string_view name) {
  const auto* const found = std::ranges::find(kOriginNames, name);
  if (found == kOriginNames.end())
    throw InputError(unknownName("origin", name, {kOriginNames.begin(), kOriginNames.end()}));
  return static_cast<Origin>(found - kOriginNames.begin());
}

SplitSize CorpusRecord::sizeForModel(SplitName split) const {
  if (folds == 0) return size(split);
  SplitSize part = size(SplitName::Test);
  const SplitSize added = split == SplitName::Train ? size(split) : SplitSize();
  for (const auto count : {&SplitSize::documents, &SplitSize::sentences, &SplitSize::tokens, &SplitSize::spans})
    part.*count = (part.*count + folds - 1) / folds * (split == SplitName::Train ? folds - 2 : 1) + added.*count;
  return part;
}

std::string CorpusRecord::allInputs() const {
  Sha256 digest;
  for (const auto& [input, checksum] : inputs) digest.add(checksum);
  // With folds, `inputs` covers the test split too.
  return digest.add(folds > 0 ? "" : fmt::format("{} {} {}", fingerprint(), revision, edits)).finish();
}

std::string CorpusRecord::fingerprint() const {
  Sha256 digest;
  digest.add(describe(task).name);
  for (const auto& [split, own] : fingerprints) digest.add(split).add(own);
  return digest.finish();
}

}  // namespace tagscope
