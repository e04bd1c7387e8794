#pragma once

#include "corpus/corpus.h"
#include "corpus/label_map.h"

namespace tagscope {

/// What would mislead a user about scores on this corpus: labels that train lacks, and test sentences that it has.
std::vector<std::string> checkCorpus(const Corpus& corpus);
/// A warning for each group of labels that differ only in case or Unicode form, and for each label that the map
/// missed by as little.
std::vector<std::string> lookAlikeLabels(const std::vector<std::string>& labels, const LabelMap& map);

}  // namespace tagscope
