#include "corpus/io/answers/marked_copies.h"

#include <algorithm>

#include "corpus/rewording.h"

namespace tagscope {
namespace {

void takeWording(AnnotatedDocument& copy, Rewording& rewording, std::string original) {
  for (Mark& mark : copy.mentions) mark.moveTo(rewording.place(mark.bytes()));
  copy.breaks.clear();
  copy.about.text = std::move(original);
}

void restoreEach(std::vector<AnnotatedDocument>& copies, const KnownDocuments& corpus, TaggedRows& rows) {
  for (AnnotatedDocument& copy : copies) {
    const std::optional<int> document = corpus.find(copy.about.id);
    if (!document) continue;
    const std::string original = corpus.written(*document);
    Rewording rewording(copy.about.text, original);
    if (copy.mentions.empty() && rewording.shareOfOriginal() < 0.5) {
      rows.count(copy.place, Flaw::NoList);
    } else {
      rows.count(copy.place, Flaw::Reworded, rewording.changes());
    }
    takeWording(copy, rewording, original);
  }
}

/// Without ids, nothing says where one answer ends, so all are one copy of the whole split.
void restoreAsOne(std::vector<AnnotatedDocument>& copies, const KnownDocuments& corpus, TaggedRows& rows) {
  constexpr double kLeastShared = 0.6;
  AnnotatedDocument whole{.place = copies.front().place};
  for (const AnnotatedDocument& copy : copies) whole.append(copy, 1);
  std::string original;
  std::vector<Range> documents;
  for (int i = 0; i < corpus.text().documentCount(); ++i) {
    const auto begin = static_cast<int>(original.size());
    documents.push_back({begin, static_cast<int>((original += corpus.written(i) + "\n\n").size())});
  }
  Rewording rewording(whole.about.text, original);
  if (rewording.changes() == 0 || std::min(rewording.shareOfCopy(), rewording.shareOfOriginal()) < kLeastShared) return;
  int leftOut = 0;
  for (std::size_t i = 0; i < documents.size(); ++i) {
    if (rewording.keeps(documents[i])) continue;
    rows.count({whole.place.file}, Flaw::LeftOut);
    leftOut += i == 0 || rewording.keeps(documents[i - 1]) ? 1 : 0;
  }
  rows.count({whole.place.file}, Flaw::Reworded, std::max(0, rewording.changes() - leftOut));
  takeWording(whole, rewording, original);
  copies = {std::move(whole)};
}

}  // namespace

void restoreWording(std::vector<AnnotatedDocument>& copies, const KnownDocuments& corpus, TaggedRows& rows) {
  rows.answers = static_cast<int>(copies.size());
  if (std::ranges::any_of(copies,
                          [&](const AnnotatedDocument& copy) { return corpus.find(copy.about.id).has_value(); }))
    return restoreEach(copies, corpus, rows);
  const std::multimap<std::string, Range> passages = corpus.passages();
  const auto isUnchanged = [&](const AnnotatedDocument& copy) {
    return passages.contains(LooseText(copy.about.text).letters());
  };
  if (!std::ranges::all_of(copies, isUnchanged)) restoreAsOne(copies, corpus, rows);
}

}  // namespace tagscope
