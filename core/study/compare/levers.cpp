#include "study/compare/levers.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/statistics.h"
#include "base/strings.h"
#include "corpus/folds.h"
#include "corpus/train_share.h"
#include "settings/options.h"
#include "study/runs/sweeps.h"

namespace tagscope {

namespace {

/// With that context's usual window.
Settings withContext(const Settings& settings, const std::string& context) {
  OptionValues options = settings.chosenValues();
  for (const char* name : {"k", "window", "shuffle-context"}) options.erase(name);
  options["context"] = context;
  return Settings::from(options);
}

class LeverReader {
 public:
  LeverReader(const Study& study, const Contents& contents, Levers& levers, const LeverTaggers& taggers,
              const Progress& progress)
      : study_(study),
        contents_(contents),
        levers_(levers),
        taggers_(taggers),
        progress_{progress.stop},
        corpus_(study.corpus(contents.corpus(levers.corpus))) {}

  void readCurve() {
    std::set<double> shares;
    for (const System& system : contents_.systems) {
      if (system.trained()) shares.insert(system.trained()->training.trainShare());
    }
    for (const double share : shares) {
      DataPoint point{
          .share = share,
          .taggers = {measured(withShare(taggers_.sentence, share)), measured(withShare(taggers_.document, share))}};
      const auto& [sentence, document] = point.taggers;
      if (!sentence && !document) continue;
      if (sentence && document) point.contextGain = gain(*sentence, *document);
      if (share == 1 && document && point.contextGain) set(Lever::Context, document->name, *point.contextGain);
      addSize(point);
      if (const std::string lost = lostLabelsNote(*corpus_, share); !lost.empty())
        levers_.notes.push_back("A" + lost.substr(1) + ".");
      levers_.curve.push_back(std::move(point));
    }
  }

  /// For the better on dev of the taggers that have a curve.
  void forecast() {
    double bestDev = -1;
    for (std::size_t side = 0; side < 2; ++side) {
      std::vector<std::pair<const DataPoint*, MeasuredSystem>> line;
      for (const DataPoint& point : levers_.curve) {
        if (const std::optional<MeasuredSystem>& own = point.taggers[side]) line.emplace_back(&point, *own);
      }
      if (line.size() < 3 || line.back().first->share < 1 || line.back().second.dev <= bestDev) continue;
      const auto nearest = [&](double share) {
        return *std::ranges::min_element(line.begin(), line.end() - 1, {}, [&](const auto& each) {
          return std::abs(std::log(each.first->share / share));
        });
      };
      const auto& [all, system] = line.back();
      const auto [least, onLeast] = nearest(kCurveShares.front());
      if (least->tokens >= all->tokens) continue;
      bestDev = system.dev;
      levers_.gains[static_cast<std::size_t>(Lever::Data)] = {
          system.name, forecastDoubling(gain(onLeast, system), all->tokens / least->tokens,
                                        gain(nearest(kCurveShares.back()).second, system))};
    }
  }

  void readEncoders() {
    const std::optional<MeasuredSystem> own = measured(taggers_.sentence);
    if (!own) return;
    levers_.encoders.push_back({taggers_.sentence.model.encoder(), *own});
    std::set<std::string> names;
    for (const System& system : contents_.systems) {
      if (system.trained()) names.insert(system.trained()->model.encoder());
    }
    for (const std::string& encoder : names) {
      if (encoder.empty() || encoder == taggers_.sentence.model.encoder()) continue;
      if (const std::optional<MeasuredSystem> other = measured(taggers_.withEncoder(encoder)))
        levers_.encoders.push_back({encoder, *other, gain(*own, *other)});
    }
    std::ranges::stable_sort(levers_.encoders, {}, [](const MeasuredEncoder& each) { return -each.system.dev; });
    for (const MeasuredEncoder& each : levers_.encoders) {
      if (each.gain && !levers_.of(Lever::Encoder)) set(Lever::Encoder, each.system.name, *each.gain);
    }
    if (corpus_->hasFolds() && levers_.encoders.size() > 2)
      levers_.notes.emplace_back(
          "With folds every dev document is a test document too, so the best of several encoders is a little "
          "overstated.");
  }

  void chooseBest() {
    const std::optional<MeasuredSystem> document = measured(taggers_.document);
    const MeasuredSystem* first = levers_.encoders.empty() ? nullptr : &levers_.encoders.front().system;
    if (first) levers_.best = first->name;
    if (document && (!first || document->dev > first->dev)) levers_.best = document->name;
  }

 private:
  std::optional<MeasuredSystem> measured(const Settings& settings) const {
    const std::string name = currentSystem(contents_, levers_.corpus, settings);
    if (name.empty()) return std::nullopt;
    const auto tests = mapped<double>(contents_.finishedRuns(levers_.corpus, name),
                                      [](const RunRecord* run) { return run->test.value_or(0); });
    return MeasuredSystem{name,        contents_.numberOf(name), mean(devScores(contents_, levers_.corpus, name)),
                          mean(tests), std::ranges::min(tests),  std::ranges::max(tests)};
  }

