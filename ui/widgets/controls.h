#pragma once

// Small helpers that keep the pages' layout code short, and users' text plain.

#include <QBoxLayout>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QMimeData>
#include <QProgressBar>
#include <QPushButton>
#include <functional>
#include <variant>

#include "study/runs/contents.h"
#include "ui/text.h"

namespace tagscope::ui {

/// The role picks its look from the style sheet. The text is never read as HTML.
QLabel* makeLabel(const QString& text = {}, const char* role = "", bool wraps = false);
QPushButton* makeButton(const QString& text, const std::function<void()>& onClick, const char* role = "");
QPushButton* makeMenuButton(const QString& text);
/// The text is shown as it is, also with an & in it.
void addCheckable(QMenu* menu, const QString& text, bool isChecked, const std::function<void()>& onChange);
QStringList checkedIn(const QMenu* menu);
/// `name` is for screen readers and tests. `onChoice` is called only for the user's own choices.
QComboBox* makeCombo(const QString& name, const QStringList& items = {}, const std::function<void()>& onChoice = {});
QLineEdit* makeLineEdit(const QString& name, const QString& placeholder = {});
/// Keeps the current item if `current` is not among the new ones.
void setItems(QComboBox* combo, const QStringList& items, const QString& current = {});
/// The same for systems: each is shown by its title, and chosen by its name.
void setSystems(QComboBox* combo, const Contents& contents, const QStringList& names, const QString& current = {});
inline std::string chosenIn(const QComboBox* combo) {
  return (combo->currentData().isValid() ? combo->currentData().toString() : combo->currentText()).toStdString();
}
inline std::string typedIn(const QLineEdit* edit) { return edit->text().trimmed().toStdString(); }

/// For a field whose placeholder is a suggestion.
inline std::string typedOrSuggested(const QLineEdit* edit) {
  return typedIn(edit).empty() ? edit->placeholderText().toStdString() : typedIn(edit);
}
QStringList corpusNames(const Contents& contents);
QStringList corporaWithRuns(const Contents& contents);

/// Zero shows that something is going on.
void showFraction(QProgressBar* bar, double fraction);

/// The corpora that have a train split, each with a check box.
QListWidget* makeCorpusList(const Contents& contents, const std::function<bool(const std::string&)>& checked);
std::vector<std::string> checkedIn(const QListWidget* list);

/// For a folder or a name on the hub, with well-known ones to choose from.
QComboBox* makeModelCombo(const QString& name, const QStringList& suggestions);

struct Stretch {};
/// Text becomes a caption for the widget after it, and a number becomes space.
using LayoutItem = std::variant<QWidget*, QLayout*, QString, int, Stretch>;
QBoxLayout* rowOf(std::initializer_list<LayoutItem> items);
QBoxLayout* columnOf(std::initializer_list<LayoutItem> items);
QWidget* widgetOf(QLayout* layout);

/// Opens a dialog that only shows things, with a button that closes it.
void openViewer(QDialog* dialog, const QString& title, QBoxLayout* content, QSize size,
                std::initializer_list<QWidget*> buttons = {});

struct FileQuestion {
  QString title;
  QFileDialog::FileMode mode = QFileDialog::ExistingFile;  ///< AnyFile asks where to save.
  QString filter;
  QString suggestion;
};

/// Starts in the folder of the last answer.
void askForFiles(QWidget* parent, const FileQuestion& question, const std::function<void(const QStringList&)>& then);
void askToConfirm(QWidget* parent, const QString& question, const QString& detail, const QString& verb,
                  const std::function<void()>& then);
/// Before a command that a study holds is run.
void askToRun(QWidget* parent, const std::string& command, const std::function<void()>& then);
void askForName(QWidget* parent, const QString& title, const std::string& name,
                const std::function<void(const std::string&)>& then, const QString& verb = tr("Rename"));
/// The edit, with a button beside it that fills it in. `field` is shown instead if the edit is a part of it.
QLayout* withBrowseButton(QLineEdit* edit, const FileQuestion& question, QWidget* field = nullptr);

/// The list, with buttons beside it that fill it with files or a folder.
QLayout* withFileButtons(QListWidget* list, const QString& title);
std::vector<std::filesystem::path> pathsIn(const QListWidget* list);
/// Those of a drag. None unless all are local.
QStringList filesIn(const QMimeData& data);

}  // namespace tagscope::ui
