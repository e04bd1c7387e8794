#pragma once

#include <memory>

#include "context/tagger.h"
#include "corpus/label_map.h"

namespace tagscope {

/// Another tagger, with its labels renamed.
class MappedTagger : public Tagger {
 public:
  MappedTagger(std::shared_ptr<const Tagger> inner, LabelMap map, Task task)
      : inner_(std::move(inner)), map_(std::move(map)), task_(task) {}

  Prediction tagWindows(const Text& text, const Windows& windows, const Progress& progress) const override {
    Prediction prediction = inner_->tagWindows(text, windows, progress);
    map_.apply(prediction, task_);
    return prediction;
  }

  std::vector<Reading> readIn(const Text& text, const Windows& windows, const SpanQuery& span,
                              const Progress& progress) const override {
    std::vector<Reading> readings = inner_->readIn(text, windows, {span.tokens, map_.sourcesOf(span.labels)}, progress);
    for (Reading& reading : readings) reading.tagging = map_.applied(std::move(reading.tagging), task_);
    return readings;
  }

  void finish() const override { inner_->finish(); }

 private:
  std::shared_ptr<const Tagger> inner_;
  LabelMap map_;
  Task task_;
};

}  // namespace tagscope
