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

GoldLog::GoldLog(Store& store, CorpusRecord record, Corpus text)
    : store_(store), record_(std::move(record)), corpus_(std::move(text)), edits_(store.loadEdits(record_.id)) {
  for (const SplitName split : kSplitNames) {
    nests_ = nests_ || isNested(store.loadGold(record_.id, split, 0).spans);
    corpus_.split(split).gold = store.loadGold(record_.id, split, Store::kLatest);
  }
}

GoldChange GoldLog::apply(SplitName split, std::vector<Correction> corrections, bool allowsNewLabels) {
  auto& [text, gold] = corpus_.split(split);
  for (Correction& correction : corrections) {
    if (correction.begin < 0 || correction.begin >= correction.end || correction.end > text.tokenCount() ||
        text.sentenceOf(correction.begin) != text.sentenceOf(correction.end - 1))
      throw InputError("a span must lie within one sentence");
    checkLabel(correction, record_, allowsNewLabels);
  }
  const Tagging before = std::exchange(gold, corrected(text, gold, record_.task, nests_, corrections));
  return GoldChange::between(before, gold);
}

void GoldLog::add(GoldEdit edit) {
  if (edit.change.empty()) return;
  edit.id = store_.addEdit(record_.id, edit);
  changed_.insert(edit.split);
  edits_.push_back(std::move(edit));
}

void GoldLog::remove(std::int64_t edit) {
  const auto found = std::ranges::find(edits_, edit, &GoldEdit::id);
  store_.removeEdit(edit);
  changed_.insert(found->split);
  corpus_.split(found->split).gold = store_.loadGold(record_.id, found->split, Store::kLatest);
  edits_.erase(found);
}

void GoldLog::correct(SplitName split, std::vector<Correction> corrections, bool allowsNewLabels) {
  const GoldChange change = apply(split, std::move(corrections), allowsNewLabels);
  const GoldEdit* last = edits_.empty() ? nullptr : &edits_.back();
  if (last && !last->isInherited && last->split == split &&
      GoldChange::between(last->change.added, change.removed).empty() &&
      GoldChange::between(last->change.removed, change.added).empty())
    return remove(last->id);
  add({.split = split, .change = change});
}

void GoldLog::accept(const Correction& suggestion, std::vector<std::string> proposers) {
  if (isEditedByHand(edits_, suggestion.tokens(), nests_)) return;
  const Tagging before = corpus_.test.gold;
  const GoldChange change = apply(SplitName::Test, {suggestion}, false);
  // What it replaces may reach beyond its own tokens.
  if (std::ranges::any_of(change.removed.spans,
                          [&](const Span& span) { return isEditedByHand(edits_, span.tokens(), nests_); })) {
    corpus_.test.gold = before;
    return;
  }
  add({.change = change, .suggestion = suggestion, .proposers = std::move(proposers)});
}

void GoldLog::withdraw(const Correction& suggestion) {
  const auto edit = std::ranges::find_if(edits_.rbegin(), edits_.rend(), [&](const GoldEdit& each) {
    return !each.isInherited && each.suggestion == suggestion;
  });
  const auto buildsOnIt = [&](const GoldEdit& later) {
    return later.split == edit->split && later.change.touches(edit->change, nests_);
  };
  if (edit != edits_.rend() && std::none_of(edits_.rbegin(), edit, buildsOnIt)) remove(edit->id);
}

GoldEdit GoldLog::undo() {
  if (edits_.empty() || edits_.back().isInherited)
    throw InputError(fmt::format("the gold of {} has no edit to undo", inQuotes(record_.name)));
  GoldEdit last = edits_.back();
  remove(last.id);
  return last;
}

void GoldLog::finish() { store_.followGold(record_.id, corpus_, std::exchange(changed_, {})); }

bool isEditedByHand(const std::vector<GoldEdit>& edits, Range tokens, bool nests) {
  return std::ranges::any_of(edits, [&](const GoldEdit& edit) {
    return edit.split == SplitName::Test && !edit.suggestion && edit.change.touches(tokens, nests);
  });
}

void editGold(Study& study, const std::string& corpus, const std::function<void(GoldLog&, Store&)>& work) {
  study.corpus(study.contents().corpus(corpus));  // Loading it may take long, and should keep no other writer waiting.
  study.write([&](Store& store) {
    const CorpusRecord record = Contents::of(store.records()).corpus(corpus);
    GoldLog log(store, record, *study.corpus(record));
    work(log, store);
    log.finish();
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
  std::erase_if(edits, [](const GoldEdit& edit) { return edit.isInherited; });
  return edits;
}

}  // namespace tagscope
