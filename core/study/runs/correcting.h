#pragma once

// Edits of the gold. Each call is one step of the corpus's log, and is stored before it returns.

#include <set>

#include "study/runs/study.h"

namespace tagscope {

/// A corpus's latest gold within a transaction, in which no other process can change it.
class GoldLog {
 public:
  /// `text` is any revision of the corpus.
  GoldLog(Store& store, CorpusRecord record, Corpus text);

  const CorpusRecord& record() const { return record_; }
  const Corpus& corpus() const { return corpus_; }
  /// The oldest first, with those that a corrected copy has inherited.
  const std::vector<GoldEdit>& edits() const { return edits_; }

  /// One edit by hand. Taking back the last edit removes that from the log. Throws an InputError for tokens that are
  /// not of one sentence, or a label that the corpus lacks and may not get.
  void correct(SplitName split, std::vector<Correction> corrections, bool allowsNewLabels = false);
  /// One edit of the test split, unless the user has corrected that place by hand.
  void accept(const Correction& suggestion, std::vector<std::string> proposers);
  /// Takes back the edit that accepted it, unless a later edit has built on that.
  void withdraw(const Correction& suggestion);
  /// Returns the last edit. Throws an InputError if there is none.
  GoldEdit undo();
  /// Scores the runs again.
  void finish();

 private:
  /// Changes the gold here, and returns how.
  GoldChange apply(SplitName split, std::vector<Correction> corrections, bool allowsNewLabels);
  void add(GoldEdit edit);
  void remove(std::int64_t edit);

  Store& store_;
  CorpusRecord record_;
  Corpus corpus_;
  bool nests_ = false;
  std::vector<GoldEdit> edits_;
  std::set<SplitName> changed_;
};

/// Whether an edit by hand has a say on these tokens of the test split.
bool isEditedByHand(const std::vector<GoldEdit>& edits, Range tokens, bool nests);

void editGold(Study& study, const std::string& corpus, const std::function<void(GoldLog&, Store&)>& work);
void correctGold(Study& study, const std::string& corpus, SplitName split, const std::vector<Correction>& corrections,
                 bool allowsNewLabels = false);
GoldEdit undoGold(Study& study, const std::string& corpus);
/// Those that can be undone, the oldest first.
std::vector<GoldEdit> goldEdits(const Study& study, const std::string& corpus);

}  // namespace tagscope
