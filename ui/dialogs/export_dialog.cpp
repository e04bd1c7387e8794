#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QMenu>
#include <QScrollArea>
#include <QSettings>

#include "ui/charts/export.h"
#include "ui/dialogs/dialogs.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/text.h"
#include "ui/widgets/export_button.h"

namespace tagscope::ui {
namespace {

class ExportDialog : public FormDialog {
 public:
  ExportDialog(QWidget* parent, Session& session, Exhibit exhibit)
      : FormDialog(parent, tr("Export the chart"), tr("Save…")), session_(session), exhibit_(std::move(exhibit)) {
    size_->addItem(tr("One column, 7.7 cm"), "column");
    size_->addItem(tr("Full width, 16 cm"), "full");
    size_->addItem(tr("A slide"), "slide");
    size_->addItem(tr("Another width"), kTyped);
    size_->addItem(tr("As large as it needs"), "");
    size_->setCurrentIndex(std::max(0, size_->findData(QSettings().value("export/size", "full"))));
    width_->setText(QSettings().value("export/width", "12cm").toString());
    width_->setFixedWidth(90);
    bare_->setChecked(QSettings().value("export/bare").toBool());
    format_->setCurrentText(QSettings().value("export/format").toString());
    preview_->setObjectName("Preview");
    preview_->setAccessibleName(tr("Preview"));
    preview_->setAlignment(Qt::AlignCenter);
    preview_->setMargin(12);
    auto* paper = new QScrollArea;
    paper->setObjectName("paper");
    paper->setWidgetResizable(true);
    paper->setWidget(preview_);
    paper->setMinimumHeight(200);
    QBoxLayout* caption =
        rowOf({makeLabel(exhibit_.figure.fullCaption(), "muted", true), makeButton(tr("Copy caption"), [this] {
                 QApplication::clipboard()->setText(exhibit_.figure.fullCaption());
               })});
    caption->setStretch(0, 1);
    caption_ = widgetOf(caption);
    QBoxLayout* options = rowOf({tr("Size"), size_, width_, 8, tr("Format"), format_, 8, bare_});
    form()->addRow(rowOf({options, Stretch(), printed_}));
    addPartsMenus();
    addBelow(paper, 1);
    addBelow(caption_);
    resize(860, 640);

    connect(size_, &QComboBox::currentIndexChanged, this, [this] { showPreview(); });
    connect(width_, &QLineEdit::textChanged, this, [this] { showPreview(); });
    connect(bare_, &QCheckBox::toggled, this, [this] { showPreview(); });
    showPreview();
  }

 protected:
  void submit() override {
    const PageSetup page = setup();
    if (const QString problem = PageLayout(exhibit_.figure, page).problem(dispensable_); !problem.isEmpty())
      return showError(problem);
    QSettings settings;
    settings.setValue("export/size", size_->currentData());
    settings.setValue("export/width", width_->text());
    settings.setValue("export/bare", bare_->isChecked());
    settings.setValue("export/format", format_->currentText());
    askToExport(
        this, format_->currentText(), format_->currentText().toLower(), exhibit_, [this, page](const QString& file) {
          if (showingErrors([&] { saveInBackground(session_, file, prepareExport(exhibit_, pathOf(file), page)); }))
            accept();
        });
  }

 private:
  static constexpr const char* kTyped = "typed";

  void addPartsMenus() {
    const QStringList titles{tr("Corpora"), tr("Systems"), tr("Attributes")};
    QBoxLayout* row = rowOf({tr("Show")});
    QStringList offered;
    for (const auto& [kind, names] : exhibit_.parts) {
      if (names.size() < 2) continue;
      QPushButton* button = makeMenuButton(titles[static_cast<int>(kind)]);
      offered << titles[static_cast<int>(kind)].toLower();
      row->addWidget(button);
      const auto narrow = [this, kind, all = names, menu = button->menu(), narrowed = exhibit_.narrowed] {
        QStringList& leftOut = leftOut_[kind] = {};
        for (qsizetype i = 0; i < all.size(); ++i) {
          if (!menu->actions()[i]->isChecked()) leftOut << all[i];
        }
        for (QAction* action : menu->actions())
          action->setEnabled(!action->isChecked() || leftOut.size() + 1 < all.size());
        exhibit_ = narrowed(leftOut_);
        showPreview();
      };
      for (const QString& name : names) addCheckable(button->menu(), name, true, narrow);
    }
    dispensable_ = offered.join(tr(" or "));
    row->addStretch();
    QWidget* menus = widgetOf(row);
    form()->addRow(menus);
    menus->setVisible(!offered.isEmpty());
  }

  PageSetup setup() const {
    const std::string width = chosenIn(size_) == kTyped ? typedIn(width_) : chosenIn(size_);
    PageSetup page = chosenIn(size_).empty() ? PageSetup() : PageSetup::parse(width);
    page.bare = bare_->isChecked();
    return page;
  }

  void showPreview() {
    width_->setVisible(chosenIn(size_) == kTyped);
    caption_->setVisible(bare_->isChecked());
    preview_->clear();
    printed_->clear();
    showingErrors([this] {
      const PageLayout layout(exhibit_.figure, setup());
      const QSizeF centimetres = layout.size() / layout.unitsPerInch * 2.54;
      printed_->setText(qformat("{:.1f} × {:.1f} cm", centimetres.width(), centimetres.height()));
      showError(layout.problem(dispensable_));
      // Screens report their size, if not always truly.
      const double enlarged = std::clamp(physicalDpiX() / 96.0, 0.75, 2.0);
      QPixmap picture = QPixmap::fromImage(toImage(exhibit_.figure, enlarged * devicePixelRatio(), layout.page));
      picture.setDevicePixelRatio(devicePixelRatio());
      preview_->setPixmap(picture);
    });
  }

  Session& session_;
  Exhibit exhibit_;
  Parts leftOut_;
  QString dispensable_;  ///< What its menus can leave out.
  QComboBox* size_ = makeCombo(tr("Size"));
  QLineEdit* width_ = makeLineEdit(tr("Width"));
  QComboBox* format_ = makeCombo(tr("Format"), {"PDF", "SVG", "PNG"});
  QCheckBox* bare_ = new QCheckBox(tr("Leave out title and notes"));
  QLabel* printed_ = makeLabel({}, "muted");
  QLabel* preview_ = makeLabel();
  QWidget* caption_;
};

}  // namespace

void openExportDialog(QWidget* parent, Session& session, const Exhibit& exhibit) {
  (new ExportDialog(parent, session, exhibit))->open();
}

}  // namespace tagscope::ui
