#pragma once

#include "corpus/io/format.h"

namespace tagscope {

/// For what a transformer wrote: makes words of the pieces that "##", "▁" or "Ġ" mark, each with the tags of its
/// first, and leaves out symbols such as [CLS] and rows whose tag is -100. Other files stay as they are.
void joinWordPieces(TaggedRows& rows, const ReadRequest& request);

}  // namespace tagscope
