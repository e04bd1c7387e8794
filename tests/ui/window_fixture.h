#pragma once

#include <QAction>
#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QListWidget>
#include <QMenu>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QSettings>
#include <QSpinBox>
#include <QTabBar>
#include <QTest>
#include <algorithm>
#include <set>

#include "base/files.h"
#include "study/runs/reviewing.h"
#include "tests/support/studies.h"
#include "tests/support/tiny_bert.h"
#include "ui/charts/figure_view.h"
#include "ui/charts/tagged_text.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/main_window.h"
#include "ui/widgets/table_view.h"

namespace tagscope::ui {

/// Drives the window as a user would: by what is visible.
class Window : public testing::Test {
 protected:
  void SetUp() override {
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, qs((scratch / "settings").string()));
    reopen();
  }

  void reopen() {
    if (window) window->close();
    window = std::make_unique<MainWindow>();
    window->show();
    ASSERT_TRUE(QTest::qWaitForWindowActive(window.get()));
  }

  void openStudy(const QString& page) {
    window->session().open(study->path());
    waitFor([&] { return window->session().study() != nullptr; });
    window->showPage(page);
  }

  static void waitFor(const std::function<bool()>& condition, const std::string& what = "a condition") {
    if (!QTest::qWaitFor(condition, 30'000)) throw std::runtime_error("gave up waiting for " + what);
  }

  /// Waits for a visible widget with this name or, for a button, this text.
  template <class Widget>
  Widget* find(const QString& name = {}) const {
    Widget* found = nullptr;
    const auto look = [&] {
      const QWidget* top = QApplication::activeModalWidget() ? QApplication::activeModalWidget() : window.get();
      for (QWidget* widget : top->findChildren<QWidget*>()) {
        const bool named = name.isEmpty() || widget->objectName() == name || widget->accessibleName() == name ||
                           widget->property("text") == name;
        if (named && widget->isVisible() && widget->isEnabled() && !found) found = dynamic_cast<Widget*>(widget);
      }
      return found != nullptr;
    };
    waitFor(look, name.toStdString());
    return found;
  }

  void click(const QString& button) const {
    QTest::mouseClick(find<QAbstractButton>(button), Qt::LeftButton, {}, {8, 8});
  }
  void type(const QString& field, const std::string& text) const { find<QLineEdit>(field)->setText(qs(text)); }
  void waitForLabel(const QString& name, const QString& part) const {
    waitFor([&] { return find<QLabel>(name)->text().contains(part); }, part.toStdString());
  }

  static void clickPart(FigureView* view, const QStringList& key) {
    waitFor([&] { return view->rectOf(key).isValid(); }, key.join(' ').toStdString());
    QTest::mouseClick(view->viewport(), Qt::LeftButton, {}, view->rectOf(key).center());
  }

  void chooseFromMenu(const QString& button, const QString& item) const {
    QMenu* menu = find<QPushButton>(button)->menu();
    Q_EMIT menu->aboutToShow();
    const QList<QAction*> actions = menu->actions();
    const auto action = std::ranges::find(actions, item, &QAction::text);
    ASSERT_TRUE(action != actions.end() && (*action)->isEnabled()) << item.toStdString();
    (*action)->trigger();
  }

  std::string exportAs(const QString& button, const QString& item, const std::string& file) const {
    chooseFromMenu(button, item);
    if (item == "Chart…") {
      find<QComboBox>("Format")->setCurrentText(QFileInfo(qs(file)).suffix().toUpper());
      click("Save…");
    }
    type("fileNameEdit", (scratch / file).string());
    QTest::keyClick(find<QLineEdit>("fileNameEdit"), Qt::Key_Return);
    waitFor([&] { return std::filesystem::exists(scratch / file); }, file);
    return readFile(scratch / file);
  }

  /// From the menu bar, whatever its accelerator.
  void trigger(const QString& item) const {
    for (QAction* action : window->findChildren<QAction*>()) {
      if (action->text().remove('&') == item) return action->trigger();
    }
    FAIL() << item.toStdString();
  }

  void importTwoSystems() {
    addCorpus(*study, easyCorpus());
    importImperfect(*study, easyCorpus(), "old", 2);
    importImperfect(*study, easyCorpus(), "new", 7);
  }

  void trainFromTheForm(int epochs) {
    click("Train…");
    type("Seeds", "1");
    find<QSpinBox>("epochs")->setValue(epochs);
    find<QSpinBox>("patience")->setValue(epochs);
    click("Train");
  }

  Scratch scratch;
  std::shared_ptr<Study> study = Study::openOrCreate(scratch / "study.tagscope");
  std::unique_ptr<MainWindow> window;
};

}  // namespace tagscope::ui
