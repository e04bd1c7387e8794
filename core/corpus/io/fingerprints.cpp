#include "corpus/io/fingerprints.h"

#include <set>

#include "base/strings.h"
#include "corpus/folds.h"
#include "corpus/io/writers.h"

namespace tagscope {

namespace {

void addTagging(Sha256& digest, const Text& text, const Tagging& gold, Task task) {
  digest.add(toConll(text, nullptr, gold, task));
  for (int document = 0; document < text.documentCount(); ++document)
    digest.add(fmt::format(" {}", text.sentencesOf(document).end));
  for (const Span& span : gold.spans) {
    if (!span.fitsTokens())
      digest.add(fmt::format(" {} {} {} {}", span.begin, span.lead, span.trail, span.fragments.text()));
  }
  const int folds = text.foldCount();
  if (folds == 0) return;
  digest.add(fmt::format(" in {} folds", folds));
  std::set<int> present;
  for (const auto& [document, about] : text.documents()) present.insert(about.fold);
  if (std::ssize(present) < folds) return;  // It is a part of what was dealt.
  for (const auto& [document, about] : text.documents()) {
    if (about.fold != document % folds + 1) digest.add(fmt::format(" {} in {}", document, about.fold));
  }
}

std::string fingerprintOfTagging(const Text& text, const Tagging& gold, Task task) {
  Sha256 digest;
  addTagging(digest, text, gold, task);
  return digest.finish();
}

}  // namespace

std::string fingerprintOf(const Split& split, Task task) { return fingerprintOfTagging(split.text, split.gold, task); }

std::string fingerprintOf(const Corpus& corpus) {
  Sha256 digest;
  digest.add(corpus.name).add(describe(corpus.task).name);
  for (const SplitName name : kSplitNames)
    addTagging(digest.add(nameOf(name)), corpus.split(name).text, corpus.split(name).gold, corpus.task);
  return digest.finish();
}

Fingerprints fingerprintsOf(const Corpus& corpus) {
  Fingerprints all;
  for (const SplitName name : kSplitNames) {
    if (!corpus.split(name).empty()) all[nameOf(name)] = fingerprintOf(corpus.split(name), corpus.task);
  }
  return all;
}

Fingerprints trainingInputsOf(const Corpus& corpus) {
  Fingerprints inputs{{"train", fingerprintOf(corpus.train, corpus.task)},
                      {"train-text", fingerprintOfTagging(corpus.train.text, {}, Task::Ner)},
                      {"dev", fingerprintOf(corpus.scored(SplitName::Dev), corpus.task)}};
  if (!corpus.hasFolds()) return inputs;
  inputs["train"] = Sha256().add(inputs["train"]).add(inputs["dev"]).finish();
  inputs["train-text"] =
      Sha256().add(inputs["train-text"]).add(fingerprintOfTagging(corpus.test.text, {}, Task::Ner)).finish();
  return inputs;
}

void upgradeInputs(Fingerprints& run, const Corpus& corpus) {
  if (!corpus.hasFolds() || !run.contains("train") || !run.contains("dev")) return;
  const Fingerprints first = fingerprintsOf(corpusOfFold(corpus, 1));
  if (run["train"] != first.at("train") || run["dev"] != first.at("dev")) return;
  for (const auto& [input, fingerprint] : trainingInputsOf(corpus)) run[input] = fingerprint;
}

}  // namespace tagscope
