#pragma once

#include <QSizeF>
#include <string>

#include "ui/charts/figure.h"

namespace tagscope::ui {

/// How an exported figure is to be printed.
struct PageSetup {
  double centimetres = 0;  ///< Zero leaves the width to the figure.
  double leastPoints = 7;  ///< Of its text.
  double mostHeight = 24;  ///< In centimetres.
  bool bare = false;       ///< Without the title and the notes.

  /// From "column", "full", "slide", or a length such as "12cm". Throws an InputError for anything else.
  static PageSetup parse(const std::string& width);
};

/// A figure as it is laid out for a page.
struct PageLayout {
  PageLayout(Figure laidOut, const PageSetup& setup);

  /// With the margins, in the figure's own units.
  QSizeF size() const { return {width + 2 * margin, height + 2 * margin}; }
  /// Why it cannot be printed so, and what would help. Empty if it can, or if no width was asked for.
  QString problem() const { return problem(figure.dispensable); }
  /// For a user who can leave out only these, which may be none.
  QString problem(const QString& dispensable) const;

  Figure figure;
  PageSetup page;
  double margin = 16;
  double width = 0;
  double height = 0;
  double unitsPerInch = 96;
};

}  // namespace tagscope::ui
