#include <QCheckBox>
#include <QGridLayout>

#include "report/study_tables.h"
#include "study/runs/catalog.h"
#include "study/runs/editing.h"
#include "ui/dialogs/dialogs.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/text.h"

namespace tagscope::ui {
namespace {

class PublicCorporaDialog : public FormDialog {
 public:
  PublicCorporaDialog(QWidget* parent, Session& session, Selection& selection, std::function<void()> then)
      : FormDialog(
            parent, tr("Get public corpora"), tr("Download"),
            tr("Each comes from a fixed address on GitHub, and is checked against its checksum. Credit the people "
               "who labelled it, and keep to its terms.")),
        session_(session),
        selection_(selection),
        then_(std::move(then)) {
    const Table table = publicCorporaTable();
    auto* grid = new QGridLayout;
    grid->setHorizontalSpacing(18);
    grid->setVerticalSpacing(9);
    grid->setContentsMargins(0, 0, 0, 8);
    for (int column = 0; column < std::ssize(table.header); ++column) {
      const Qt::Alignment side = table.isNumeric(column) ? Qt::AlignRight : Qt::AlignLeft;
      grid->addWidget(makeLabel(qs(table.header[column]), "muted"), 0, column, side);
      for (int row = 0; row < std::ssize(table.rows); ++row) {
        const QString text = qs(table.rows[row][column].text);
        QWidget* cell = column == 0 ? static_cast<QWidget*>(boxes_.emplace_back(new QCheckBox(text))) : makeLabel(text);
        cell->setDisabled(session.contents().findCorpus(table.rows[row][0].text) != nullptr);
        grid->addWidget(cell, row + 1, column, side);
      }
    }
    for (QCheckBox* box : boxes_) box->setChecked(!box->isEnabled());
    form()->addRow(grid);
    form()->addRow(tr("Mirror"), withBrowseButton(mirror_, {tr("Mirror"), QFileDialog::Directory}));
    addStudyRow(session);
    suggestStudy(tr("public corpora"));
  }

 protected:
  void submit() override {
    std::vector<std::string> names;
    for (const QCheckBox* box : boxes_) {
      if (box->isEnabled() && box->isChecked()) names.push_back(box->text().toStdString());
    }
    if (names.empty()) throw InputError("Tick at least one corpus.");
    const auto work = [names, mirror = typedIn(mirror_), open = studyOpener(session_)](const Progress& progress) {
      std::vector<ReadCorpus> corpora;
      corpora.reserve(names.size());
      for (const std::string& name : names)
        corpora.push_back(
            fetchCorpus({.entry = findPublicCorpus(name)}, mirror, progress.part(corpora.size(), names.size())));
      const std::shared_ptr<Study> study = open();
      addCorpora(*study, corpora);
      return std::pair(study, study->contents());
    };
    submitJob(session_, tr("Getting public corpora"), work, [this, first = names.front()](const auto& result) {
      session_.adopt(result.first, result.second);
      selection_.setCorpus(first);
      then_();
    });
  }

 private:
  Session& session_;
  Selection& selection_;
  std::function<void()> then_;
  std::vector<QCheckBox*> boxes_;
  QLineEdit* mirror_ = makeLineEdit(tr("Mirror"), tr("Optional: another base address, or a folder"));
};

}  // namespace

void openPublicCorporaDialog(QWidget* parent, Session& session, Selection& selection,
                             const std::function<void()>& then) {
  (new PublicCorporaDialog(parent, session, selection, then))->open();
}

}  // namespace tagscope::ui
