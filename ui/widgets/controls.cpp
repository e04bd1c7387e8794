#include "ui/widgets/controls.h"

#include <QAbstractItemView>
#include <QDialog>
#include <QDir>
#include <QFileInfo>
#include <QInputDialog>
#include <QMessageBox>
#include <QSettings>
#include <QStylePainter>
#include <QUrl>
#include <QWidget>
#include <algorithm>

namespace tagscope::ui {
namespace {

QBoxLayout* boxOf(QBoxLayout::Direction direction, std::initializer_list<LayoutItem> items) {
  auto* box = new QBoxLayout(direction);
  box->setContentsMargins({});
  box->setSpacing(direction == QBoxLayout::LeftToRight ? 8 : 10);
  for (const LayoutItem& item : items) {
    if (const auto* widget = std::get_if<QWidget*>(&item)) box->addWidget(*widget);
    if (const auto* layout = std::get_if<QLayout*>(&item)) box->addLayout(*layout);
    if (const auto* caption = std::get_if<QString>(&item)) box->addWidget(makeLabel(*caption, "muted"));
    if (const auto* space = std::get_if<int>(&item)) box->addSpacing(*space);
    if (std::holds_alternative<Stretch>(item)) box->addStretch(1);
  }
  return box;
}

}  // namespace

QLabel* makeLabel(const QString& text, const char* role, bool wraps) {
  auto* label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setText(text);
  label->setProperty("role", role);
  label->setWordWrap(wraps);
  if (wraps) label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  return label;
}

QPushButton* makeButton(const QString& text, const std::function<void()>& onClick, const char* role) {
  auto* button = new QPushButton(text);
  button->setProperty("role", role);
  button->setAutoDefault(false);
  button->setFocusPolicy(Qt::TabFocus);
  if (onClick) QObject::connect(button, &QPushButton::clicked, button, [onClick] { onClick(); });
  return button;
}

QPushButton* makeMenuButton(const QString& text) {
  QPushButton* button = makeButton(text, {});
  button->setMenu(new QMenu(button));
  button->setProperty("hasMenu", true);
  return button;
}

void addCheckable(QMenu* menu, const QString& text, bool isChecked, const std::function<void()>& onChange) {
  QAction* action = menu->addAction(QString(text).replace("&", "&&"));
  action->setData(text);
  action->setCheckable(true);
  action->setChecked(isChecked);
  // Queued, so that it may fill the menu again.
  QObject::connect(action, &QAction::triggered, menu, onChange, Qt::QueuedConnection);
}

QStringList checkedIn(const QMenu* menu) {
  QStringList texts;
  for (const QAction* action : menu->actions()) {
    if (action->isChecked()) texts << action->data().toString();
  }
  return texts;
}

namespace {

/// Qt clips a long choice at its end, which is where the names of systems differ.
class ElidingCombo : public QComboBox {
 protected:
  void paintEvent(QPaintEvent* event) override {
    if (currentIndex() < 0 || isEditable()) return QComboBox::paintEvent(event);
    QStyleOptionComboBox option;
    initStyleOption(&option);
    const QRect field = style()->subControlRect(QStyle::CC_ComboBox, &option, QStyle::SC_ComboBoxEditField, this);
    option.currentText = fontMetrics().elidedText(option.currentText, Qt::ElideMiddle, field.width());
    QStylePainter painter(this);
    painter.drawComplexControl(QStyle::CC_ComboBox, option);
    painter.drawControl(QStyle::CE_ComboBoxLabel, option);
  }
};

}  // namespace

QComboBox* makeCombo(const QString& name, const QStringList& items, const std::function<void()>& onChoice) {
  auto* combo = new ElidingCombo;
  combo->setObjectName(name);
  combo->setAccessibleName(name);
  combo->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  combo->setMinimumWidth(70);
  combo->setMaxVisibleItems(20);
  combo->addItems(items);
  if (onChoice) {
    combo->setMaximumWidth(236);  // These are in tool bars, which a long name must not push apart.
    QObject::connect(combo, &QComboBox::activated, combo, [onChoice] { onChoice(); });
  }
  return combo;
}

QLineEdit* makeLineEdit(const QString& name, const QString& placeholder) {
  auto* edit = new QLineEdit;
  edit->setObjectName(name);
  edit->setAccessibleName(name);
  edit->setPlaceholderText(placeholder);
  return edit;
}

void setItems(QComboBox* combo, const QStringList& items, const QString& current) {
  const QString kept = items.contains(current) ? current : combo->currentText();
  QStringList old;
  for (int i = 0; i < combo->count(); ++i) old << combo->itemText(i);
  if (old != items) {
    combo->clear();
    combo->addItems(items);
    combo->view()->setMinimumWidth(combo->view()->sizeHintForColumn(0) + 24);
  }
  combo->setCurrentIndex(std::max(0, static_cast<int>(items.indexOf(kept))));
}

void setSystems(QComboBox* combo, const Contents& contents, const QStringList& names, const QString& current) {
  QStringList titles;
  for (const QString& name : names) titles << qs(contents.titleOf(name.toStdString()));
  setItems(combo, titles, titles.value(names.indexOf(current)));
  for (int i = 0; i < names.size(); ++i) combo->setItemData(i, names[i]);
}

QStringList corporaWithRuns(const Contents& contents) {
  QStringList corpora;
  for (const RunRecord& run : contents.runs) {
    if (run.finished() && !corpora.contains(qs(run.corpus))) corpora << qs(run.corpus);
  }
  return corpora;
}

QStringList corpusNames(const Contents& contents) {
  QStringList names;
  for (const CorpusRecord& corpus : contents.corpora) names << qs(corpus.name);
  return names;
}

void showFraction(QProgressBar* bar, double fraction) {
  constexpr int kSteps = 1000;
  bar->setRange(0, fraction > 0 ? kSteps : 0);
  bar->setValue(static_cast<int>(fraction * kSteps));
}

QListWidget* makeCorpusList(const Contents& contents, const std::function<bool(const std::string&)>& checked) {
  auto* list = new QListWidget;
  list->setObjectName("Corpora");
  list->setAccessibleName(tr("Corpora"));
  list->setMinimumHeight(120);
  list->setSpacing(2);
  list->setSelectionMode(QAbstractItemView::NoSelection);
  for (const CorpusRecord& corpus : contents.corpora) {
    if (corpus.canTrain())
      (new QListWidgetItem(qs(corpus.name), list))->setCheckState(checked(corpus.name) ? Qt::Checked : Qt::Unchecked);
  }
  return list;
}

std::vector<std::string> checkedIn(const QListWidget* list) {
  std::vector<std::string> names;
  for (int row = 0; row < list->count(); ++row) {
    if (list->item(row)->checkState() == Qt::Checked) names.push_back(list->item(row)->text().toStdString());
  }
  return names;
}

QComboBox* makeModelCombo(const QString& name, const QStringList& suggestions) {
  QComboBox* combo = makeCombo(name, suggestions);
  combo->setEditable(true);
  combo->setCompleter(nullptr);
  combo->setInsertPolicy(QComboBox::NoInsert);
  combo->setCurrentIndex(-1);
  combo->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  combo->lineEdit()->setObjectName(name);
  combo->lineEdit()->setPlaceholderText(tr("A folder, or a name on Hugging Face"));
  return combo;
}

QBoxLayout* rowOf(std::initializer_list<LayoutItem> items) { return boxOf(QBoxLayout::LeftToRight, items); }
QBoxLayout* columnOf(std::initializer_list<LayoutItem> items) { return boxOf(QBoxLayout::TopToBottom, items); }

QWidget* widgetOf(QLayout* layout) {
  auto* widget = new QWidget;
  widget->setLayout(layout);
  return widget;
}

void openViewer(QDialog* dialog, const QString& title, QBoxLayout* content, QSize size,
                std::initializer_list<QWidget*> buttons) {
  QBoxLayout* footer = rowOf({Stretch()});
  for (QWidget* button : buttons) footer->addWidget(button);
  footer->addWidget(makeButton(tr("Close"), [dialog] { dialog->reject(); }));
  QBoxLayout* layout = columnOf({content, footer});
  layout->setContentsMargins(22, 18, 22, 18);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(title);
  dialog->setLayout(layout);
  dialog->resize(size);
  dialog->show();
}

void askForFiles(QWidget* parent, const FileQuestion& question, const std::function<void(const QStringList&)>& then) {
  auto* dialog = new QFileDialog(parent, question.title, QSettings().value("folder", QDir::currentPath()).toString(),
                                 question.filter);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setFileMode(question.mode);
  if (question.mode == QFileDialog::AnyFile) {
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(QFileInfo(question.suggestion).suffix());
    dialog->selectFile(question.suggestion);
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, [dialog](const QString& filter) {
      dialog->setDefaultSuffix(filter.section("*.", -1).chopped(1));
    });
  }
  QObject::connect(dialog, &QDialog::accepted, parent, [dialog, then] {
    const QStringList files = dialog->selectedFiles();
    QSettings().setValue("folder", QFileInfo(files.front()).absolutePath());
    then(files);
  });
  dialog->resize(780, 480);
  dialog->open();
}

