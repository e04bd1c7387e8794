#pragma once

// Writes brat's .ann files.

#include <string>

#include "corpus/io/output/marked_document.h"
#include "corpus/offsets.h"

namespace tagscope {

/// With its line end. A mention that runs over a line break gets a fragment for each line, as brat demands.
std::string standoffLine(std::string_view id, const Mention& mention, std::string_view text, const OffsetMap& map);

struct Standoff {
  std::string lines;
  int dropped = 0;  ///< Lines that referred to a mention which is gone.
};

/// The document's own file with the corrections made in it, or else a new one. A mention keeps its id, and so its
/// relations and normalisations, if only its label or only its edges have changed.
Standoff standoffOf(const MarkedDocument& document);

}  // namespace tagscope
