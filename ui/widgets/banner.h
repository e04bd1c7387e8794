#pragma once

#include <QLabel>
#include <QTimer>
#include <QWidget>

#include "ui/session.h"

namespace tagscope::ui {

/// The session's messages, in a strip that does not interrupt. Errors and warnings stay until they are dismissed.
class Banner : public QWidget {
 public:
  explicit Banner(Session& session);

 private:
  void showMessage(const QString& message, bool isError);

  QLabel* text_;
  QTimer expiry_;
};

}  // namespace tagscope::ui
