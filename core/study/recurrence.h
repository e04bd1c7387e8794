#pragma once

#include "analysis/recurrence.h"
#include "study/study.h"

namespace tagscope {

struct SystemHeadroom {
  std::string corpus;
  std::string system;
  Task task = Task::Ner;
  int seeds = 0;
  bool hasDocuments = true;  ///< Or else the test split is one document.
  Headroom headroom;
  int systemNumber = 0;
};

/// On the test split. Throws an InputError if the system has no finished run there.
SystemHeadroom headroom(const Study& study, const std::string& corpus, const std::string& system);

/// Adds the system `name`: the source's spans after a vote in each document. It follows the source's runs on the corpus
/// from then on. Returns its runs there.
std::vector<RunRecord> addVote(Study& study, const std::string& corpus, const std::string& source,
                               const std::string& name);

}  // namespace tagscope
