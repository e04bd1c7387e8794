#pragma once

#include <string>

#include "corpus/corpus.h"

namespace tagscope {

/// Well within the longest record that can be read.
inline constexpr int kMostTokensInLine = 50'000;

/// `token tag`, or `token gold predicted` as conlleval reads it if `gold` is given.
std::string toConll(const Text& text, const Tagging* gold, const Tagging& predicted, Task task);
/// One object a sentence, with its tokens, tags, spans and any gates.
std::string toJsonLines(const Text& text, const Prediction& prediction, Task task);
/// One object a document, with its text, id and metadata, and its sentences, tokens and spans in code points.
/// A long one is written in parts, each with the "offset" at which it goes on.
std::string toOffsetLines(const Text& text, const Prediction& prediction, Task task);
/// The same where the first document is itself such a part.
std::string toOffsetLinesFrom(std::int64_t offset, const Text& text, const Prediction& prediction, Task task,
                              int mostTokens = kMostTokensInLine);
/// `token tag`, with the documents' ids in comments.
std::string toConllWithIds(const Text& text, const Tagging& predicted, Task task);
/// `token tag`, with the documents' ids and metadata in comments.
std::string toConllDocuments(const Split& split, Task task);

}  // namespace tagscope
