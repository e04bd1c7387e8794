#pragma once

#include "analysis/comparison.h"
#include "base/json_fwd.h"
#include "report/export_sources.h"
#include "study/runs/contents.h"
#include "wording/advice.h"

namespace tagscope {

/// A mean over one seed is a count, and should look like one.
Json meanCount(double value);
/// Its document and sentence from 1, its start and end in that from 0, and its text.
Json placeJson(const Corpus& corpus, const Text& text, Range tokens);
Json toJson(const CorpusRecord& corpus);
Json toJson(const std::vector<RunRecord>& runs);
Json toJson(const Contents& contents);
Json toJson(const Comparison& comparison);
/// Each row as an object, by the names of the columns, with its numbers unrounded.
Json toJson(const Table& table);

Json toJson(const SystemErrors& all);
Json errorJson(const SystemErrors& all, const TaggingError& error);
Json toJson(const SystemHeadroom& result);
Json toJson(const Evidence& evidence);
Json toJson(const Advice& advice);
Json toJson(const GateGroup& group);
Json gateJson(const GatedRun& run, int token);
Json toJson(const ExplainedSpan& span);
Json toJson(const ExplainedGain& gain);
Json toJson(const Review& review);

}  // namespace tagscope
