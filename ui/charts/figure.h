#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "report/table.h"
#include "ui/charts/canvas.h"

namespace tagscope::ui {

/// A chart as a value: it holds its data, can be made on any thread, and draws itself at any width.
struct Figure {
  /// Draws from `top` down, and returns the y below it.
  using Body = std::function<double(Canvas& canvas, double top, double width)>;

  QString title;
  QString caption;
  Body body;
  double exportWidth = 900;
  double leastWidth = 420;
  /// What to leave out if it does not fit a page, as the command `export` does it.
  QString dispensable = "corpora (--corpus) or systems (--systems)";

  QString whyEmpty;  ///< If it only says why there is nothing to draw. Such a figure is not exported.

  /// The title and the notes, for a figure that is printed without them.
  QString fullCaption() const { return (title.isEmpty() ? caption : title + ". " + caption).trimmed(); }
  /// Returns the height.
  double draw(Canvas& canvas, double width, bool withTitle = true) const;
};

/// A figure that only says why there is nothing to draw.
Figure explanation(const QString& title, const QString& why);

enum class PartKind : std::uint8_t { Corpora, Systems, Attributes };
using Parts = std::map<PartKind, QStringList>;

/// A chart with the table of its figures. Either may be missing.
struct Exhibit {
  std::string name;  ///< For a file name.
  Figure figure;
  Table table;

  /// What the user may leave out of the chart, and the chart without some of that.
  Parts parts;
  std::function<Exhibit(const Parts& leftOut)> narrowed;

  /// Makes its chart and its table say where their figures come from.
  void addProvenance(const std::vector<std::string>& notes);
  bool hasFigure() const { return figure.body != nullptr; }
  bool hasTable() const { return !table.header.empty(); }
};

}  // namespace tagscope::ui
