#pragma once

// "Does context help here?": the sentence tagger, the document tagger and its shuffled control.

#include "study/taggers/training_jobs.h"

namespace tagscope {

struct Question {
  std::string corpus;
  std::string encoder;  ///< Empty for the proposed one.
  bool fromScratch = false;
  std::vector<int> seeds{1, 2, 3};
  Execution execution;
};

struct PlannedAnswer {
  std::string baseline;
  std::string candidate;
  std::vector<RunPlan> runs;       ///< Those that have not finished, seed by seed, so that a first answer comes early.
  std::vector<std::string> notes;  ///< The encoder, the download and the time, and what cannot be asked.
};

/// By the language of the text.
std::string proposedEncoder(const Text& text);

/// Throws an InputError that says what would work, if the encoder cannot be had or the disk is too small for it.
PlannedAnswer planAnswer(const Study& study, const Question& question, int jobs, const Progress& progress = {});

}  // namespace tagscope
