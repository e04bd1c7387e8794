#pragma once

// Records of predictions that leave out the text, and name their document by its id or by their own order.

#include <vector>

#include "corpus/io/answers/known_documents.h"
#include "corpus/io/records/records.h"

namespace tagscope {

/// Whether these are answers about texts that they do not repeat, or one mention each of such a text.
bool areTextless(const std::vector<HeldRecord>& sample, const KnownDocuments& corpus);

/// The same with their texts, and one for each document. Throws an InputError if they cannot be paired with those.
std::vector<HeldRecord> withTexts(std::vector<HeldRecord> records, const KnownDocuments& corpus,
                                  const std::string& file, TaggedRows& rows);

}  // namespace tagscope
