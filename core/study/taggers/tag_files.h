#pragma once

// A tagger at work on new text.

#include <iosfwd>

#include "corpus/io/corpus_reader.h"
#include "corpus/io/output/tagged_output.h"
#include "study/taggers/tagging.h"

namespace tagscope {

struct TagRequest {
  std::vector<std::filesystem::path> paths;
  ReadOptions options;
  OutputChoice output;
  double leastProbability = 0;
  int leastSure = 0;  ///< If not 0, only so many documents are kept: those with the least likely mentions.

  /// Throws an InputError if the output has no known format, or would replace an input.
  void check() const;
  /// Whether each line of the standard input can be answered as it comes.
  bool isDialogue() const;
};

/// The last of its notes says how much was tagged.
ReadReport tagFiles(const TextTagger& tagger, TagRequest request, std::ostream& out, const Progress& progress = {});

/// Answers each line of JSON before it reads the next. A bad line gets its error for an answer.
ReadReport answerLines(const TextTagger& tagger, TagRequest request, std::istream& in, std::ostream& out);

}  // namespace tagscope
