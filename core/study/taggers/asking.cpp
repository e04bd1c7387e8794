#include "study/taggers/asking.h"

#include <algorithm>
#include <map>
#include <set>

#include "analysis/scores.h"
#include "base/stopwatch.h"
#include "base/strings.h"
#include "net/download.h"
#include "nn/training/training.h"
#include "study/taggers/estimates.h"
#include "study/taggers/next_steps.h"
#include "study/taggers/tagging.h"

namespace tagscope {
namespace {

std::string megabytes(double bytes) { return withCommas(static_cast<std::int64_t>(bytes / 1e6) + 1) + " MB"; }

bool startsWithin(std::string_view token, int least, int most) {
  const int first = firstCodePoint(token);
  return first >= least && first <= most;
}

Remedy withoutEncoder() { return {"for a weaker tagger that needs no encoder, use", "from-scratch"}; }

EncoderNeeds checkedNeeds(const std::string& encoder, const Progress& progress) {
  try {
    return needsOf(encoder, progress);
  } catch (const InputError& error) {
    throw InputError(error.what(), {withoutEncoder()});
  } catch (const NetworkError& error) {
    throw InputError(error.what(), {withoutEncoder()});
  }
}

void checkDisk(double bytes) {
  const std::filesystem::path folder = cacheFolder("features");
  // What is there may be these very features, from a job that was stopped.
  auto room = static_cast<double>(std::filesystem::space(folder).available);
  std::error_code gone;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (const auto size = entry.file_size(gone); !gone) room += static_cast<double>(size);
  }
  if (bytes > room)
    throw InputError({folder.string()},
                     fmt::format("has room for {}, but the encoder and its features need {}; free some, or set "
                                 "XDG_CACHE_HOME to a folder on another disk",
                                 megabytes(room), megabytes(bytes)),
                     {withoutEncoder()});
}

class AnswerPlanner {
 public:
  AnswerPlanner(const Study& study, const Question& question, Progress progress)
      : contents_(study.contents()),
        record_(contents_.corpus(question.corpus)),
        question_(question),
        progress_(std::move(progress)) {
    checkTrainable(record_);
    corpus_ = study.corpus(record_);
  }

  PlannedAnswer withNotes(int jobs) {
    if (!plan().runs.empty()) addNotes(jobs);
    return answer_;
  }

  const PlannedAnswer& plan() {
    const bool comparesEncoders = question_.about == Lever::Encoder;
    const std::vector<std::string> others = comparesEncoders ? availableEncoders() : std::vector<std::string>();
    const LeverTaggers taggers = question_.taggers ? *question_.taggers : usualTaggers(others);
    answer_.baseline = add(taggers.sentence);
    if (!comparesEncoders) answer_.candidate = add(taggers.document);
    if (question_.about == Lever::Context) {
      Settings control = taggers.document;
      control.window.shuffled.value = true;
      add(control);
    } else if (question_.about == Lever::Data) {
      checkDocuments(record_, kFewestCurveDocuments, "a curve of the score against the data");
      for (const double share : kCurveShares) {
        add(withShare(taggers.sentence, share), nameWithShare(answer_.baseline, share));
        add(withShare(taggers.document, share), nameWithShare(answer_.candidate, share));
      }
    }
    for (const std::string& encoder : others) add(taggers.withEncoder(encoder));
    std::ranges::stable_sort(answer_.runs, {}, &RunPlan::seed);

    return answer_;
  }

 private:
  static constexpr double kMostNestedPercent = 2;

  const Split& learnt() const { return corpus_->hasFolds() ? corpus_->test : corpus_->train; }
  double nestedPercent() const {
    return Counts::percent(innerMentions(learnt().gold.spans), std::ssize(learnt().gold.spans));
  }

  Settings sentenceTagger(const std::string& encoder) const {
    OptionValues options{{"encoder", encoder}, {"decoder", nestedPercent() > kMostNestedPercent ? "spans" : "crf"}};
    const Settings usual = checkedSettings(Settings::from(options));
    // A study of release 0.3 goes on with the taggers that it has.
    options["least-updates"] = "0";
    const Settings stored = checkedSettings(Settings::from(options));
    const auto hasRuns = [&](const Settings& settings) {
      return !contents_.runsOf({record_.name, nameFor(contents_, record_.name, settings)}).empty();
    };
    return hasRuns(stored) && !hasRuns(usual) ? stored : usual;
  }

