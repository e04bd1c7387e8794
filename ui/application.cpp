#include "ui/application.h"

#include <QApplication>
#include <array>
#include <iostream>

#include "ui/main_window.h"

namespace tagscope::ui {
namespace {

/// Qt must not see the real arguments, and keeps a reference to these.
std::unique_ptr<QApplication> makeApplication() {
  static std::string name = "tagscope";
  static std::array<char*, 2> arguments{name.data(), nullptr};
  static int count = 1;
  auto application = std::make_unique<QApplication>(count, arguments.data());
  setUpApplication();
  return application;
}

/// Qt would abort with a core dump when it cannot reach the display.
void explainFatalErrors(QtMsgType type, const QMessageLogContext&, const QString& message) {
  if (message.startsWith("Detected locale")) return;  // Qt has already switched to UTF-8 by itself.
  if (type != QtFatalMsg) {
    std::cerr << message.toStdString() << '\n';
    return;
  }
  std::cerr << "tagscope: " << message.section('\n', 0, 0).toStdString()
            << "\ntagscope: if there is no display, try: tagscope demo\n";
  std::_Exit(1);
}

}  // namespace

bool hasDisplay() {
  const QString platform = qEnvironmentVariable("QT_QPA_PLATFORM");
  if (platform == "offscreen" || platform == "minimal") return false;
#ifdef Q_OS_LINUX
  return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY");
#else
  return true;
#endif
}

void setUpApplication() {
  QApplication::setOrganizationName("Tagscope");
  QApplication::setApplicationName("Tagscope");
  QApplication::setApplicationVersion(TAGSCOPE_VERSION);
  QApplication::setDesktopFileName("tagscope");
  QApplication::setStyle("Fusion");
  QApplication::setFont(uiFont(13));
  QApplication::setWindowIcon(lineIcon("tagscope", {}));
}

int runWindow(const std::filesystem::path& study) {
  qInstallMessageHandler(explainFatalErrors);
  const std::unique_ptr<QApplication> application = makeApplication();
  MainWindow window;
  window.show();
  if (!study.empty()) window.session().open(study);
  return QApplication::exec();
}

std::vector<std::string> exportWithoutDisplay(const std::shared_ptr<Study>& study, const std::string& name,
                                              const ExportRequest& request, const std::filesystem::path& file) {
  if (!QApplication::instance()) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qInstallMessageHandler(explainFatalErrors);
    // It is kept for further exports, and never destroyed: at exit, Qt's own statics may be gone first.
    [[maybe_unused]] static const QApplication* const application = makeApplication().release();
  }
  return exportByName(study, name, request, file);
}

}  // namespace tagscope::ui
