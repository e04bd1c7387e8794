#pragma once

// From the tags that a file spelt to spans.

#include "corpus/io/tagged_rows.h"
#include "corpus/schemes.h"

namespace tagscope {

/// Plain for POS; otherwise the user's choice or the detected one. Refuses tags that the scheme does not have.
Scheme schemeOf(const TaggedRows& rows, const Text& text, const TagColumn& column, const ReadOptions& options);

/// All mentions of a column over the sentences of `text`, mapped and in the wanted layer. It warns of invalid spans.
Prediction spansOf(TaggedRows& rows, const Text& text, std::size_t index, Scheme scheme, const ReadOptions& options);

}  // namespace tagscope
