#pragma once

#include <string>

#include "base/vocabulary.h"
#include "ui/charts/figure.h"

namespace tagscope::ui {

/// The figures of one HTML page. Qt spells out the pen and the font of every shape, so these become shared classes.
class InlineSvgs {
 public:
  std::string add(const Figure& figure);
  /// The CSS for all that have been added.
  std::string style() const;

 private:
  QString withClass(const QString& attributes);

  Vocabulary styles_;
  int count_ = 0;
};

}  // namespace tagscope::ui
