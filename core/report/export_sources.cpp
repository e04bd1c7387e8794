#include "report/export_sources.h"

#include <algorithm>
#include <set>

#include "analysis/published.h"
#include "base/strings.h"
#include "corpus/io/layout/keys.h"
#include "corpus/io/writers.h"
#include "report/lever_tables.h"
#include "report/paper_table.h"
#include "report/why_tables.h"
#include "study/compare/pairs.h"
#include "study/runs/editing.h"

namespace tagscope {

ExportSources::ExportSources(const Study& study, ExportRequest request, Explaining explaining)
    : study_(study),
      contents_(study.contents()),
      request_(std::move(request)),
      explaining_(std::move(explaining)),
      corpora_(request_.compare.corporaIn(contents_)) {
  for (const std::string& name :
       {request_.compare.baseline, request_.compare.candidate, request_.system, request_.besideSystem}) {
    if (!name.empty()) contents_.checkComparable(name);
  }
  request_.compare.grouped = request_.compare.baseline.empty();
  if (corpora_.empty()) throw InputError("the study has no such corpus to export from");
  shown_ = {.corpora = mapped<std::string>(corpora_, &CorpusRecord::name), .systems = request_.compare.systems};
  if (!shown_.systems.empty()) shown_.systems.push_back(baseline());
}

std::vector<std::string> ExportSources::provenance() {
  std::vector<std::string> all = provenanceNotes(contents_, shown_);
  notes_.insert(notes_.end(), all.begin(), all.end());
  return all;
}

Comparison ExportSources::comparisonOver(std::string_view onlyAttribute) {
  CompareRequest request = withBaseline();
  if (request.candidate.empty()) {
    request.candidate = defaultCandidate(contents_, request.baseline);
    if (request.candidate.empty()) throw InputError("this needs two systems with runs on the same corpus");
    notes_.push_back("the candidate is " + request.candidate + "; --candidate chooses another");
  }
  if (!onlyAttribute.empty()) request.options.attributes = {std::string(onlyAttribute)};
  // A page has no room for the panels of several tasks with many corpora.
  constexpr std::size_t kMostCorporaOfAllTasks = 6;
  if (!request_.width.empty() && corpora_.size() > kMostCorporaOfAllTasks) request.task = task();
  Comparison comparison = compareOrRefuse(study_, request);
  shown_ = {comparison.corpusNames(), {request.baseline, request.candidate}};
  return comparison;
}

Comparison ExportSources::comparisonByLength() { return comparisonOver(kLengthAttribute); }

Comparison ExportSources::comparisonWithProbabilities() {
  const Comparison comparison = overallComparison();
  bool canTagAgain = false;
  for (const CorpusComparison& row : comparison.corpora) {
    if (const auto sides = calibrationsOf(*row.pairing); sides[0] || sides[1]) return comparison;
    for (const std::string& system : {row.baselineSystem, row.candidateSystem})
      canTagAgain =
          canTagAgain || std::ranges::any_of(contents_.finishedRuns(row.corpus().name, system), &RunRecord::hasModel);
  }
  throw InputError(fmt::format(
      "neither {} nor {} has probabilities; {}", inQuotes(comparison.baseline), inQuotes(comparison.candidate),
      canTagAgain
          ? "the command probabilities works them out"
          : "the study has no model of theirs, so import predictions that have scores, or choose other systems"));
}

ComparedCorpus ExportSources::firstCorpus() {
  const Comparison all = overallComparison();
  noteCorpus(all.corpora.front().corpus().name, all.corpora.size());
  return {all, all.corpora.front().corpus().name};
}

Table ExportSources::paperScores() { return paperTable(study_, overview()); }

Overview ExportSources::overview() {
  const CompareRequest request = withBaseline();
  return tagscope::overview(study_, request, task());
}

std::vector<Evidence> ExportSources::evidence() {
  CompareRequest request = request_.compare;
  request.baseline = baseline();
  std::vector sources{tagscope::evidence(study_, request, task())};
  if (request_.published && sources.front().task == Task::Ner) sources.push_back(publishedEvidence());
  std::erase_if(sources.front().attributes, [&](const std::string& name) { return isLeftOut(name); });
  if (sources.front().attributes.empty()) throw InputError("none of these attributes is a measure of the corpora");
  return sources;
}

GainAgainstMeasure ExportSources::gainAgainstMeasure() {
  const Evidence own = evidence().front();
  std::string system = request_.system.empty() ? request_.compare.candidate : request_.system;
  if (system.empty() && own.systems.empty()) throw InputError("this needs two systems with runs on the same corpus");
  if (system.empty())
    notes_.push_back("the system is " + (system = own.systems.front()) + "; --system chooses another");
  if (!request_.attribute.empty()) return {own, system, attributeNamed(own.task, request_.attribute).name};
  notes_.push_back("the measure is " + own.attributes.front() + "; --attribute chooses another");
  return {own, system, own.attributes.front()};
}

std::pair<std::string, std::string> ExportSources::oneSystem() {
  const std::string system = request_.system.empty() ? baseline() : request_.system;
  if (system.empty()) throw InputError("the study has no finished runs yet");
  const std::string& corpus =
      oneCorpus([&](const auto& name) { return !contents_.finishedRuns(name, system).empty(); }).name;
  if (corpora_.size() > 1 || request_.system.empty())
    notes_.push_back(fmt::format("this is {} on {}; --system and --corpus choose another", system, corpus));
  shown_ = {{corpus}, {system}};
  return {corpus, system};
}

SystemHeadroom ExportSources::headroom() {
  const auto [corpus, system] = oneSystem();
  return tagscope::headroom(study_, corpus, system);
}

SystemErrors ExportSources::errors() {
  const auto [corpus, system] = oneSystem();
  return systemErrors(study_, corpus, system, request_.compare.options.buckets);
}

WindowCosts ExportSources::costs() {
  const std::string& system = request_.system.empty() ? request_.compare.candidate : request_.system;
  WindowCosts found = anyWindowCosts(study_, mapped<std::string>(corpora_, &CorpusRecord::name), system);
  const auto systems = mapped<std::string>(found.sizes, &WindowCosts::Size::system);
  const System* wanted = system.empty() ? nullptr : contents_.systemOn(found.corpus, system);
  if (systems.empty() || (!system.empty() && (!wanted || std::ranges::count(systems, wanted->name) == 0)))
    throw InputError("this needs a model or a command that model load has run at two or more window sizes");
  if (system.empty() || corpora_.size() > 1)
    notes_.push_back(fmt::format("this is {} on {}; --system and --corpus choose another", found.name, found.corpus));
  shown_ = {{found.corpus}, systems};
  return found;
}

Levers ExportSources::levers() {
  CompareRequest request = withBaseline();
  if (request.candidate.empty()) request.candidate = defaultCandidate(contents_, request.baseline);
  const std::string& corpus =
      oneCorpus([&](const auto& name) { return !contents_.finishedRuns(name, request.baseline).empty(); }).name;
  noteCorpus(corpus, corpora_.size());
  shown_.systems = {request.baseline};
  Levers found = leversOf(study_, corpus, request);
  if (!found.taggers)
    throw InputError(fmt::format("{} was not trained on {}", inQuotes(request.baseline), inQuotes(corpus)),
                     {{"run ask first, or choose another", "baseline"}});
  return found;
}

RunThresholds ExportSources::thresholds() {
  RunThresholds found = thresholdsOf(study_, oneRun(false), request_.precision);
  if (!found.obstacle.empty())
    throw InputError(fmt::format("{} on {}: {}", found.system, found.corpus, found.obstacle));
  if (request_.precision) notes_.push_back(describe(found.figures.choices.front()));
  return found;
}

Review ExportSources::review() {
  const std::string& corpus = oneCorpus([&](const auto& name) {
                                return std::ranges::count(contents_.runs, name, &RunRecord::corpus) > 0;
                              }).name;
  noteCorpus(corpus, corpora_.size());
  return tagscope::review(study_, corpus, request_.compare.systems);
}

ExplainedGain ExportSources::gain() {
  const auto [all, corpus] = firstCorpus();
  const CompareRequest request{all.baselineName, all.candidateName, {corpus}};
  ExplainedGain kept = request_.sample ? ExplainedGain() : storedGain(study_, request);
  return kept.items.empty() ? explaining_.gain(request, request_.sample) : kept;
}

ExplainedSpan ExportSources::explanation() {
  if (request_.span.sentence != 0) {
    const RunRecord& run = oneRun(false);
    return {study_.profile(contents_.corpus(run.corpus), contents_.trainShareOf(run)), contents_.titleOf(run.system),
            explaining_.span(run, request_.span)};
  }
  const ExplainedGain all = gain();
  if (all.clearest(1).empty())
    throw InputError("context fixed none of the spans; name one with --system, --sentence, --start and --end");
  notes_.emplace_back("this is the clearest fix; --system, --sentence, --start and --end choose another span");
  return {all.pairing->profile, all.candidate, all.clearest(1).front()->explanation};
}

RunList ExportSources::runs() {
  if (!request_.system.empty()) shown_.systems = {request_.system};
  std::vector<RunRecord> chosen;
  for (const CorpusRecord* corpus : corpora_) {
    std::ranges::copy_if(contents_.runs, std::back_inserter(chosen), [&](const RunRecord& run) {
      return run.corpus == corpus->name && (request_.system.empty() || run.system == request_.system) &&
             (!request_.seed || run.seed == request_.seed);
    });
  }
  return {&contents_, chosen};
}

RunList ExportSources::curves() {
  constexpr std::size_t kMostKinds = 12;
  RunList list = runs();
  std::erase_if(list.runs, [](const RunRecord& run) { return run.curve.empty(); });
  std::set<std::pair<std::string, std::string>> kinds;
  for (const RunRecord& run : list.runs) kinds.emplace(run.corpus, run.system);
  if (kinds.size() <= kMostKinds) return list;
  const std::string first = list.runs.front().corpus;
  noteCorpus(first, corpora_.size());
  std::erase_if(list.runs, [&](const RunRecord& run) { return run.corpus != first; });
  return list;
}

GatedRuns ExportSources::gatedRuns() {
  const RunRecord& run = oneRun(true);
  GatedRuns gated{std::make_shared<GatedRun>(gatedRun(study_, contents_, run))};
  if (!request_.besideSystem.empty())
    gated.push_back(std::make_shared<GatedRun>(
        gatedRun(study_, contents_, contents_.chosenRun(run.corpus, request_.besideSystem))));
  return gated;
}

std::vector<GateSummary> ExportSources::gateSummaries() {
  std::vector<GateSummary> summaries;
  for (const auto& run : gatedRuns()) {
    std::vector<GateBreakdown>& breakdowns = summaries.emplace_back(summarise(*run)).breakdowns;
    // The first two are by outcome and by tag.
    breakdowns.erase(std::remove_if(breakdowns.begin() + 2, breakdowns.end(),
                                    [&](const GateBreakdown& each) { return isLeftOut(each.name); }),
                     breakdowns.end());
  }
  return summaries;
}

GatedSentences ExportSources::gatedSentences() {
  constexpr std::size_t kUsualSentences = 4;
  constexpr int kUsualTokens = 70;
  const GatedRuns gated = gatedRuns();
  const GatedRun& run = *gated.front();
  const int count = run.profile->text().sentenceCount();
  std::vector<int> sentences = request_.sentences;
  for (int& sentence : sentences) {
    if (sentence < 1 || sentence > count)
      throw InputError(fmt::format("there is no sentence {}; the test split has {}", sentence, count));
    --sentence;
  }
  if (sentences.empty()) {
    int room = kUsualTokens;
    const std::vector<int> ranked = sentencesByLambda(run, request_.gateFilter.apply(run));
    for (const int sentence : ranked) {
      const int length = run.profile->text().tokensOf(sentence).size();
      if (length > room || sentences.size() == kUsualSentences) continue;
      sentences.push_back(sentence);
      room -= length;
    }
    if (sentences.empty() && !ranked.empty()) sentences = {ranked.front()};
    notes_.emplace_back("these are the sentences with the lowest λ that fit a page; --sentences chooses others");
  }
  return {gated, sentences};
}

std::string ExportSources::predictions(std::string_view extension) {
  const bool jsonLines = extension == ".jsonl";
  const RunRecord& run = oneRun(false);
  const std::shared_ptr<const Corpus> corpus = study_.corpus(contents_.corpus(run.corpus));
  const SplitName name = parseSplitName(request_.split);
  const Prediction prediction = study_.prediction(run, name);
  const Split& split = corpus->scored(name);
  if (request_.offsets) return toOffsetLines(split.text, prediction, corpus->task);
  return jsonLines ? toJsonLines(split.text, prediction, corpus->task)
                   : toConll(split.text, &split.gold, prediction.tagging, corpus->task);
}

std::string ExportSources::corpusSplit(std::string_view extension) {
  const bool jsonLines = extension == ".jsonl";
  noteCorpus(corpora_.front()->name, corpora_.size());
  shown_.systems = {""};
  const std::shared_ptr<const Corpus> corpus = study_.corpus(*corpora_.front());
  const Split& split = corpus->split(parseSplitName(request_.split));
  if (split.empty()) throw InputError(fmt::format("{} has no {} split", inQuotes(corpus->name), request_.split));
  if (const auto misfits = std::ranges::count(split.gold.spans, false, &Span::fitsTokens);
      misfits > 0 && !jsonLines && !request_.offsets)
    notes_.push_back(fmt::format(
        "{} a gap or an edge inside a token, which columns cannot hold; a .jsonl file keeps them as they are",
        counted(misfits, "mention has", "mentions have")));
  return jsonLines || request_.offsets ? toOffsetLines(split.text, {split.gold}, corpus->task)
                                       : toConllDocuments(split, corpus->task);
}

MarkedCorpus ExportSources::markedGold() {
  const CorpusRecord& record = *corpora_.front();
  noteCorpus(record.name, corpora_.size());
  shown_.systems = {""};
  const std::shared_ptr<Study> original = study_.against(Gold::Original);
  const std::shared_ptr<const Corpus> now = study_.corpus(record),
                                      asRead = original->corpus(original->contents().corpus(record.name));
  MarkedCorpus marked;
  bool leavesOut = false;
  for (const SplitName name : kSplitNames) {
    const Split& split = now->split(name);
    if (split.empty()) continue;
    if (lowerCase(request_.split) != "all" && parseSplitName(request_.split) != name) {
      leavesOut = true;
      continue;
    }
    const std::vector<MarkedDocument> before = markedDocuments(split.text, {asRead->split(name).gold}, now->task);
    for (std::size_t i = 0; MarkedDocument& document : markedDocuments(split.text, {split.gold}, now->task)) {
      document.asRead = before[i++].mentions;
      marked.documents.push_back(std::move(document));
    }
  }
  if (marked.documents.empty())
    throw InputError(fmt::format("{} has no {} split", inQuotes(record.name), request_.split));
  if (leavesOut)
    notes_.push_back(fmt::format("this is the {} split; --split all gives every document", request_.split));
  return marked;
}

MarkedCorpus ExportSources::markedPredictions() {
  const RunRecord& run = oneRun(false);
  const std::shared_ptr<const Corpus> corpus = study_.corpus(contents_.corpus(run.corpus));
  const SplitName name = parseSplitName(request_.split);
  MarkedCorpus marked{markedDocuments(corpus->scored(name).text, study_.prediction(run, name), corpus->task),
                      run.system};
  for (MarkedDocument& document : marked.documents) document.about.standoff.clear();
  return marked;
}

std::string ExportSources::layout(std::string_view /*extension*/) {
  const CorpusRecord& corpus = *corpora_.front();
  noteCorpus(corpus.name, corpora_.size());
  shown_.systems = {""};
  const std::vector<FileLayout> layouts = storedLayouts(study_, corpus);
  if (layouts.empty())
    throw InputError(inQuotes(corpus.name) + " has no layout, since it is a copy, or was added by an earlier version");
  // A split that was held out comes from the first file.
  const auto own = std::ranges::find(layouts, parseSplitName(request_.split), &FileLayout::split);
  const FileLayout& found = own == layouts.end() ? layouts.front() : *own;
  notes_.push_back(fmt::format("this is how {} was read", found.file));
  return toToml(found.layout);
}

bool ExportSources::isLeftOut(const std::string& attribute) const {
  const std::vector<std::string>& wanted = request_.compare.options.attributes;
  return !request_.width.empty() && !wanted.empty() &&
         std::ranges::count(wanted, "all") + std::ranges::count(wanted, attribute) == 0;
}

std::string ExportSources::baseline() const {
  return request_.compare.baseline.empty() ? defaultBaseline(contents_) : request_.compare.baseline;
}

CompareRequest ExportSources::withBaseline() {
  CompareRequest request = request_.compare;
  request.baseline = baseline();
  if (request.baseline.empty()) throw InputError("the study has no finished runs yet");
  if (request_.compare.baseline.empty())
    notes_.push_back("the baseline is " + request.baseline + "; --baseline chooses another");
  return request;
}

const CorpusRecord& ExportSources::oneCorpus(const std::function<bool(const std::string&)>& suitable) const {
  const auto found = std::ranges::find_if(corpora_, suitable, &CorpusRecord::name);
  return found == corpora_.end() ? *corpora_.front() : **found;
}

void ExportSources::noteCorpus(const std::string& name, std::size_t choices) {
  shown_.corpora = {name};
  if (choices > 1) notes_.push_back("the corpus is " + name + "; --corpus chooses another");
}

Task ExportSources::task() {
  const Task chosen =
      oneCorpus([&](const auto& name) { return !contents_.finishedRuns(name, baseline()).empty(); }).task;
  if (request_.compare.tasksIn(contents_).size() > 1)
    notes_.push_back("the task is " + describe(chosen).name + "; --task chooses another");
  std::erase_if(shown_.corpora, [&](const std::string& name) { return contents_.corpus(name).task != chosen; });
  return chosen;
}

const RunRecord& ExportSources::oneRun(bool needsGates) {
  std::vector<RunRecord> possible = runs().runs;
  std::erase_if(possible, [&](const RunRecord& run) {
    return !run.finished() || (needsGates && request_.system.empty() && !run.hasGates);
  });
  if (possible.empty() && needsGates)
    throw InputError("no such run has gates", {{"train a system with", "decoder", "jtd"}});
  if (possible.empty()) throw InputError("there is no such finished run");
  const RunRecord& run = contents_.chosenRun(possible.front().corpus, possible.front().system, request_.seed);
  if (possible.size() > 1)
    notes_.push_back(fmt::format("the run is {} on {}, seed {}; --corpus, --system and --seed choose another",
                                 run.system, run.corpus, run.seed));
  shown_ = {{run.corpus}, {run.system, request_.besideSystem}};
  return run;
}

}  // namespace tagscope
