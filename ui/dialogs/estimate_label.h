#pragma once

#include <QCoreApplication>
#include <QLabel>

#include "base/cores.h"
#include "study/taggers/estimates.h"
#include "ui/session.h"
#include "ui/text.h"
#include "ui/widgets/controls.h"

namespace tagscope::ui {

/// Says how many runs a form would start and how long they would take. It asks a worker, since an encoder's size may
/// have to come from the hub.
class EstimateLabel : public QLabel {
  Q_DECLARE_TR_FUNCTIONS(Tagscope)

 public:
  using Work = std::function<std::string(const Progress&)>;

  explicit EstimateLabel(Session& session) : request_(session) {
    setObjectName("Estimate");
    setProperty("role", "strong");
    setTextFormat(Qt::PlainText);
    setWordWrap(true);
    delay_.setSingleShot(true);
  }

  /// Waits for a pause in the typing. An error goes to `onError`.
  void estimate(const Work& work, const Session::OnError& onError) {
    constexpr int kPauseMilliseconds = 400;
    forget(tr("Working out the time…"));
    connect(&delay_, &QTimer::timeout, this, [=, this] {
      request_.start(
          {}, work, [this](const std::string& text) { setText(qs(text)); },
          [=, this](const QString& message) {
            setText(" ");
            onError(message);
          });
    });
    delay_.start(kPauseMilliseconds);
  }

  void forget(const QString& text = " ") {
    disconnect(&delay_, &QTimer::timeout, this, nullptr);
    request_.cancel();
    setText(text);
  }

  /// "; roughly 4 min on this machine.", with any notes on the runs, or only a full stop if there is nothing to train.
  static std::string timeText(const Contents& contents, const std::vector<RunPlan>& runs, const Progress& progress) {
    if (runs.empty()) return ".";
    const double seconds = estimateSeconds(contents, runs, availableCores(), progress);
    std::string text = fmt::format("; roughly {} on this machine.", roughDuration(seconds));
    for (const std::string& note : notesOn(contents, runs)) text += " " + note;
    return text;
  }

 private:
  LatestRequest request_;
  QTimer delay_;
};

}  // namespace tagscope::ui
