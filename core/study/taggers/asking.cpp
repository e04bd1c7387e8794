#include "study/taggers/asking.h"

#include <algorithm>

#include "analysis/scores.h"
#include "base/strings.h"
#include "net/download.h"
#include "nn/training/training.h"
#include "study/taggers/estimates.h"
#include "study/taggers/next_steps.h"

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

}  // namespace

std::string proposedEncoder(const Text& text) {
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
  if (ideographs > kChineseShare * text.tokenCount() && !isJapanese) return "google-bert/bert-base-chinese";
  return englishWords > kEnglishShare * text.tokenCount() ? "FacebookAI/roberta-base" : "FacebookAI/xlm-roberta-base";
}

PlannedAnswer planAnswer(const Study& study, const Question& question, int jobs, const Progress& progress) {
  const Contents contents = study.contents();
  const CorpusRecord& record = contents.corpus(question.corpus);
  checkTrainable(record);
  const std::shared_ptr<const Corpus> corpus = study.corpus(record);
  const Split& learnt = corpus->hasFolds() ? corpus->test : corpus->train;
  const Text& text = learnt.text;
  constexpr double kMostNestedPercent = 2;
  const double nested = Counts::percent(innerMentions(learnt.gold.spans), std::ssize(learnt.gold.spans));
  const std::string encoder =
      question.fromScratch || !question.encoder.empty() ? question.encoder : proposedEncoder(text);

  PlannedAnswer answer;
  std::vector<std::string> names;
  for (OptionValues options :
       {OptionValues(), {{"context", "mentions"}}, {{"context", "mentions"}, {"shuffle-context", "true"}}}) {
    options["encoder"] = encoder;
    if (nested > kMostNestedPercent) options["decoder"] = "spans";
    const Settings settings = checkedSettings(Settings::from(options));
    names.push_back(nameFor(contents, record.name, settings));
    std::ranges::copy(
        planTraining(contents, {{record.name}, names.back(), settings, question.seeds, question.execution}),
        std::back_inserter(answer.runs));
  }
  answer.baseline = names[0];
  answer.candidate = names[1];
  std::ranges::stable_sort(answer.runs, {}, &RunPlan::seed);
  if (answer.runs.empty()) return answer;

  std::string tagger = "The tagger is a BiLSTM that learns its words from this corpus alone.";
  if (!encoder.empty()) {
    const EncoderNeeds needs = checkedNeeds(encoder, progress);
    double tokens = 0;
    for (const SplitSize& size : record.sizes) tokens += size.tokens;
    const double features = static_cast<double>(names.size()) * tokens * needs.bytesPerToken;
    checkDisk(features + needs.downloadBytes);
    tagger = fmt::format(
        "The tagger reads words through {}, frozen. {}Its features take {} in the cache.", encoder,
        needs.downloadBytes > 0 ? fmt::format("That is a download of about {}. ", megabytes(needs.downloadBytes)) : "",
        megabytes(features));
  }

  const std::vector<double> seconds = estimateRuns(contents, answer.runs, progress);
  for (std::size_t i = 0; i < seconds.size(); ++i) answer.runs[i].seconds = seconds[i];
  answer.notes = {tagger,
                  fmt::format("{} to train, in roughly {} on this machine.", counted(std::ssize(answer.runs), "run"),
                              roughDuration(secondsOn(jobs, seconds)))};
  if (nested > kMostNestedPercent)
    answer.notes.insert(
        answer.notes.begin() + 1,
        fmt::format("{}% of the mentions lie within others, so it has the decoder spans, which finds those too.",
                    decimal(nested, 1)));
  if (std::string note = replacementNote(contents, answer.runs); !note.empty()) answer.notes.push_back(std::move(note));
  if (!text.hasDocumentMarks() || !corpus->test.text.hasDocumentMarks())
    answer.notes.push_back(
        fmt::format("{} has no document marks, so it cannot show whether a sentence's own document helps. It can only "
                    "show whether the sentences near it in the file do, and only if they are in their natural order.",
                    record.name));
  return answer;
}

}  // namespace tagscope
