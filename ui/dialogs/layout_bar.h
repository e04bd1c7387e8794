#pragma once

#include <QComboBox>
#include <QCoreApplication>
#include <QLabel>
#include <functional>
#include <vector>

#include "corpus/io/layout/keys.h"

namespace tagscope::ui {

/// A drop-down for each choice that a file's layout has. What the user picks is kept, and the rest is detected anew.
class LayoutBar : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(Tagscope)

 public:
  /// Of the main keys, or of the others. It writes the user's choices into `given`, which must outlive it.
  LayoutBar(bool isMain, Layout& given, std::function<void()> onEdit);

  /// Where the file could not be read, it also offers the fields that nothing was found for.
  void showLayout(const Layout& layout, bool hasFault);

 private:
  struct Field {
    const LayoutKey* key = nullptr;
    QLabel* label = nullptr;
    QComboBox* combo = nullptr;
  };

  void take(const Field& field);

  Layout& given_;
  std::function<void()> onEdit_;
  std::vector<Field> fields_;
};

}  // namespace tagscope::ui
