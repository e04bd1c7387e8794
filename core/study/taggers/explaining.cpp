#include "study/taggers/explaining.h"

#include <algorithm>

#include "base/stopwatch.h"
#include "base/strings.h"
#include "store/store.h"

namespace tagscope {

Range tokensAt(const Text& text, const SpanPlace& place) {
  if (place.sentence < 1 || place.sentence > text.sentenceCount())
    throw InputError(
        fmt::format("there is no sentence {}; the test split has 1 to {}", place.sentence, text.sentenceCount()));
  const Range tokens = text.tokensOf(place.sentence - 1);
  if (place.start < 0 || place.end <= place.start || place.end > tokens.size()) {
    throw InputError(
        fmt::format("the span {} to {} is not within sentence {}, {}; it has {}, so start is 0 to {} and end is above "
                    "start and at most {}",
                    place.start, place.end, place.sentence, inQuotes(text.joined(tokens)),
                    counted(tokens.size(), "token"), tokens.size() - 1, tokens.size()));
  }
  return {tokens.begin + place.start, tokens.begin + place.end};
}

std::shared_ptr<const Explainer::Loaded> Explainer::load(const RunRecord& run, int token, const Progress& progress) {
  const auto corpus = corpora_.get(run, [&] { return study_->corpus(study_->contents().corpus(run.corpus)); });
  TaggerUse use = use_;
  if (run.hasModel) use.fold = corpus->test.text.foldOf(corpus->test.text.sentenceOf(token));
  const auto load = [&] {
    auto loaded = std::make_shared<Loaded>(corpus, taggerOf(*study_, run, use, progress));
    loaded->windows = windowsOf(loaded->corpus->test.text, loaded->tagger.windows);
    return loaded;
  };
  return recent_.get(run, load, use.fold);
}

Explanation Explainer::explain(const RunRecord& run, const SpanPlace& place, const Progress& progress) {
  const CorpusRecord record = study_->contents().corpus(run.corpus);
  const std::shared_ptr<const Corpus> corpus = study_->corpus(record);
  const Range tokens = tokensAt(corpus->test.text, place);
  if (record.task == Task::Pos && tokens.size() > 1)
    throw InputError("a part of speech is one token, so end must be start + 1");
  if (record.task == Task::Cws || std::ranges::count(record.labels, place.label) > 0)
    return explain(run, tokens, record.task == Task::Cws ? "" : place.label, progress);
  const Tagging own = study_->prediction(run, SplitName::Test).tagging;
  if (own.labels.contains(place.label)) return explain(run, tokens, place.label, progress);
  if (!place.label.empty()) throw InputError(unknownName("label", place.label, record.labels));
  for (const Tagging* tagging : {&corpus->test.gold, &own}) {
    if (const auto there = spansAt(tagging->spans, tokens); !there.empty())
      return explain(run, tokens, tagging->labels[there.front().label], progress);
  }
  throw InputError(fmt::format("{} is a span neither in the gold nor for {}",
                               inQuotes(corpus->test.text.joined(tokens)), inQuotes(run.system)),
                   {{"say which of " + listed(record.labels) + " to explain with", "label"}});
}

Explanation Explainer::explain(const RunRecord& run, Range tokens, const std::string& label, const Progress& progress) {
  const std::shared_ptr<const Loaded> loaded = load(run, tokens.begin, progress);
  const Text& text = loaded->corpus->test.text;
  return explainSpan(*loaded->tagger.tagger, text, windowTargeting(loaded->windows, text.sentenceOf(tokens.begin)),
                     tokens, label, progress);
}

Reading Explainer::readWithout(const RunRecord& run, const Explanation& span, const std::vector<int>& off,
                               const Progress& progress) {
  const std::shared_ptr<const Loaded> loaded = load(run, span.tokens.begin, progress);
  const Text& text = loaded->corpus->test.text;
  const Window window = withoutSentences(text, windowTargeting(loaded->windows, span.sentence), span.sentence, off);
  return loaded->tagger.tagger->readIn(text, {window}, {span.tokens, {span.label}}, progress).front();
}

ExplainedGain Explainer::explainGain(const CompareRequest& request, std::optional<int> sample,
                                     const Progress& progress) {
  GainToExplain work(*study_, request);
  if (sample && *sample < std::ssize(work.examples)) work.examples.resize(*sample);
  std::vector<std::optional<Explanation>> results = work.stored(*study_);
  std::vector<std::size_t> missing, unsaved;
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (!results[i]) missing.push_back(i);
  }
  std::ranges::stable_sort(missing, {}, [&](std::size_t i) {
    const Text& text = work.gain.pairing->profile->text();
    return std::pair(work.examples[i].candidateSeed, text.foldOf(text.sentenceOf(work.examples[i].span.begin)));
  });  // Each tagger is loaded once.
  Stopwatch sinceSaved;
  for (std::size_t done = 0; done < missing.size(); ++done) {
    progress.report(static_cast<double>(done) / static_cast<double>(missing.size()),
                    fmt::format("explaining span {} of {}", done + 1, missing.size()));
    const Example& example = work.examples[missing[done]];
    results[missing[done]] =
        explain(work.runOf(example), example.span.tokens(), work.labelOf(example), {progress.stop});
    unsaved.push_back(missing[done]);
    // Every few seconds, so that a job that is stopped goes on from there.
    if (study_->isReadOnly() || (done + 1 < missing.size() && sinceSaved.seconds() < 3)) continue;
    study_->write([&](Store& store) {
      for (const std::size_t i : unsaved) store.putExplanation(work.runOf(work.examples[i]).id, results[i].value());
    });
    unsaved.clear();
    sinceSaved.lap();
  }
  for (std::size_t i = 0; i < results.size(); ++i) work.add(work.examples[i], std::move(results[i]).value());
  return std::move(work.gain);
}

void Explainer::addProbabilities(const RunRecord& run, const Progress& progress) {
  const std::shared_ptr<const Loaded> loaded = load(run, 0, progress);
  std::map<SplitName, Prediction> results;
  for (const SplitName name : {SplitName::Test, SplitName::Dev}) {
    if (name == SplitName::Dev && (!run.hasDev || loaded->corpus->hasFolds())) continue;
    const Text& text = loaded->corpus->split(name).text;
    const Windows windows = windowsOf(text, loaded->tagger.windows);
    Prediction& kept = results[name] = study_->prediction(run, name);
    Prediction fresh = loaded->tagger.tagger->tagWindows(text, windows, progress);
    if (fresh.probabilities.size() != fresh.tagging.spans.size())
      throw InputError(inQuotes(run.system) + " gives no probabilities");
    fresh.renumber(kept.tagging.labels);
    const Spans& spans = fresh.tagging.spans;
    kept.probabilities.clear();
    for (const Span& span : kept.tagging.spans) {
      // Another processor may round a close call the other way.
      kept.probabilities.push_back(
          containsSpan(spans, span)
              ? fresh.probabilities[std::ranges::lower_bound(spans, span) - spans.begin()]
              : static_cast<float>(loaded->tagger.tagger
                                       ->readIn(text, {windowTargeting(windows, text.sentenceOf(span.begin))},
                                                {span.tokens(), {kept.tagging.labels[span.label]}}, {progress.stop})
                                       .front()
                                       .probability));
    }
  }
  study_->write([&](Store& store) {
    for (const auto& [name, prediction] : results) store.setProbabilities(run.id, name, prediction);
  });
}

}  // namespace tagscope
