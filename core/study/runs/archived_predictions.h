#pragma once

// How an archive writes spans, gates and explanations. The readers throw an InputError for what does not fit the text.

#include <cstdint>

#include "analysis/explanation.h"
#include "base/json_fwd.h"
#include "corpus/corpus.h"

namespace tagscope {

/// Throws an InputError unless it is a whole number from 0 to `most`.
int numberUpTo(const nlohmann::json& number, std::int64_t most);

/// Most predicted spans are right, so only the others are listed, each by its distance from the one before.
Json differencesFromGold(const Tagging& splitGold, const Tagging& predicted);
Tagging taggingFrom(const nlohmann::json& differences, const Text& text, const Tagging& splitGold);

/// The same with rounded probabilities, if it has any. The gates are left out.
Json predictionToJson(const Tagging& splitGold, Prediction prediction);
Prediction predictionFrom(const nlohmann::json& json, const Text& text, const Tagging& splitGold);

/// Rounded.
Json explanationToJson(const Explanation& explanation);
Explanation explanationFrom(const nlohmann::json& json, const Text& text);

/// Rounded.
Json gatesToJson(const Gates& gates);
Gates gatesFrom(const nlohmann::json& json, const Text& text);

}  // namespace tagscope
