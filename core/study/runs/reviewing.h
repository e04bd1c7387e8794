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
  int accepted = 0;  ///< In all, also among suspects of other systems.
};

/// Without systems, all that have runs there, but for controls and votes.
Review review(const Study& study, const std::string& corpus, std::vector<std::string> systems = {});

/// Stores the decisions, which never change the gold. With a name, it also adds a copy of the corpus that has all
/// accepted corrections. The predictions of its systems are scored there too, and follow their runs from then on.
void decide(Study& study, const std::string& corpus, const Decisions& decisions, const std::string& correctedName = {});

}  // namespace tagscope
