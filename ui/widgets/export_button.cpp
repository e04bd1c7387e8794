#include "ui/widgets/export_button.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QMenu>

#include "base/files.h"
#include "ui/charts/export.h"
#include "ui/dialogs/dialogs.h"
#include "ui/text.h"
#include "ui/widgets/controls.h"

namespace tagscope::ui {

ExportButton::ExportButton(Session& session, const std::function<Exhibit()>& current,
                           const std::function<ShownRuns()>& shown)
    : QPushButton(tr("Export")), session_(session), current_([&session, current, shown] {
        Exhibit exhibit = current();
        exhibit.addProvenance(provenanceNotes(session.contents(), shown ? shown() : ShownRuns()));
        return exhibit;
      }) {
  setObjectName("Export");
  setProperty("hasMenu", true);
  setFocusPolicy(Qt::TabFocus);
  auto* menu = new QMenu(this);
  const auto addTable = [&](const QString& kind, const QString& extension) {
    return menu->addAction(qformat("Table as {}…", kind.toStdString()), this,
                           [this, extension, kind] { saveTable(extension, kind); });
  };
  const QList<QAction*> ofChart{
      menu->addAction(tr("Chart…"), this, [this] { openExportDialog(window(), session_, current_()); }),
      menu->addAction(tr("Copy chart"), this, [this] { copyChart(); })};
  menu->addSeparator();
  const QList<QAction*> ofTable{addTable("CSV", "csv"), addTable("LaTeX", "tex")};
  connect(menu, &QMenu::aboutToShow, this, [this, ofChart, ofTable] {
    const Exhibit exhibit = current_();
    for (QAction* action : ofChart) action->setEnabled(exhibit.hasFigure());
    for (QAction* action : ofTable) action->setEnabled(exhibit.hasTable());
  });
  setMenu(menu);
}

void ExportButton::copyChart() {
  try {
    QApplication::clipboard()->setImage(toImage(current_().figure, 2));
    Q_EMIT session_.announced(tr("The chart is on the clipboard."));
  } catch (const InputError& error) {
    Q_EMIT session_.failed(errorText(error));
  }
}

void ExportButton::saveTable(const QString& extension, const QString& kind) {
  const Exhibit exhibit = current_();
  askToExport(this, kind, extension, exhibit, [this, exhibit](const QString& file) {
    try {
      saveInBackground(session_, file, prepareExport(exhibit, pathOf(file)));
    } catch (const InputError& error) {
      Q_EMIT session_.failed(errorText(error));
    }
  });
}

void askToExport(QWidget* parent, const QString& kind, const QString& extension, const Exhibit& exhibit,
                 const std::function<void(const QString& file)>& then) {
  const FileQuestion question{qformat("Export as {}", kind.toStdString()), QFileDialog::AnyFile,
                              kind + " (*." + extension + ")", qs(exhibit.name) + "." + extension};
  askForFiles(parent, question, [then](const QStringList& files) { then(files.front()); });
}

void saveInBackground(Session& session, const QString& file, const std::function<std::string()>& makeBytes) {
  const auto work = [file, makeBytes, study = session.study()](const Progress&) {
    study->checkIsNot(pathOf(file));
    writeFile(pathOf(file), makeBytes());
    return tr("Saved ") + file;
  };
  session.start(tr("Exporting"), &session, work,
                [&session](const QString& message) { Q_EMIT session.announced(message); });
}

void addSaveAction(QMenu* menu, Session& session, const QString& text, const QString& suggestedFile,
                   const std::function<std::string()>& makeBytes) {
  menu->addAction(QString(text).replace("&", "&&"), menu, [menu, &session, suggestedFile, makeBytes] {
    askForFiles(
        menu->parentWidget(), {tr("Save"), QFileDialog::AnyFile, {}, suggestedFile},
        [&session, makeBytes](const QStringList& files) { saveInBackground(session, files.front(), makeBytes); });
  });
}

}  // namespace tagscope::ui
