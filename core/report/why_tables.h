#pragma once

// Tables and sentences about why a tag changed, how sure a tagger was, and which labels may be wrong.

#include "analysis/calibration.h"
#include "analysis/comparison.h"
#include "analysis/explanation.h"
#include "report/export_sources.h"
#include "report/table.h"
#include "study/runs/reviewing.h"

namespace tagscope {

/// "sentence 12, 3 before".
std::string placeOfHelper(const Explanation& explanation, int sentence);
/// The probabilities with context and alone, and the strongest sentence.
std::string describe(const Profile& profile, const Explanation& explanation);
/// "4 × ORG, 1 × LOC".
std::string labelCounts(const std::map<std::string, int>& labels);
/// Those that its words have where its model learnt.
std::map<std::string, int> labelsInTrain(const ExplainedSpan& span);
/// "In train: 4 × ORG, 1 × LOC."
std::string describeInTrain(const std::map<std::string, int>& labels);
/// One row for each other sentence, the strongest first.
Table explanationTable(const ExplainedSpan& span);

/// What share of the changes came from context, and from where.
std::string describe(const ExplainedGain& gain);
Table sourcesTable(const ExplainedGain& gain);

/// Of the baseline and of the candidate.
std::array<std::optional<Calibration>, 2> calibrationsOf(const Pairing& pairing);
Table calibrationTable(const Comparison& comparison);

/// What the gold has at a suspect's tokens: a label, "O", or the spans there with their text.
std::string goldAt(const Corpus& corpus, Range tokens);
/// Each system's score before and after the edits.
std::string describeCorrectedScores(const Review& review);
Table editsTable(const Corpus& corpus, const std::vector<GoldEdit>& edits);
Table suspectsTable(const Review& review);

}  // namespace tagscope
