#pragma once

// Edits of the gold. Each call is one step of the corpus's log, and is stored before it returns.

#include "study/runs/study.h"

namespace tagscope {

/// A corpus's latest gold within a transaction, in which no other process can change it.
class GoldLog {
 public:
  /// `text` is any revision of the corpus.
  GoldLog(Store& store, const Corpus& text);

  const CorpusRecord& record() const { return record_; }
  const Corpus& corpus() const { return *corpus_; }
  Tagging original(SplitName split) const;

  /// Throws an InputError for tokens that are not of one sentence, or a label that the corpus lacks and may not get.
  void correct(SplitName split, std::vector<Correction> corrections, bool allowsNewLabels = false);
  /// Does nothing if the gold is that already. Taking back the last edit removes it from the log.
  void replace(SplitName split, Tagging gold);
  /// Returns the last edit. Throws an InputError if there is none.
  GoldEdit undo();

 private:
  Store& store_;
  CorpusRecord record_;
  std::shared_ptr<Corpus> corpus_;
};

void editGold(Study& study, const std::string& corpus, const std::function<void(GoldLog&, Store&)>& work);
void correctGold(Study& study, const std::string& corpus, SplitName split, const std::vector<Correction>& corrections,
                 bool allowsNewLabels = false);
GoldEdit undoGold(Study& study, const std::string& corpus);
/// The oldest first.
std::vector<GoldEdit> goldEdits(const Study& study, const std::string& corpus);

}  // namespace tagscope
