#include "study/sample/public_study.h"

#include <algorithm>

#include "base/process.h"
#include "base/strings.h"
#include "study/plans/plan.h"
#include "study/runs/archive.h"
#include "study/runs/catalog.h"

namespace tagscope {
namespace {

/// False if the folder lacks a split. The shared task's own names are the second.
bool findConll03(CorpusSource& source, const std::filesystem::path& folder) {
  const std::array<std::vector<const char*>, kSplitNames.size()> names{
      {{"train.txt", "eng.train"}, {"dev.txt", "eng.testa", "valid.txt"}, {"test.txt", "eng.testb"}}};
  return std::ranges::all_of(kSplitNames, [&](SplitName split) {
    return std::ranges::any_of(names[static_cast<std::size_t>(split)], [&](const char* name) {
      std::error_code ignored;
      return std::filesystem::exists(source.fileOf(split) = folder / name, ignored);
    });
  });
}

}  // namespace

std::filesystem::path defaultPublicStudyPath() { return cacheFolder() / "results-" TAGSCOPE_VERSION ".tagscope"; }

PublicStudy rebuildPublicStudy(const std::filesystem::path& path, const PublicStudyRequest& request,
                               const Progress& progress) {
  Plan plan = Plan::parse(shippedPlan("results"), "results");
  const Contents contents = contentsOrNothing(path);
  auto missing = mapped<std::string>(plan.corpora(), &PlacedName::name);
  std::erase_if(missing, [&](const std::string& name) { return contents.findCorpus(name); });

  const std::filesystem::path mirror = request.mirror.empty() ? environmentVariable("TAGSCOPE_MIRROR") : request.mirror;
  PublicStudy result;
  std::vector<ReadCorpus> corpora;
  for (std::size_t i = 0; i < missing.size(); ++i) {
    const Progress part = progress.part(0, 2).part(i, missing.size());
    const auto own = std::ranges::find(plan.sources, missing[i], &CorpusSource::name);
    if (own == plan.sources.end()) {
      corpora.push_back(fetchCorpus(plan.publicSourceOf(missing[i]), request.mirror, part));
      result.notes.push_back(missing[i] + ": " + corpora.back().corpus.description);
    } else if (findConll03(*own, request.conll03.empty() ? mirror / "conll03" : request.conll03)) {
      corpora.push_back(std::move(readCorpora(*own, part).front()));
    } else if (!request.conll03.empty()) {
      throw InputError({request.conll03.string()},
                       "has neither train.txt, dev.txt and test.txt, nor eng.train, eng.testa and eng.testb");
    }
  }

  result.study = Study::openOrCreate(path);
  const RestoredRuns restored = restoreRuns(
      *result.study, {.archive = sharedFile("results.jsonl.gz"), .corpora = std::move(corpora)}, progress.part(1, 2));
  if (!restored.lacking.empty())
    result.notes.push_back(
        fmt::format("CoNLL-2003 is licensed, so the study goes without {}.", listed(restored.lacking)));
  return result;
}

}  // namespace tagscope
