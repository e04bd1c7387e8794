#pragma once

// Tables of what the analysis found. Each chart has one, with the figures that it draws.

#include <vector>

#include "analysis/comparison.h"
#include "analysis/examples.h"
#include "analysis/gates.h"
#include "analysis/measures.h"
#include "analysis/overview.h"
#include "analysis/scores.h"
#include "report/export_sources.h"
#include "report/table.h"
#include "study/compare/comparing.h"

namespace tagscope {

Table::Entry starredGain(const Cell& cell);

Table scoresTable(const Scores& scores);

/// Both systems and any control, as means over seeds and corpora. The comparison must have a corpus.
Table answerTable(const Comparison& comparison);
/// One row a corpus.
Table overallTable(const Comparison& comparison);
/// One row an attribute, as in the heatmap.
Table bucketGainsTable(const std::string& corpus, std::span<const Panel> panels);
/// One row a cell, with all its figures.
Table cellsTable(const Comparison& comparison);
Table examplesTable(const Pairing& pairing, const std::vector<Example>& examples);
Table confusionsTable(const ComparedCorpus& compared);

/// Corpora by systems, with the mean gain and Wilcoxon's p.

Table measuresTable(const std::vector<Evidence>& sources);
Table correlationsTable(const std::vector<Evidence>& sources);
Table scatterTable(const GainAgainstMeasure& scatter);

Table gateGroupsTable(const std::vector<GateSummary>& summaries);
/// One row for each of these tokens.
Table gateTokensTable(const GatedRun& run, const std::vector<int>& tokens);
/// One row for each token of these sentences, with the tag and λ of each run.
Table gateSentencesTable(const GatedSentences& gated);

/// The rows count up, from the nearest sentence to all that were missed.
Table headroomTable(const SystemHeadroom& result);

/// "news · eCon XS (= 0)". Without an attribute, the cell is the corpus's overall one.
std::string cellTitle(const CorpusComparison& row, const Attribute* attribute, const Cell& cell);
/// What a consistency of zero means. Empty for any other bucket.
std::string zeroBucketNote(const Attribute* attribute, const Bucket& bucket);
/// What such a cell counts, such as "span".
std::string unitName(const CorpusComparison& row, const Attribute* attribute);
/// With as many decimals as it takes to tell it from 0 and 1.
std::string lambdaText(double lambda);

}  // namespace tagscope
