#pragma once

#include <QCoreApplication>
#include <QPushButton>
#include <functional>

#include "study/runs/provenance.h"
#include "ui/charts/figure.h"
#include "ui/session.h"

namespace tagscope::ui {

/// A menu of all forms in which the page's current exhibit can be saved or copied.
class ExportButton : public QPushButton {
  Q_DECLARE_TR_FUNCTIONS(Tagscope)

 public:
  /// `shown` gives the runs behind the exhibit, whose provenance it gets. Without it, they are all of the study's.
  ExportButton(Session& session, const std::function<Exhibit()>& current, const std::function<ShownRuns()>& shown = {});

 private:
  void copyChart();
  void saveTable(const QString& extension, const QString& kind);

  Session& session_;
  std::function<Exhibit()> current_;
};

/// Asks where to save the exhibit as this kind of file.
void askToExport(QWidget* parent, const QString& kind, const QString& extension, const Exhibit& exhibit,
                 const std::function<void(const QString& file)>& then);

/// Adds an item that asks where to save, and then makes the bytes on a worker.
void addSaveAction(QMenu* menu, Session& session, const QString& text, const QString& suggestedFile,
                   const std::function<std::string()>& makeBytes);

/// Makes the bytes and writes them on a worker, and then says so.
void saveInBackground(Session& session, const QString& file, const std::function<std::string()>& makeBytes);

}  // namespace tagscope::ui