void askToConfirm(QWidget* parent, const QString& question, const QString& detail, const QString& verb,
                  const std::function<void()>& then) {
  auto* box = new QMessageBox(QMessageBox::NoIcon, tr("Tagscope"), {}, QMessageBox::Cancel, parent);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->setTextFormat(Qt::PlainText);
  box->setText(question + "\n\n" + detail);
  QObject::connect(
      box->addButton(verb, QMessageBox::DestructiveRole), &QPushButton::clicked, parent, [then] { then(); },
      Qt::QueuedConnection);
  box->setDefaultButton(QMessageBox::Cancel);
  box->open();
}

void askToRun(QWidget* parent, const std::string& command, const std::function<void()>& then) {
  askToConfirm(parent, tr("Run this command?"),
               qformat("It is stored in the study, and will run with your rights:\n\n{}", command), tr("Run"), then);
}

void askForName(QWidget* parent, const QString& title, const std::string& name,
                const std::function<void(const std::string&)>& then, const QString& verb) {
  auto* dialog = new QInputDialog(parent);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(title);
  dialog->setLabelText(tr("New name"));
  dialog->setTextValue(qs(name));
  dialog->setOkButtonText(verb);
  QObject::connect(dialog, &QInputDialog::textValueSelected, parent,
                   [then](const QString& text) { then(text.trimmed().toStdString()); });
  dialog->resize(380, 0);
  dialog->open();
}

