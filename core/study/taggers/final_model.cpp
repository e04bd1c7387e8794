#include "study/taggers/final_model.h"

#include <cmath>

#include "analysis/statistics.h"
#include "base/strings.h"
#include "corpus/train_share.h"
#include "nn/training/training.h"
#include "store/store.h"
#include "study/runs/provenance.h"
#include "study/taggers/tagging.h"

namespace tagscope {

namespace {

/// The mean over its folds. A run of release 0.3 has only the first fold's.
int epochsNeededBy(const Study& study, const RunRecord& run) {
  std::string lines;
  study.read([&](const Store& store) { lines = store.loadModel(run.id)[kBestEpochsFile]; });
  std::vector<double> epochs;
  for (const std::string_view line : splitAt(lines, '\n')) {
    if (const std::optional<int> epoch = parseNumber<int>(line)) epochs.push_back(*epoch);
  }
  return epochs.empty() ? run.bestEpoch.value_or(1) : static_cast<int>(std::lround(mean(epochs)));
}

std::string finalModelNote(const Contents& contents, const RunRecord& run) {
  const CorpusRecord& corpus = contents.corpus(run.corpus);
  if (!hasCurrentFinalModel(corpus, run))
    return fmt::format("This is the final model, which learnt from {} as it was before a change.", corpus.name);
  const double share = contents.trainShareOf(run),
               estimate = mean(mapped<double>(contents.finishedRuns(run.corpus, run.system),
                                              [](const RunRecord* each) { return each->test.value_or(0); }));
  int documents = 0;
  for (const SplitSize& size : corpus.sizes) documents += size.documents;
  return fmt::format(
      "This is the final model, which has learnt from {} {} of {}. It cannot be scored there, so its estimate is the "
      "{} of {}.",
      share < 1 ? fmt::format("a share of {} of the", share) : "all", counted(documents, "document"), corpus.name,
      decimal(estimate, 2), corpus.folds > 0 ? "the folds" : "its system on test");
}

}  // namespace

bool usesFinalModel(const Contents& contents, const RunRecord& run, bool allData) {
  // What an earlier generation learnt from is gone, so it cannot get one now.
  return run.hasModel && run.origin == Origin::Trained && (allData || contents.corpus(run.corpus).folds > 0) &&
         (!run.finalInputs.empty() || contents.system(run.system).generation() == 0);
}

bool lacksFinalModel(const Contents& contents, const RunRecord& run, bool allData) {
  // A run that is not current keeps its final model, as it keeps its others, until it is trained again.
  return usesFinalModel(contents, run, allData) &&
         (run.finalInputs.empty() || (run.current() && !hasCurrentFinalModel(contents.corpus(run.corpus), run)));
}

WorkingModel workingModel(Study& study, const RunRecord& run, const ModelWish& wish, const Progress& progress) {
  const std::shared_ptr<Study> today = study.against(Gold::Corrected);
  const Contents contents = today->contents();
  RunRecord now = contents.findRun(run.id) ? *contents.findRun(run.id) : run;
  const CorpusRecord& corpus = contents.corpus(now.corpus);
  if (!usesFinalModel(contents, now, wish.allData)) {
    WorkingModel own{.files = modelFilesOf(study, now)};
    if (wish.allData)
      throw InputError(fmt::format("{} was not trained on {} as it is today, so it cannot go on to all its documents",
                                   inQuotes(now.system), inQuotes(now.corpus)),
                       {{"leave out", "all-data"}});
    if (corpus.folds > 0 && now.origin == Origin::Trained)
      own.note = "This earlier run has no final model, so this is the one that tested fold 1.";
    return own;
  }

  const Settings& settings = *contents.system(now.system).trained();
  WorkingModel model{.isFinal = true};
  if (lacksFinalModel(contents, now, wish.allData)) {
    const Corpus all = withTrainShare(withAllInTrain(*today->corpus(corpus)), settings.training.trainShare());
    const Progress told{progress.stop, [&](double share, const std::string& step) {
                          progress.report(share, "training the final model, " + step);
                        }};
    model.files =
        withChecksums(trainFor(epochsNeededBy(study, now), all, settings, now.seed, wish.execution, told).files());
    now.finalInputs = corpus.allInputs();
    if (!study.isReadOnly())
      study.write([&](Store& store) { store.putFinalModel(now.id, model.files, now.finalInputs); });
  } else {
    model.files = modelFilesIn(kFinalFolder, study, now);
  }
  model.note = finalModelNote(contents, now);
  return model;
}

}  // namespace tagscope
