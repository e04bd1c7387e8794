#pragma once

// The runs that answer a question about a lever. For context they are the sentence tagger, the document tagger and its
// shuffled control.

#include "study/compare/levers.h"
#include "study/taggers/training_jobs.h"

namespace tagscope {

struct Question {
  std::string corpus;
  std::string encoder;  ///< Empty for the proposed one.
  bool fromScratch = false;
  std::vector<int> seeds{1, 2, 3};
  Execution execution;
  Lever about = Lever::Context;
  std::vector<std::string> encoders;    ///< To compare. Empty for the proposed ones.
  std::optional<LeverTaggers> taggers;  ///< In place of the usual two.
};

struct PlannedAnswer {
  std::string baseline;
  std::string candidate;
  std::vector<RunPlan> runs;       ///< Those that have not finished, seed by seed, so that a first answer comes early.
  std::vector<std::string> notes;  ///< The encoder, the download and the time, and what cannot be asked.
  double seconds = 0;
  std::vector<std::string> unavailable;  ///< Why an encoder of the list is left out.
};

/// A small, the usual and a large one for the language of the text.
std::array<std::string, 3> proposedEncoders(const Text& text);
inline std::string proposedEncoder(const Text& text) { return proposedEncoders(text)[1]; }

/// Throws an InputError that says what would work, if the encoder cannot be had or the disk is too small for it.
PlannedAnswer planAnswer(const Study& study, const Question& question, int jobs, const Progress& progress = {});

/// Only its runs, without the estimates that may have to ask the hub.
std::vector<RunPlan> runsFor(const Study& study, const Question& question);

/// Adds each encoder's size, and times its tagger on one thread.
void measureEncoders(const Study& study, Levers& levers, const Progress& progress = {});

}  // namespace tagscope
