#include "study/sample/sample.h"

#include <cstdlib>

#include "base/files.h"
#include "study/runs/editing.h"
#include "study/sample/synthetic.h"

namespace tagscope {
namespace {

std::vector<SyntheticStyle> sampleStyles() {
  return {
      {"synthetic-news", "Dense with names, most of which always have the same label.", 0.3, 0.1, 0.05, 0.25},
      {"synthetic-letters", "Most topics have an ambiguous name, which only a nearby sentence explains.", 0.75, 0.05,
       0.2, 0.15},
      {"synthetic-forum", "Short sentences, with many names that training has never seen.", 0.1, 0.55, 0.1, 0.0},
      {"synthetic-annals", "Long sentences with few names.", 0.45, 0.15, 0.35, 0.5},
      {"synthetic-notices", "Each sentence is about something else, so context is useless.", 0.15, 0.05, 0.15, 0.1,
       false},
  };
}

/// Small models that learn fast, since the whole study has to finish while the user watches.
OptionValues sampleOptions(OptionValues values) {
  values.insert({{"hidden", "32"},
                 {"word-dim", "16"},
                 {"char-dim", "8"},
                 {"char-units", "8"},
                 {"tag-dim", "8"},
                 {"beam", "4"},
                 {"dropout", "0.1"},
                 {"lr", "0.015"},
                 {"clip", "0.03"},
                 {"batch-tokens", "300"},
                 {"epochs", "16"}});
  return values;
}

}  // namespace

std::filesystem::path defaultSamplePath() { return cacheFolder() / "sample.tagscope"; }

std::vector<RunPlan> prepareSample(Study& study, const Progress& progress) {
  const Contents before = study.contents();
  std::vector<std::string> corpora;
  for (const SyntheticStyle& style : sampleStyles()) {
    progress.throwIfStopped();
    corpora.push_back(style.name);
    if (!before.findCorpus(style.name)) addCorpus(study, generateCorpus(style, corpora.size()));
  }

  const Contents contents = study.contents();

  std::vector<RunPlan> plans;
  const auto plan = [&](const std::vector<OptionValues>& systems, const std::vector<int>& seeds) {
    for (const int seed : seeds) {
      for (const std::string& corpus : corpora) {
        for (const OptionValues& values : systems) {
          const std::string name = Settings::from(values).suggestedName();
          const Settings settings = settingsNamed(contents, name, sampleOptions(values));
          for (RunPlan& run : planTraining(contents, {{corpus}, name, settings, {seed}}))
            plans.push_back(std::move(run));
        }
      }
    }
  };
  plan({{}, {{"context", "mentions"}}}, {1, 2, 3});
  plan({{{"context", "mentions"}, {"shuffle-context", "true"}}, {{"k", "8"}}}, {1, 2});
  plan({{{"k", "3"}}}, {1});
  plan({{{"decoder", "jtd"}}, {{"k", "8"}, {"decoder", "jtd"}}}, {1});
  return plans;
}

}  // namespace tagscope
