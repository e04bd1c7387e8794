#pragma once

#include <string>

#include "corpus/overlap.h"

namespace tagscope {

/// What a model has learnt from. It goes wherever the model does, so that no study scores the model on it.
struct SeenText {
  static constexpr const char* kFile = "seen-text.json";

  SentenceSet train;
  SentenceSet dev;  ///< Which chose its epoch.

  static SeenText of(const Corpus& corpus) { return {SentenceSet(corpus.train.text), SentenceSet(corpus.dev.text)}; }
  /// Throws an InputError that names `file` if the text is damaged.
  static SeenText parse(std::string_view json, const std::string& file);
  std::string toJson() const;

  /// Throws an InputError if much of the corpus's dev or test split is among it.
  void checkApartFrom(const Corpus& corpus) const;
  /// For any overlap at all. Empty if there is none.
  std::string warningFor(const Corpus& corpus) const;
};

}  // namespace tagscope
