#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/gates.h"
#include "corpus/io/output/marked_document.h"
#include "report/table.h"
#include "study/compare/comparing.h"
#include "study/compare/levers.h"
#include "study/compare/run_thresholds.h"
#include "study/compare/sizing.h"
#include "study/compare/stored_gain.h"
#include "study/runs/provenance.h"
#include "study/runs/reviewing.h"

namespace tagscope {

/// Whatever is left empty takes the study's most natural choice.
struct ExportRequest {
  CompareRequest compare;
  std::string system;
  std::string besideSystem;
  std::optional<int> seed;
  std::string split = "test";
  bool offsets = false;
  std::string attribute;
  SpanPlace span;
  std::optional<int> sample;
  std::optional<double> precision;
  bool published = false;
  GateFilter gateFilter;
  std::vector<int> sentences;  ///< Counted from 1.
  std::string width;           ///< As `PageSetup::parse` takes it. Empty leaves it to the chart.
  bool bare = false;
  std::string format;  ///< Of an annotation tool.
};

struct MarkedCorpus {
  std::vector<MarkedDocument> documents;
  std::string system;  ///< Empty for gold.
};

struct ExplainedSpan {
  std::shared_ptr<const Profile> profile;
  std::string system;
  Explanation explanation;
};

/// The comparison may lack the corpus.
struct ComparedCorpus {
  Comparison comparison;
  std::string corpus;
};

struct GainAgainstMeasure {
  Evidence source;
  std::string system;
  std::string attribute;
};

/// Of one or two runs on the same corpus.
struct GatedSentences {
  GatedRuns runs;
  std::vector<int> sentences;
  std::vector<int> marked;  ///< Tokens to outline.
  /// If set, each sentence has a check box whose key is its number.
  std::optional<std::vector<int>> chosen;
};

struct RunList {
  const Contents* contents = nullptr;
  std::vector<RunRecord> runs;
};

/// Works out only what an export asks for, and notes each choice that it makes for the user.
class ExportSources {
 public:
  /// For the few exports that have to run a tagger.
  struct Explaining {
    std::function<ExplainedGain(const CompareRequest&, std::optional<int> sample)> gain;
    std::function<Explanation(const RunRecord&, const SpanPlace&)> span;
  };
  ExportSources(const Study& study, ExportRequest request, Explaining explaining);

  std::vector<std::string>& notes() { return notes_; }
  /// Of the runs that have been asked for so far. The user is told these notes too.
  std::vector<std::string> provenance();

  Comparison comparison() { return comparisonOver({}); }
  Comparison comparisonByLength();
  Comparison comparisonWithProbabilities();
  Comparison overallComparison() { return comparisonOver(CompareOptions::kNoAttributes); }
  ComparedCorpus firstCorpus();
  Overview overview();
  Table paperScores();
  std::vector<Evidence> evidence();
  GainAgainstMeasure gainAgainstMeasure();
  SystemHeadroom headroom();
  SystemErrors errors();
  WindowCosts costs();
  Levers levers();
  RunThresholds thresholds();
  Review review();
  ExplainedGain gain();
  ExplainedSpan explanation();
  RunList runs();
  /// Of the first corpus only, where there would be too many to tell apart.
  RunList curves();
  GatedSentences gatedSentences();
  std::vector<GateSummary> gateSummaries();

  // Whole files, whose extension may pick their format.
  std::string predictions(std::string_view extension);
  std::string corpusSplit(std::string_view extension);
  std::string layout(std::string_view extension);
  /// For annotation tools. The split may also be "all".
  MarkedCorpus markedGold();
  MarkedCorpus markedPredictions();

 private:
  /// All attributes, if it is empty.
  Comparison comparisonOver(std::string_view onlyAttribute);
  GatedRuns gatedRuns();
  /// A chart of a given width may need fewer attributes than it has.
  bool isLeftOut(const std::string& attribute) const;
  std::string baseline() const;
  /// A corpus, and a system that has runs on it.
  std::pair<std::string, std::string> oneSystem();
  CompareRequest withBaseline();
  /// The first that is `suitable`, or else the first.
  const CorpusRecord& oneCorpus(const std::function<bool(const std::string&)>& suitable) const;
  void noteCorpus(const std::string& name, std::size_t choices);
  /// The first task on which the baseline has runs.
  Task task();
  const RunRecord& oneRun(bool needsGates);

  const Study& study_;
  Contents contents_;
  ExportRequest request_;
  Explaining explaining_;
  std::vector<const CorpusRecord*> corpora_;
  std::vector<std::string> notes_;
  ShownRuns shown_;
};

inline constexpr const char* kLengthAttribute = "sLen3";

}  // namespace tagscope
