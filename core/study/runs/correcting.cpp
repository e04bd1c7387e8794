#include "study/runs/correcting.h"

#include <algorithm>

#include "base/strings.h"
#include "store/store.h"

namespace tagscope {
namespace {

void checkLabel(Correction& correction, const CorpusRecord& corpus, bool allowsNew) {
  std::string& label = correction.label;
  if (corpus.task == Task::Cws) {
    if (!label.empty() && label != "word")
      throw InputError(fmt::format("found {}, but every character is in a word, and words have no labels; write =word",
                                   inQuotes(label)));
    return label.clear();
  }
  if (std::ranges::count(corpus.labels, label) > 0 || (label == "O" && corpus.task != Task::Pos)) return;
  if (label == "O") throw InputError("every token has a part of speech, so it can only get another");
  if (!allowsNew) throw InputError(unknownName("label", label, corpus.labels), {{"to add it, use", "new-label"}});
  checkName("label", label);
}

}  // namespace

GoldLog::GoldLog(Store& store, const Corpus& text)
    : store_(store), record_(Contents::of(store.records()).corpus(text.name)), corpus_(std::make_shared<Corpus>(text)) {
  for (const SplitName split : kSplitNames)
    corpus_->split(split).gold = store.loadGold(record_.id, split, Store::kLatest);
}

Tagging GoldLog::original(SplitName split) const { return store_.loadGold(record_.id, split, 0); }

void GoldLog::correct(SplitName split, std::vector<Correction> corrections, bool allowsNewLabels) {
  const Text& text = corpus_->split(split).text;
  for (Correction& correction : corrections) {
    if (correction.begin < 0 || correction.begin >= correction.end || correction.end > text.tokenCount() ||
        text.sentenceOf(correction.begin) != text.sentenceOf(correction.end - 1))
      throw InputError("a span must lie within one sentence");
    checkLabel(correction, record_, allowsNewLabels);
  }
  const bool nests = std::ranges::any_of(kSplitNames, [&](SplitName each) { return isNested(original(each).spans); });
  replace(split, corrected(text, corpus_->split(split).gold, record_.task, nests, corrections));
}

void GoldLog::replace(SplitName split, Tagging gold) {
  const GoldEdit edit{.split = split, .change = GoldChange::between(corpus_->split(split).gold, gold)};
  if (edit.change.empty()) return;
  const std::vector<GoldEdit> earlier = store_.loadEdits(record_.id);
  const bool takesBack = !earlier.empty() && earlier.back().split == split &&
                         GoldChange::between(earlier.back().change.added, edit.change.removed).empty() &&
                         GoldChange::between(earlier.back().change.removed, edit.change.added).empty();
  corpus_->split(split).gold = std::move(gold);
  if (takesBack) return store_.removeEdit(record_.id, earlier.back(), corpus_);
  store_.addEdit(record_.id, edit, corpus_);
}

GoldEdit GoldLog::undo() {
  const std::vector<GoldEdit> edits = store_.loadEdits(record_.id);
  if (edits.empty()) throw InputError(fmt::format("the gold of {} has no edit to undo", inQuotes(record_.name)));
  const GoldEdit& last = edits.back();
  corpus_->split(last.split).gold = store_.loadGold(record_.id, last.split, last.id - 1);
  store_.removeEdit(record_.id, last, corpus_);
  return last;
}

void editGold(Study& study, const std::string& corpus, const std::function<void(GoldLog&, Store&)>& work) {
  const std::shared_ptr<const Corpus> text = study.corpus(study.contents().corpus(corpus));
  study.write([&](Store& store) {
    GoldLog log(store, *text);
    work(log, store);
  });
}

void correctGold(Study& study, const std::string& corpus, SplitName split, const std::vector<Correction>& corrections,
                 bool allowsNewLabels) {
  editGold(study, corpus, [&](GoldLog& log, Store&) { log.correct(split, corrections, allowsNewLabels); });
}

GoldEdit undoGold(Study& study, const std::string& corpus) {
  GoldEdit last;
  editGold(study, corpus, [&](GoldLog& log, Store&) { last = log.undo(); });
  return last;
}

std::vector<GoldEdit> goldEdits(const Study& study, const std::string& corpus) {
  std::vector<GoldEdit> edits;
  study.read([&](const Store& store) { edits = store.loadEdits(Contents::of(store.records()).corpus(corpus).id); });
  return edits;
}

}  // namespace tagscope
