#pragma once

#include <QCoreApplication>
#include <QRegularExpression>
#include <QString>
#include <QStringList>
#include <algorithm>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/errors.h"
#include "base/strings.h"

namespace tagscope::ui {

inline QString qs(std::string_view text) { return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size())); }

inline QStringList qsList(const std::vector<std::string>& strings) {
  QStringList list;
  for (const std::string& text : strings) list << qs(text);
  return list;
}

/// All of the window's text has this one context. Widgets declare it too, since QObject's own `tr` would hide this.
inline QString tr(const char* text) { return QCoreApplication::translate("Tagscope", text); }

/// Translates the pattern. Unlike QString::arg, this never looks for markers inside its arguments, which may be users'
/// text.
template <class... Arguments>
QString qformat(fmt::format_string<const Arguments&...> pattern, const Arguments&... arguments) {
  const std::string source(pattern.get().data(), pattern.get().size());
  return qs(fmt::format(fmt::runtime(tr(source.c_str()).toStdString()), arguments...));
}

inline std::filesystem::path pathOf(const QString& text) { return text.toStdString(); }

/// A setting's name, as the forms label it.
inline QString settingLabel(const std::string& setting) {
  static const std::map<std::string, std::string> labels{
      {"labels", "Numbered tags"},           {"name", "System name"},     {"append", "If it has runs here"},
      {"replace", "If it has runs here"},    {"map", "Label map"},        {"k", "Window size k"},
      {"token-column", "Token field"},       {"tag-column", "Tag field"}, {"layout", "More about reading"},
      {"skip-flawed", "Skip flawed records"}};
  return qs(labels.contains(setting) ? labels.at(setting) : capitalised(setting)).replace('-', ' ');
}

/// An error's message, with each setting named as the forms label it.
inline QString errorText(const std::exception& error) {
  return qs(messageOf(error, [](const Remedy& remedy) {
    const std::string label = settingLabel(remedy.setting).toStdString();

    return fmt::format("“{}”{}{}", label, remedy.value.empty() ? "" : " set to ", remedy.value);
  }));
}

/// With a true minus sign.
inline QString typeset(const std::string& numbers) { return qs(numbers).replace('-', u'−'); }
inline QString gainLabel(double value, int decimals = 1) { return typeset(signedDecimal(value, decimals)); }

/// Gives each gain and its interval true minus signs, and keeps it on one line. Hyphens in names stay.
inline QString typesetGains(QString prose) {
  static const QRegularExpression gain(R"((?<![^\s(])[-+]?\d+\.\d+ \[[-+]?\d+\.\d+, [-+]?\d+\.\d+\])");
  for (const QRegularExpressionMatch& match : gain.globalMatch(prose))
    prose.replace(match.capturedStart(), match.capturedLength(),
                  typeset(match.captured().toStdString()).replace(' ', QChar::Nbsp));
  return prose;
}

/// Tooltips guess whether they are HTML, so plain text has to be escaped. The first line is bold.
inline QString tooltipHtml(const QString& plain) {
  QStringList lines = typesetGains(plain).toHtmlEscaped().split('\n');
  if (lines.size() > 1) lines[0] = "<b>" + lines[0] + "</b>";
  return (lines.size() > 1 ? "<p style='white-space:pre'>" : "<p>") + lines.join("<br>") + "</p>";
}

}  // namespace tagscope::ui
