#pragma once

// What runs were made from, and whether that still holds.

#include <string>
#include <vector>

#include "study/runs/contents.h"

namespace tagscope {

/// Of the files that the settings name, as far as they are at hand, and without loading a model: "vectors",
/// "language-model" and "encoder-files". A study that has moved away from its files cannot tell that they have changed.
Fingerprints filesAtHand(const Settings& settings);

/// What differs between two sets of inputs, in words such as "training gold". Only those that both have count.
std::vector<std::string> differingInputs(const Fingerprints& one, const Fingerprints& other);

/// The one place that decides whether a run is current: whether its training gold, dev gold, vectors and encoder are
/// what they would be today. It sets each run's `outdated`.
void markOutdatedRuns(Contents& contents);

/// The names of all but the earlier generations.
std::vector<std::string> latestSystems(const Contents& contents);
/// A sentence that names those of the systems or sweeps whose runs on the corpus are not current. Empty if all are.
std::string outdatedNote(const Contents& contents, const std::string& corpus, const std::vector<std::string>& names);
/// The run's own note, after a word on what has changed if it is not current.
std::string noteOn(const RunRecord& run);
/// Which gold figures on the corpus are against. Empty if it has never been edited.
std::string goldNote(const CorpusRecord& corpus);
/// That, and what limits a flat tagger there.
std::vector<std::string> goldNotes(const CorpusRecord& corpus);
/// The latter only if one of these systems or sweeps may be flat.
std::vector<std::string> goldNotes(const Contents& contents, const std::string& corpus,
                                   const std::vector<std::string>& names);

inline bool hasCurrentFinalModel(const CorpusRecord& corpus, const RunRecord& run) {
  return run.finalInputs == corpus.allInputs();
}

/// The runs that a page or an export shows. Either list may be empty, for all.
struct ShownRuns {
  std::vector<std::string> corpora;
  std::vector<std::string> systems;  ///< Or sweeps.
};

/// All that a reader must know of where their figures come from: which gold, and which runs are not current.
std::vector<std::string> provenanceNotes(const Contents& contents, const ShownRuns& shown);

}  // namespace tagscope
