#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/gates.h"
#include "study/compare/comparing.h"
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
  bool published = false;
  GateFilter gateFilter;
  std::vector<int> sentences;  ///< Counted from 1.
  std::string width;           ///< As `PageSetup::parse` takes it. Empty leaves it to the chart.
  bool bare = false;
};

/// Works out only what an export asks for, and notes each choice that it makes for the user.
class ExportSources {
 public:
  /// For the few exports that have to run a tagger.
  struct Explaining {
    std::function<ExplainedGain(const CompareRequest&, std::optional<int> sample)> gain;
    std::function<Explanation(const RunRecord&, const SpanPlace&)> span;
  };
  struct ExplainedSpan {
    std::shared_ptr<const Profile> profile;
    std::string system;
    Explanation explanation;
  };

  ExportSources(const Study& study, ExportRequest request, Explaining explaining);

  const Study& study() const { return study_; }
  const Contents& contents() const { return contents_; }
  const ExportRequest& request() const { return request_; }
  std::vector<std::string>& notes() { return notes_; }
  /// Of the runs that have been asked for so far. The user is told these notes too.
  std::vector<std::string> provenance();

  Comparison comparison(std::string_view onlyAttribute = {});
  /// For what shows its first corpus alone.
  Comparison firstComparison();
  Overview overview();
  std::vector<Evidence> evidence();
  /// Its system and its attribute.
  std::pair<std::string, std::string> scatterAxes(const Evidence& own) const;
  SystemHeadroom headroom();
  SystemErrors errors();
  Review review();
  ExplainedGain gain();
  ExplainedSpan explanation();
  std::vector<RunRecord> runs();
  GatedRuns gatedRuns();
  std::vector<GateSummary> gateSummaries();
  std::vector<int> gatedSentences(const GatedRun& run);
  std::string predictions(bool jsonLines);
  std::string corpusSplit(bool jsonLines);

 private:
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

/// All that can be exported by name.
std::vector<std::string> exportNames();
/// Whether it is a chart or the report, which ui/export draws. Throws an InputError for an unknown name.
bool isDrawn(const std::string& name, const std::filesystem::path& file);
/// The content of a file that is not drawn, in the format that its extension picks.
std::string exportData(ExportSources& sources, const std::string& name, const std::filesystem::path& file);

}  // namespace tagscope
