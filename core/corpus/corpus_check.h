#pragma once

#include "corpus/corpus.h"

namespace tagscope {

/// What would mislead a user about scores on this corpus: labels that train lacks, and test sentences that it has.
std::vector<std::string> checkCorpus(const Corpus& corpus);
/// A warning for each group of labels that differ only in case or Unicode form.
std::vector<std::string> lookAlikeLabels(const std::vector<std::string>& labels);

}  // namespace tagscope
