#pragma once

#include <QObject>
#include <optional>
#include <string>

#include "analysis/examples.h"
#include "study/compare/comparing.h"
#include "study/runs/provenance.h"
#include "ui/session.h"

namespace tagscope::ui {

/// What the user is looking at. All pages listen to it, and it comes back when the study is opened again.
class Selection : public QObject {
  Q_OBJECT

 public:
  /// A cell of the heatmap. Without an attribute, the corpus's overall gain.
  struct Cell {
    std::string corpus;
    std::string attribute;
    std::string bucket;
    std::optional<Confusion> confusion;  ///< Narrows the examples of an overall cell.
  };

  explicit Selection(Session& session);

  /// The systems, the task, the corpora and the buckets. Names that the study lacks are replaced by its natural
  /// choices.
  const CompareRequest& request() const { return request_; }
  Task task() const { return request_.task.value_or(Task::Ner); }
  /// The request's two systems, on its corpora.
  ShownRuns compared() const;
  /// Whether it wants a system against its earlier generation, and one of the two has no results yet.
  bool awaitsTrainingAgain() const;
  /// Always one of the study's corpora, if it has any.
  const std::string& corpus() const { return corpus_; }
  const std::optional<Cell>& cell() const { return cell_; }

  void setSystems(const std::string& baseline, const std::string& candidate);
  /// Trains these runs, and turns to what that gives for the candidate, or else for the first of their systems.
  void trainAgain(std::vector<RunPlan> plans);
  void setTask(Task task);
  /// Narrows every comparison. Empty for all corpora.
  void setCorpora(const std::vector<std::string>& corpora);
  /// Sets only these against the baseline. Empty for all, each against a baseline of its own kind.
  void setShownSystems(const std::vector<std::string>& systems);
  void setOptions(const CompareOptions& options);
  void setCorpus(const std::string& corpus);
  void setCell(const std::optional<Cell>& cell);

 Q_SIGNALS:
  void requestChanged();
  void corpusChanged();
  void cellChanged();

 private:
  void restore();
  /// Saves the user's wishes, and acts on them.
  void commit();
  /// Works out the request and the corpus from what the user wished and what the study has.
  void reconcile();

  Session& session_;
  CompareRequest wished_;
  std::string wishedCorpus_;
  CompareRequest request_;
  std::string corpus_;
  std::optional<Cell> cell_;
};

}  // namespace tagscope::ui