  Cell gain(const MeasuredSystem& baseline, const MeasuredSystem& candidate) {
    const CorpusComparison row = compare(study_,
                                         {.baseline = baseline.name,
                                          .candidate = candidate.name,
                                          .corpora = {levers_.corpus},
                                          .options = CompareOptions().overallOnly()},
                                         progress_)
                                     .corpora.at(0);
    const std::string note = "With one seed each, an interval leaves out the noise of training.";
    if (row.basis == Basis::OneRunEach && std::ranges::count(levers_.notes, note) == 0) levers_.notes.push_back(note);
    return row.overall;
  }

  void set(Lever lever, const std::string& system, const Cell& cell) {
    levers_.gains[static_cast<std::size_t>(lever)] = {system, GainRange::of(cell), cell.significant()};
  }

  void addSize(DataPoint& point) const {
    const int models = std::max(1, corpus_->test.text.foldCount());
    for (int fold = 1; fold <= models; ++fold) {
      const Split part =
          shareOf(corpus_->hasFolds() ? corpusOfFold(*corpus_, fold).train : corpus_->train, point.share);
      point.documents += static_cast<double>(part.text.documentCount()) / models;
      point.tokens += static_cast<double>(part.text.tokenCount()) / models;
    }
  }

  const Study& study_;
  const Contents& contents_;
  Levers& levers_;
  const LeverTaggers& taggers_;
  Progress progress_;
  std::shared_ptr<const Corpus> corpus_;
};

}  // namespace

LeverTaggers LeverTaggers::from(const Settings& sentence) {
  const Settings document = withContext(sentence, optionNamed("encoder").appliesTo(sentence) ? "mentions" : "seq");
  const bool isWideAlready = sentence == document || sentence.window.shuffled();
  return {isWideAlready ? withContext(sentence, "sentence") : sentence, document};
}

std::optional<LeverTaggers> LeverTaggers::of(const Contents& contents, const std::string& corpus,
                                             const CompareRequest& request) {
  const std::vector<const RunRecord*> runs = contents.finishedRuns(corpus, request.baseline);
  const System* baseline = contents.systemOn(corpus, request.baseline);
  if (runs.empty() || !contents.wasTrainedThere(*runs.front()) || !baseline->trained()) return std::nullopt;
  LeverTaggers taggers = from(withShare(*baseline->trained(), 1));
  const System* candidate = contents.systemOn(corpus, request.candidate);
  if (candidate && candidate->trained() && !candidate->isControl() &&
      candidate->window()->k() > taggers.sentence.window.k() &&
      std::ranges::all_of(baseline->differencesTo(*candidate), &Difference::isContext))
    taggers.document = withShare(*candidate->trained(), 1);
  return taggers;
}

Settings LeverTaggers::withEncoder(const std::string& encoder) const {
  Settings changed = sentence;
  changed.model.encoder.value = encoder;
  if (sentence.model.hasEncoder()) return changed;
  // The settings of a tagger with words of its own do not carry over.
  return Settings::from({{"encoder", encoder}, {"decoder", sentence.model.decoder()}});
}

Settings withShare(Settings settings, double share) {
  settings.training.trainShare.value = share;
  return settings;
}

std::string currentSystem(const Contents& contents, const std::string& corpus, const Settings& settings) {
  std::string best;
  for (std::size_t most = 0; const System& system : contents.systems) {
    if (!system.trained() || *system.trained() != settings || system.generation() > 0) continue;
    const std::vector<const RunRecord*> runs = contents.finishedRuns(corpus, system.name);
    if (runs.size() <= most || !runs.front()->current() || !contents.wasTrainedThere(*runs.front())) continue;
    most = runs.size();
    best = system.name;
  }
  return best;
}

std::string Levers::describe(Lever lever) const {
  const std::optional<Gain>& gain = of(lever);
  if (!gain) return {};
  const std::string range = gain->range.text() + (gain->isStarred ? "*" : "");
  switch (lever) {
    case Lever::Context: return fmt::format("More context gives {}.", range);
    case Lever::Data: return fmt::format("Twice the data is forecast to give {}.", range);
    default: return fmt::format("Another encoder gives {}, with {}.", range, gain->system);
  }
}

std::string Levers::finding() const {
  if (!taggers) return fmt::format("This takes a baseline that was trained on {}, as ask makes one.", corpus);
  std::vector<std::pair<double, std::string>> ranked;
  for (const Lever lever : kLevers) {
    if (const std::optional<Gain>& gain = of(lever)) ranked.emplace_back(-gain->range.delta, describe(lever));
  }
  std::ranges::sort(ranked);
  return ranked.empty() ? "No lever has been measured with current runs yet."
                        : join(mapped<std::string>(ranked, [](const auto& each) { return each.second; }), " ");
}

Levers leversOf(const Study& study, const std::string& corpus, const CompareRequest& request,
                const Progress& progress) {
  const Contents contents = study.contents();
  Levers levers{corpus, contents.corpus(corpus).task, request.baseline, LeverTaggers::of(contents, corpus, request)};
  if (!levers.taggers) return levers;
  LeverReader reader(study, contents, levers, *levers.taggers, progress);
  reader.readCurve();
  reader.forecast();
  reader.readEncoders();
  reader.chooseBest();
  if (!levers.encoders.empty()) levers.baseline = currentSystem(contents, corpus, levers.taggers->sentence);
  return levers;
}

}  // namespace tagscope
