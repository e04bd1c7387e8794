#pragma once

#include "analysis/suspects.h"
#include "study/runs/study.h"

namespace tagscope {

/// The suspect labels of a corpus's test split.
struct Review {
  std::shared_ptr<const Corpus> corpus;
  std::vector<std::string> systems;
  int runs = 0;
  std::vector<Suspect> suspects;
  std::shared_ptr<const Corpus> corrected;  ///< `corpus` has the original gold, and this has all edits.
  int edits = 0;

  struct Scores {
    std::string system;
    double original = 0;
    double corrected = 0;
  };
  std::vector<Scores> scores;  ///< Means over seeds.
};

/// Without systems, all that have runs there, but for controls, votes and earlier generations.
Review review(const Study& study, const std::string& corpus, std::vector<std::string> systems = {});

/// Accepting edits the gold, and any other decision takes that edit back. Edits by hand stay as they are. `systems` are
/// those of the review. With a name, it also adds a copy of the corpus with its corrected gold. The predictions of its
/// systems are scored there too, and follow their runs from then on.
void decide(Study& study, const std::string& corpus, const Decisions& decisions, const std::string& correctedName = {},
            const std::vector<std::string>& systems = {});

}  // namespace tagscope
