#pragma once

#include <QAction>
#include <QCoreApplication>
#include <QStackedWidget>
#include <QTimer>

#include "ui/selection.h"
#include "ui/widgets/controls.h"

namespace tagscope::ui {

/// The commands of the menus, which pages also offer as buttons.
struct Actions {
  QAction* openStudy = nullptr;
  QAction* openSample = nullptr;
  QAction* openPublicStudy = nullptr;
  QAction* addCorpus = nullptr;
  QAction* addDocuments = nullptr;
  QAction* getCorpora = nullptr;
  QAction* train = nullptr;
  QAction* trainGated = nullptr;
  QAction* trainGrid = nullptr;
  QAction* importPredictions = nullptr;
  QAction* loadModel = nullptr;
  QAction* showErrors = nullptr;
};

/// All that a page may know. Pages never call each other.
struct Workspace {
  Session& session;
  Selection& selection;
  const Actions& actions;
};

/// One page of the window. It reloads only while it is shown, and says what to do next when it has nothing to show.
class Page : public QStackedWidget {
  Q_DECLARE_TR_FUNCTIONS(Tagscope)

 public:
  /// Reloads soon, or when the page is next shown.
  void invalidate();
  /// Those that its figures are about. Empty for all.
  virtual std::vector<std::string> shownCorpora() const { return {}; }

 protected:
  explicit Page(const Workspace& workspace);

  virtual void reload() = 0;
  void showEvent(QShowEvent* event) override;

  void setContent(QLayout* layout);
  void showContent() { setCurrentIndex(1); }
  void showEmpty(const QString& title, const QString& advice, const QList<QAction*>& actions = {});
  /// Each shows what is missing, and returns true if anything is.
  bool lacksCorpora();
  bool lacksRuns(const QString& advice);

  /// The selection's corpus if it has finished runs, and else the first that has.
  std::string corpusWithRuns() const;

  Session& session() const { return workspace_.session; }
  Selection& selection() const { return workspace_.selection; }
  const Actions& commands() const { return workspace_.actions; }
  const Contents& contents() const { return session().contents(); }

 private:
  Workspace workspace_;
  bool stale_ = true;
  QTimer soon_;
  QLabel* emptyTitle_;
  QLabel* emptyAdvice_;
  QBoxLayout* emptyButtons_;
  QList<QAction*> emptyActions_;
};

QPushButton* buttonFor(QAction* action, const char* role = "");

// Each lives in a file of its own.
Page* makeWelcomePage(const Workspace& workspace);
Page* makeCorporaPage(const Workspace& workspace);
Page* makeRunsPage(const Workspace& workspace);
Page* makeErrorsPage(const Workspace& workspace);
Page* makeComparePage(const Workspace& workspace);
Page* makeOverviewPage(const Workspace& workspace);
Page* makeMeasuresPage(const Workspace& workspace);
Page* makeGatesPage(const Workspace& workspace);
Page* makeTagPage(const Workspace& workspace);
Page* makeLabelsPage(const Workspace& workspace);

}  // namespace tagscope::ui