  /// A list of encoders is set against the usual one only if that costs nothing more.
  LeverTaggers usualTaggers(const std::vector<std::string>& others) const {
    if (question_.fromScratch || !question_.encoder.empty())
      return LeverTaggers::from(sentenceTagger(question_.encoder));
    const Settings usual = sentenceTagger(proposedEncoder(learnt().text));
    const bool isAtHand = others.empty() || std::ranges::count(others, usual.model.encoder()) > 0 ||
                          !currentSystem(contents_, record_.name, usual).empty();
    return LeverTaggers::from(isAtHand ? usual : sentenceTagger(others.front()));
  }

  std::vector<std::string> availableEncoders() {
    std::vector<std::string> wanted = question_.encoders, available;
    if (wanted.empty()) std::ranges::copy(proposedEncoders(learnt().text), std::back_inserter(wanted));
    for (const std::string& encoder : wanted) {
      try {
        const std::string name = sentenceTagger(encoder).model.encoder();
        checkedNeeds(name, progress_);
        available.push_back(name);
      } catch (const InputError& error) {
        answer_.unavailable.push_back(fmt::format("{} is left out: {}.", encoder, error.what()));
      }
    }
    if (available.empty()) throw InputError("none of the encoders can be had. " + join(answer_.unavailable, " "));
    return available;
  }

  /// Plans what the study lacks of this system, and returns its name. That is `wished` if it is new and the name is
  /// free.
  std::string add(const Settings& settings, const std::string& wished = {}) {
    const auto known = std::ranges::find(systems_, settings, [](const auto& each) { return each.second; });
    if (known != systems_.end()) return known->first;
    std::string name = nameFor(contents_, record_.name, settings);
    if (!wished.empty() && !contents_.findSystem(name) && !contents_.findSystem(wished)) name = wished;
    // Two encoders may differ only in their folders or owners.
    for (int number = 2; systems_.contains(name) || (number > 2 && contents_.findSystem(name)); ++number)
      name = fmt::format("{} ({})", settings.suggestedName(), number);
    systems_[name] = settings;
    std::ranges::copy(planTraining(contents_, {{record_.name}, name, settings, question_.seeds, question_.execution}),
                      std::back_inserter(answer_.runs));
    return name;
  }

  void noteEncoders() {
    std::map<std::string, std::set<std::string>> systemsByEncoder;
    for (const RunPlan& run : answer_.runs) {
      if (run.settings.training.trainShare() >= 1) systemsByEncoder[run.settings.model.encoder()].insert(run.system);
    }
    double tokens = 0, bytes = 0;
    for (const SplitSize& size : record_.sizes) tokens += size.tokens;
    for (const auto& [encoder, systems] : systemsByEncoder) {
      if (encoder.empty()) {
        answer_.notes.emplace_back("The tagger is a BiLSTM that learns its words from this corpus alone.");
        continue;
      }
      const EncoderNeeds needs = checkedNeeds(encoder, progress_);
      const double features = static_cast<double>(systems.size()) * tokens * needs.bytesPerToken;
      checkDisk(bytes += features + needs.downloadBytes);
      answer_.notes.push_back(fmt::format(
          "{} reads words through {}, frozen. {}Its features take {} in the cache.",
          question_.about == Lever::Encoder ? "One tagger" : "The tagger", encoder,
          needs.downloadBytes > 0 ? fmt::format("That is a download of about {}. ", megabytes(needs.downloadBytes))
                                  : "",
          megabytes(features)));
    }
  }

