#pragma once

#include "corpus/io/writers.h"
#include "study/runs/editing.h"
#include "study/runs/importing.h"
#include "study/taggers/tagging.h"
#include "study/taggers/training_jobs.h"
#include "tests/support/support.h"

namespace tagscope {

inline Settings tinySettings(OptionValues options = {}) {
  options.insert({{"hidden", "8"},
                  {"word-dim", "8"},
                  {"lr", "0.03"},
                  {"batch-tokens", "60"},
                  {"epochs", "5"},
                  {"beam", "3"},
                  {"dropout", "0"},
                  {"mask-names", "0"},
                  {"mask-words", "0"}});
  return Settings::from(options);
}

inline RunRecord trainTiny(Study& study, const std::string& corpus, const std::string& system,
                           const OptionValues& options = {}, int seed = 1) {
  return trainRun(study, {corpus, system, tinySettings(options), seed});
}

/// Imports the gold test spans, less every `dropEvery`-th, as one more seed.
inline void importImperfect(Study& study, const Corpus& corpus, const std::string& system, int dropEvery) {
  Tagging tagging = corpus.test.gold;
  int number = 0;
  for (Span& span : tagging.spans) {
    if (++number % dropEvery == 0)
      span.label = corpus.task == Task::Pos ? (span.label + 1) % tagging.labels.size() : -1;
  }
  std::erase_if(tagging.spans, [](const Span& span) { return span.label < 0; });
  const Scratch scratch;
  ReadReport report;
  const auto file = scratch.write("predictions", toConll(corpus.test.text, &corpus.test.gold, tagging, corpus.task));
  importPredictions(study, {corpus.name, system, {file}, {}, ImportRequest::IfPresent::Append}, report);
}

inline Prediction tagText(const Study& study, const RunRecord& run, const Text& text) {
  return taggerOf(study, run, {}).tag(text, {});
}

}  // namespace tagscope
