#pragma once

#include "analysis/comparison.h"
#include "base/json.h"
#include "study/runs/contents.h"

namespace tagscope {

template <class Value>
Json orNull(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

/// A mean over one seed is a count, and should look like one.
Json meanCount(double value);
/// Its document and sentence from 1, its start and end in that from 0, and its text.
Json placeJson(const Corpus& corpus, const Text& text, Range tokens);
Json toJson(const CorpusRecord& corpus);
Json toJson(const std::vector<RunRecord>& runs);
Json toJson(const Contents& contents);
Json toJson(const Comparison& comparison);

}  // namespace tagscope
