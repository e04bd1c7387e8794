#include "study/compare/own_suggestions.h"

#include <algorithm>
#include <map>

#include "store/store.h"

namespace tagscope {

namespace {

bool mayBeAmong(const std::string& proposer, const Contents& contents, const std::vector<const RunRecord*>& compared) {
  const std::string family = System{proposer}.latestName();
  const auto isOfFamily = [&](const RunRecord& run) { return System{run.system}.latestName() == family; };
  return std::ranges::none_of(contents.runs, isOfFamily) ||
         std::ranges::any_of(contents.runs, [&](const RunRecord& run) {
           return isOfFamily(run) && std::ranges::count(compared, run.identity, &RunRecord::identity) > 0;
         });
}

}  // namespace

std::optional<ImpartialGold> withoutOwnSuggestions(const Study& study, const Contents& contents,
                                                   const CorpusRecord& corpus,
                                                   const std::vector<const RunRecord*>& compared) {
  if (corpus.suggestions == 0) return std::nullopt;
  std::vector<GoldEdit> edits;
  study.read([&](const Store& store) { edits = store.loadEdits(corpus.id); });
  std::erase_if(edits, [&](const GoldEdit& edit) {
    return edit.split != SplitName::Test || (!edit.isInherited && edit.id > corpus.revision);
  });

  std::map<std::string, bool> isCompared;
  for (const GoldEdit& edit : edits) {
    for (const std::string& proposer : edit.proposers) isCompared[proposer];
  }
  OwnSuggestions suggestions;
  for (auto& [proposer, isAmong] : isCompared) {
    isAmong = mayBeAmong(proposer, contents, compared);
    if (isAmong) suggestions.proposers.push_back(proposer);
  }
  if (suggestions.proposers.empty()) return std::nullopt;

  const auto impartial = std::make_shared<Corpus>(*study.corpus(corpus));
  suggestions.count = takeBack(impartial->test.gold, edits, isNested(*impartial), [&](const GoldEdit& edit) {
    return std::ranges::any_of(edit.proposers, [&](const std::string& proposer) { return isCompared[proposer]; });
  });
  if (suggestions.count == 0) return std::nullopt;
  return ImpartialGold{std::make_shared<Profile>(impartial, SplitName::Test, contents.trainShareOf(*compared.front())),
                       suggestions};
}

}  // namespace tagscope
