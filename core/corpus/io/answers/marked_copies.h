#pragma once

#include "corpus/io/annotated.h"
#include "corpus/io/answers/known_documents.h"

namespace tagscope {

/// For texts that a language model has copied in order to put tags in: gives them the corpus's wording, and moves their
/// mentions with it. Those that have little in common with the corpus stay as they are, and are refused later.
void restoreWording(std::vector<AnnotatedDocument>& copies, const KnownDocuments& corpus, TaggedRows& rows);

}  // namespace tagscope
