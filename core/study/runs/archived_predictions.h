#pragma once

// How an archive writes spans and gates. The readers throw an InputError for what does not fit the text.

#include <cstdint>

#include "base/json_fwd.h"
#include "corpus/corpus.h"

namespace tagscope {

/// Throws an InputError unless it is a whole number from 0 to `most`.
int numberUpTo(const nlohmann::json& number, std::int64_t most);

/// Most predicted spans are right, so only the others are listed, each by its distance from the one before.
Json differencesFromGold(const Tagging& splitGold, const Tagging& predicted);
Tagging taggingFrom(const nlohmann::json& differences, const Text& text, const Tagging& splitGold);

/// Rounded.
Json gatesToJson(const Gates& gates);
Gates gatesFrom(const nlohmann::json& json, const Text& text);

}  // namespace tagscope
