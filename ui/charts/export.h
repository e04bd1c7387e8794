#pragma once

#include <QImage>
#include <functional>
#include <string>

#include "ui/charts/figure.h"

namespace tagscope::ui {

// Figures are drawn on the application's thread, which Qt Charts requires. All exports are on white.

std::string toSvg(const Figure& figure);
QImage toImage(const Figure& figure, double scale);

/// Draws now, and returns the part that any thread can do: making the bytes of a file with this extension.
/// Throws an InputError if the exhibit has no such form.
std::function<std::string()> prepareExport(const Exhibit& exhibit, const std::filesystem::path& file);

}  // namespace tagscope::ui
