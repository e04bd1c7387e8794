#include "ui/export/inline_svg.h"

#include <QRegularExpression>

#include "ui/charts/export.h"
#include "ui/text.h"

namespace tagscope::ui {

QString InlineSvgs::withClass(const QString& attributes) {
  static const QRegularExpression kAttribute(R"re(([\w:-]+)="([^"]*)")re"),
      kOfStyle("^(fill|stroke|font|vector-effect|transform)"), kFineDigits(R"((\.\d)\d+)");
  QString own, style;
  for (const QRegularExpressionMatch& match : kAttribute.globalMatch(attributes)) {
    const QString name = match.captured(1);
    QString value = match.captured(2);
    if (name == "xml:space") {
      style += "white-space:pre;";
    } else if (name.contains(kOfStyle)) {
      style += name + ":" + value + (name == "font-size" ? "px;" : ";");
    } else if (name != "lengthAdjust") {
      own += " " + name + "=\"" + value.replace(kFineDigits, "\\1") + "\"";
    }
  }
  return style.isEmpty() ? own : qformat(" class=\"s{}\"", styles_.add(style.toStdString())) + own;
}

std::string InlineSvgs::add(const Figure& figure) {
  static const QRegularExpression kShape(R"(\s*(<(?:g|text|path|polyline|rect))\s([^>]*?)(/?>))");
  QString svg = qs(toSvg(figure));
  // Every SVG numbers its clip paths from the start, so in one page they need prefixes.
  const QString prefix = qformat("f{}-", ++count_);
  svg.replace(" id=\"", " id=\"" + prefix).replace("=\"url(#", "=\"url(#" + prefix);
  QString compact;
  qsizetype done = svg.indexOf("<svg");
  for (const QRegularExpressionMatch& match : kShape.globalMatch(svg, done)) {
    compact += svg.sliced(done, match.capturedStart() - done) + match.captured(1) + withClass(match.captured(2)) +
               match.captured(3);
    done = match.capturedEnd();
  }
  return (compact + svg.sliced(done)).toStdString();
}

std::string InlineSvgs::style() const {
  std::string css;
  for (int i = 0; i < styles_.size(); ++i) css += fmt::format(".s{}{{{}}}\n", i, styles_[i]);
  return css;
}

}  // namespace tagscope::ui