QLayout* withBrowseButton(QLineEdit* edit, const FileQuestion& question, QWidget* field) {
  const auto browse = [edit, question] {
    askForFiles(edit, question, [edit](const QStringList& files) { edit->setText(files.front()); });
  };
  return rowOf({field ? field : edit, makeButton(tr("Browse…"), browse)});
}

QLayout* withFileButtons(QListWidget* list, const QString& title) {
  const auto chooser = [&](const QString& text, QFileDialog::FileMode mode) {
    return makeButton(text, [list, title, mode] {
      askForFiles(list->window(), {title, mode}, [list](const QStringList& files) {
        list->clear();
        list->addItems(files);
      });
    });
  };
  return rowOf({list, columnOf({chooser(tr("Browse…"), QFileDialog::ExistingFiles),
                                chooser(tr("Folder…"), QFileDialog::Directory), Stretch()})});
}

std::vector<std::filesystem::path> pathsIn(const QListWidget* list) {
  std::vector<std::filesystem::path> paths(list->count());
  for (int row = 0; row < list->count(); ++row) paths[row] = pathOf(list->item(row)->text());
  return paths;
}

QStringList filesIn(const QMimeData& data) {
  QStringList files;
  for (const QUrl& url : data.urls()) files << url.toLocalFile();
  return files.contains(QString()) ? QStringList() : files;
}

}  // namespace tagscope::ui
