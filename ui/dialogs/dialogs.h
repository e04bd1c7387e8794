#pragma once

// Each of these opens a form, and lives in a file of its own.

#include <QWidget>
#include <optional>

#include "study/taggers/asking.h"
#include "ui/charts/figure.h"
#include "ui/selection.h"

namespace tagscope::ui {

/// `files` are sorted into splits by their names. With no study open, it also asks where to make one.
void openCorpusDialog(QWidget* parent, Session& session, Selection& selection, const QStringList& files,
                      const std::function<void()>& then);
/// Adds the documents of these files to its train split.
void openExtendDialog(QWidget* parent, Session& session, const std::string& corpus, const QStringList& files);
/// For the selected corpus.
void openAskDialog(QWidget* parent, Session& session, Selection& selection);
/// Asks about one lever of taggers that the study has.
void openLeverDialog(QWidget* parent, Session& session, const Question& question);
/// The form starts with the `wanted` options.
void openTrainDialog(QWidget* parent, Session& session, const Selection& selection, const OptionValues& wanted,
                     const std::function<void()>& then);
void openGridDialog(QWidget* parent, Session& session, const std::function<void()>& then);
void openPublicCorporaDialog(QWidget* parent, Session& session, Selection& selection,
                             const std::function<void()>& then);
void openImportDialog(QWidget* parent, Session& session, const Selection& selection);
/// Runs the model of `source` on a corpus or, without a source, one from a folder or the hub.
void openModelDialog(QWidget* parent, Session& session, Selection& selection, const std::optional<RunRecord>& source);
/// For all mentions of the string at these tokens.
void openRelabelDialog(QWidget* parent, Session& session, const std::shared_ptr<const Corpus>& corpus, SplitName split,
                       Range tokens, const std::vector<std::string>& labels);
void openBucketsDialog(QWidget* parent, Selection& selection);
void openExportDialog(QWidget* parent, Session& session, const Exhibit& exhibit);
void openSettingsDialog(QWidget* parent, const Contents& contents, const std::string& system);
void openPretrainDialog(QWidget* parent, Session& session);
/// Follows the runs that `grid --slurm` submitted.
void openSlurmDialog(QWidget* parent, Session& session);
void openManual(QWidget* parent);

}  // namespace tagscope::ui
