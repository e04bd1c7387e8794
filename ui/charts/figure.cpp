#include "ui/charts/figure.h"

namespace tagscope::ui {

double Figure::draw(Canvas& canvas, double width, bool withTitle) const {
  double y = 0;
  if (withTitle && !title.isEmpty()) y = canvas.paragraph({0, y}, width, title, {15, {}, true}) + 10;
  y = body(canvas, y, width);
  return caption.isEmpty() ? y : canvas.paragraph({0, y + 6}, std::min(width, 1000.0), caption, canvas.muted());
}

Figure explanation(const QString& title, const QString& why) {
  const auto body = [why](Canvas& canvas, double top, double width) {
    return canvas.paragraph({0, top}, std::min(width, 720.0), why, canvas.muted(13));
  };
  return {.title = title, .body = body, .exportWidth = 640, .whyEmpty = why};
}

void Exhibit::addProvenance(const std::vector<std::string>& notes) {
  figure.caption = QString::fromStdString(withSentences(figure.caption.toStdString(), notes));
  table.addProvenance(notes);
  if (!narrowed) return;
  narrowed = [notes, plain = narrowed](const Parts& leftOut) {
    Exhibit exhibit = plain(leftOut);
    exhibit.addProvenance(notes);
    return exhibit;
  };
}

}  // namespace tagscope::ui
