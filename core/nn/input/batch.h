#pragma once

#include <span>
#include <vector>

#include "context/window.h"
#include "nn/compute/ops/sequences.h"
#include "nn/input/lexicon.h"

namespace tagscope {

/// Numbers the distinct values of a list, so that each is worked on once a batch.
struct Distinct {
  Distinct() = default;
  explicit Distinct(const std::vector<int>& all);

  std::vector<int> values;
  std::vector<int> indexOf;  ///< For each item of the list.
};

/// The rows of a batch that are tagged, laid end to end as a decoder gets them.
struct Targets {
  int size() const { return static_cast<int>(rows.size()); }
  void addSentence(int firstRow, Range sentence);

  std::vector<int> rows;    ///< In the batch.
  std::vector<int> tokens;  ///< In the text.
  Sequences windows;
  Sequences sentences;
};

/// Windows laid end to end, one row a token.
struct Batch {
  Batch(const EncodedText& encoded, std::span<const Window> group);
  Batch(EncodedText&& encoded, std::span<const Window> group) = delete;

  int size() const { return static_cast<int>(tokens.size()); }

  const EncodedText& source;
  std::vector<int> tokens;  ///< Where each row is in the text.
  Sequences windows;
  Sequences sentences;
  Targets targets;

  Distinct types;
  std::vector<int> foldedTypes;  ///< By row.
  std::vector<int> stems;        ///< By row.
};

}  // namespace tagscope
