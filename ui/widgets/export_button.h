#pragma once

#include <QPushButton>
#include <functional>

#include "ui/charts/figure.h"
#include "ui/session.h"

namespace tagscope::ui {

/// A menu of all forms in which the page's current exhibit can be saved or copied.
class ExportButton : public QPushButton {
 public:
  ExportButton(Session& session, std::function<Exhibit()> current);

 private:
  void save(const QString& extension, const QString& kind);

  Session& session_;
  std::function<Exhibit()> current_;
};

/// Makes the bytes and writes them on a worker, and then says so.
void saveInBackground(Session& session, const QString& file, const std::function<std::string()>& makeBytes);

}  // namespace tagscope::ui
