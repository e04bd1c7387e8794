#pragma once

#include <span>

#include "analysis/comparison.h"

namespace tagscope {

/// Gives every cell its q, and each task its means. Then it drops the panels that the options do not show.
///
/// The overall gains of a task and their mean are one family. Its buckets are a second and their means a third. Those
/// are tested only if the first has a star, so with no true difference the chance of any star or mark is that of the
/// first family alone.
void judge(Comparison& comparison, const CompareOptions& options);

/// Leaves only the stars and marks that `without` has too: the same comparison, against the gold without the systems'
/// own suggestions. Both have been judged.
void requireBoth(Comparison& comparison, const Comparison& without);

/// A cell of one corpus.
struct Part {
  const CorpusComparison* row = nullptr;
  const Cell* cell = nullptr;
};
/// With its interval and p. Corpora that share test text count as one.
Cell meanOf(std::span<const Part> parts);
/// The same for one bucket, with its contrast if all parts have one. It has a range only if they share it.
Cell meanOfBucket(const std::vector<Part>& parts);

/// Numbers the corpora, so that those which share test text have the same number.
std::vector<int> textGroupsOf(std::span<const Profile* const> profiles);

}  // namespace tagscope