  void addNotes(int jobs) {
    std::vector<std::string>& notes = answer_.notes;
    noteEncoders();
    if (!question_.taggers && nestedPercent() > kMostNestedPercent)
      notes.push_back(
          fmt::format("{}% of the mentions lie within others, so it has the decoder spans, which finds those too.",
                      decimal(nestedPercent(), 1)));
    const std::vector<double> seconds = estimateRuns(contents_, answer_.runs, progress_);
    for (std::size_t i = 0; i < seconds.size(); ++i) answer_.runs[i].seconds = seconds[i];
    answer_.seconds = secondsOn(jobs, seconds);
    notes.push_back(fmt::format("{} to train, in roughly {} on this machine.", counted(std::ssize(answer_.runs), "run"),
                                roughDuration(answer_.seconds)));
    if (std::string note = replacementNote(contents_, answer_.runs); !note.empty()) notes.push_back(std::move(note));
    if (question_.about == Lever::Context &&
        (!learnt().text.hasDocumentMarks() || !corpus_->test.text.hasDocumentMarks()))
      notes.push_back(fmt::format(
          "{} has no document marks, so it cannot show whether a sentence's own document helps. It can only "
          "show whether the sentences near it in the file do, and only if they are in their natural order.",
          record_.name));
  }

  Contents contents_;
  const CorpusRecord& record_;
  const Question& question_;
  Progress progress_;
  std::shared_ptr<const Corpus> corpus_;
  std::map<std::string, Settings> systems_;
  PlannedAnswer answer_;
};

}  // namespace

std::array<std::string, 3> proposedEncoders(const Text& text) {
  constexpr int kFirstIdeograph = 0x4E00, kLastIdeograph = 0x9FFF;
  constexpr double kChineseShare = 0.3, kEnglishShare = 0.02;
  // Those of the commonest English words that are rare in other languages.
  const Vocabulary english({"the", "and", "with", "that", "you"});
  double ideographs = 0, englishWords = 0;
  for (int token = 0; token < text.tokenCount(); ++token) {
    ideographs += startsWithin(text.token(token), kFirstIdeograph, kLastIdeograph) ? 1 : 0;
    englishWords += english.contains(lowerCase(text.token(token))) ? 1 : 0;
  }
  constexpr int kFirstKana = 0x3041, kLastKana = 0x30FF;  // Japanese has ideographs too.
  const auto isKana = [](const std::string& type) { return startsWithin(type, kFirstKana, kLastKana); };
  const bool isJapanese = 50 * std::ranges::count_if(text.types().strings(), isKana) > text.types().size();
  const std::string small = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
                    large = "FacebookAI/xlm-roberta-large";
  if (ideographs > kChineseShare * text.tokenCount() && !isJapanese)
    return {small, "google-bert/bert-base-chinese", large};
  if (englishWords <= kEnglishShare * text.tokenCount()) return {small, "FacebookAI/xlm-roberta-base", large};
  return {"sentence-transformers/all-MiniLM-L6-v2", "FacebookAI/roberta-base", "FacebookAI/roberta-large"};
}

PlannedAnswer planAnswer(const Study& study, const Question& question, int jobs, const Progress& progress) {
  return AnswerPlanner(study, question, progress).withNotes(jobs);
}

std::vector<RunPlan> runsFor(const Study& study, const Question& question) {
  return AnswerPlanner(study, question, {}).plan().runs;
}

void measureEncoders(const Study& study, Levers& levers, const Progress& progress) {
  constexpr int kTimedTokens = 1000;
  const Contents contents = study.contents();
  const std::shared_ptr<const Corpus> corpus = study.corpus(contents.corpus(levers.corpus));
  const Text& all = corpus->test.text;
  Text timed;
  timed.append(all, {0, all.sentenceOf(std::min(kTimedTokens, all.tokenCount()) - 1) + 1});
  for (MeasuredEncoder& each : levers.encoders) {
    const RunRecord& run = contents.chosenRun(levers.corpus, each.system.name);
    if (!run.hasModel) continue;
    try {
      if (!each.encoder.empty()) each.weights = checkedNeeds(each.encoder, progress).weights;
      const RunTagger tagger = taggerOf(study, run, {}, progress);
      const Stopwatch watch;
      tagger.tag(timed, progress);
      each.tokensPerSecond = timed.tokenCount() / watch.seconds();
    } catch (const InputError& error) {
      levers.notes.push_back(fmt::format("{} could not be timed: {}.", each.system.name, error.what()));
    }
  }
}

}  // namespace tagscope
