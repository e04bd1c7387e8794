#include "ui/export/report.h"

#include <algorithm>

#include "report/error_tables.h"
#include "report/paper_table.h"
#include "report/result_tables.h"
#include "report/study_tables.h"
#include "report/why_tables.h"
#include "study/compare/groups.h"
#include "study/compare/pairs.h"
#include "study/runs/provenance.h"
#include "study/taggers/explaining.h"
#include "ui/charts/charts.h"
#include "ui/charts/tagged_text.h"
#include "ui/export/inline_svg.h"
#include "ui/text.h"
#include "wording/verdict.h"

namespace tagscope::ui {
namespace {

constexpr const char* kReportStyle = R"(
body { font: 15px/1.5 Roboto, Helvetica, Arial, sans-serif; color: #1b2330; max-width: 1130px; margin: 2em auto; padding: 0 1em; }
h2 { margin-top: 2.2em; border-bottom: 1px solid #d3d9e2; } a, summary { color: #2563c9; cursor: pointer; }
figure { margin: 1em 0 0 -16px; } svg { max-width: 100%; height: auto; } .scroll { overflow-x: auto; margin: 1em 0; }
table { border-collapse: collapse; font-size: 13px; } caption { text-align: left; font-weight: bold; font-size: 15px; white-space: nowrap; padding-bottom: .4em; }
td { padding: 3px 10px; border-bottom: 1px solid #e9ecf1; white-space: nowrap; } thead td, .note { color: #626d7e; font-size: 13px; }
.number { text-align: right; font-variant-numeric: tabular-nums; }
)";

Exhibit tableOnly(Table table) { return {.table = std::move(table)}; }

/// One sentence, with the gold and some systems under it.
Exhibit inItsSentence(const Pairing& pairing, Range focus, const QString& title,
                      std::vector<TaggedText::Lane> systems) {
  const Profile& profile = *pairing.profile;
  const int sentence = profile.sentenceOf(focus.begin);
  TaggedText content{
      {pairing.profile, &profile.text()}, profile.task(), {sentence, sentence + 1}, pairing.labels, std::move(systems)};
  content.lanes.insert(content.lanes.begin(), {"gold", profile.gold()});
  content.focus = focus;
  content.notesOmissions = false;
  Figure figure = taggedText(std::move(content));
  figure.title = qformat("{}: sentence {} of {}", title.toStdString(), sentence + 1, profile.corpus().name);
  return {.figure = std::move(figure)};
}

void addClearestChanges(Report::Section& section, const Comparison& comparison, const CorpusComparison& row) {
  constexpr int kEach = 2;
  const Pairing& pairing = *row.pairing;
  std::map<Change, int> shown;
  for (const Example& example : examplesOf(pairing, nullptr, {}, {})) {
    if (example.change > Change::Broken || ++shown[example.change] > kEach) continue;
    section.exhibits.push_back(inItsSentence(pairing, example.span.tokens(), qs(capitalised(nameOf(example.change))),
                                             {{qs(comparison.baseline), pairing.baseline[example.baselineSeed]},
                                              {qs(comparison.candidate), pairing.candidate[example.candidateSeed]}}));
  }
}

void addErrors(Report& report, const Study& study, const Contents& contents, const CompareRequest& request,
               const std::string& corpus) {
  constexpr std::size_t kMostRows = 10, kExamples = 3;
  const std::string candidate =
      request.candidate.empty() ? defaultCandidate(contents, request.baseline) : request.candidate;
  for (const std::string& system : {request.baseline, candidate}) {
    if (contents.finishedRuns(corpus, system).empty()) continue;
    const SystemErrors errors = systemErrors(study, corpus, system, request.options.buckets);
    Report::Section section{
        fmt::format("Errors of {} on {}", errors.system, corpus), {describe(errors)}, {exhibitOf<"errors">(errors)}};
    for (const auto make : {errorLabelsTable, errorStringsTable, errorBucketsTable}) {
      section.exhibits.push_back(tableOnly(make(errors)));
      section.exhibits.back().table.keepRows(kMostRows);
    }
    for (const SystemErrors::String& string :
         std::span(errors.strings).first(std::min(kExamples, errors.strings.size()))) {
      const TaggingError& error = errors.errors[string.errors.front()];
      section.exhibits.push_back(inItsSentence(*errors.pairing, error.tokens, qformat("“{}”", string.text),
                                               {{qs(errors.system), errors.pairing->candidate[error.firstSeed]}}));
    }
    report.sections.push_back(std::move(section));
  }
}

void addComparison(Report& report, const Study& study, CompareRequest request, const Progress& progress) {
  const Comparison comparison = compare(study, request, progress);
  if (comparison.corpora.empty()) return;
  const Verdict verdict = verdictOf(comparison);
  Report::Section section{fmt::format("{}: {} against {}", describe(comparison.tasks().front()).title,
                                      comparison.candidate, comparison.baseline),
                          {typesetGains(qs(verdict.text())).toStdString(), "Method. " + verdict.method}};
  request.options.attributes = {kLengthAttribute};
  section.exhibits = {tableOnly(answerTable(comparison)), tableOnly(overallTable(comparison)),
                      exhibitOf<"heatmap">(comparison), exhibitOf<"length">(compare(study, request, progress))};
  if (Exhibit calibration = exhibitOf<"calibration">(comparison); calibration.hasTable())
    section.exhibits.push_back(std::move(calibration));
  // What a control changes is noise, and worth no examples.
  if (study.contents().isControl(request.candidate)) return report.sections.push_back(std::move(section));
  for (const CorpusComparison& row : comparison.corpora) {
    section.exhibits.push_back(exhibitOf<"confusions">({comparison, row.corpus().name}));
    addClearestChanges(section, comparison, row);
    // Explaining may take minutes, so the report shows what has been explained.
    const ExplainedGain gain = storedGain(study, {request.baseline, request.candidate, {row.corpus().name}});
    if (!gain.items.empty()) section.exhibits.push_back(exhibitOf<"sources">(gain));
    for (const ExplainedGain::Item* item : gain.clearest(3))
      section.exhibits.push_back(
          {.figure = exhibitOf<"explanation">({row.pairing->profile, gain.candidate, item->explanation}).figure});
  }
  report.sections.push_back(std::move(section));
}

void addMeasures(Report& report, const Evidence& own) {
  Report::Section section{
      describe(own.task).title + ": measures and advice",
      {},
      {exhibitOf<"spider">({own}), exhibitOf<"spider-by-corpus">({own}), exhibitOf<"correlations">({own})}};
  const Advice advice = advise(own);
  section.paragraphs = {advice.basis};
  for (const Advice::Item& item : advice.items) section.paragraphs.push_back(item.claim + " " + item.evidence);
  for (const auto& [system, row] : own.correlations) {
    const auto strongest =
        std::ranges::max_element(row, {}, [](const auto& entry) { return std::abs(entry.second.rho); });
    section.exhibits.push_back(exhibitOf<"scatter">({own, system, strongest->first}));
  }
  report.sections.push_back(std::move(section));
}

void addHeadroom(Report& report, const Study& study, const Contents& contents, const CompareRequest& request) {
  Report::Section section{"Headroom of " + request.baseline,
                          provenanceNotes(contents, {request.corpora, {request.baseline}})};
  for (const CorpusRecord* corpus : request.corporaIn(contents)) {
    if (!contents.finishedRuns(corpus->name, request.baseline).empty())
      section.exhibits.push_back(exhibitOf<"headroom">(headroom(study, corpus->name, request.baseline)));
  }
  if (!section.exhibits.empty()) report.sections.push_back(std::move(section));
}

/// Where more than context has been measured.
void addLevers(Report& report, const Study& study, const CompareRequest& request, const std::string& corpus,
               const Progress& progress) {
  const Levers levers = leversOf(study, corpus, request, progress);
  if (!levers.of(Lever::Data) && !levers.of(Lever::Encoder)) return;
  Report::Section section{"What would help most on " + corpus, {levers.finding()}, {exhibitOf<"levers">(levers)}};
  if (levers.of(Lever::Data)) section.exhibits.push_back(exhibitOf<"data">(levers));
  if (levers.of(Lever::Encoder)) section.exhibits.push_back(exhibitOf<"encoders">(levers));
  report.sections.push_back(std::move(section));
}

void addSuspects(Report& report, const Study& study, const Contents& contents,
                 const std::vector<const CorpusRecord*>& corpora) {
  constexpr std::size_t kMostListed = 20;
  Report::Section section{"The most suspect labels"};
  for (const CorpusRecord* corpus : corpora) {
    const auto counts = [&](const RunRecord& run) {
      return run.corpus == corpus->name && run.finished() && !contents.isControl(run.system) &&
             contents.system(run.system).voteOver().empty();
    };
    if (std::ranges::none_of(contents.runs, counts)) continue;
    Table table = suspectsTable(review(study, corpus->name));
    table.keepRows(kMostListed);
    if (!table.rows.empty()) section.exhibits.push_back(tableOnly(std::move(table)));
  }
  if (!section.exhibits.empty()) report.sections.push_back(std::move(section));
}

void addGates(Report& report, const Study& study, const Contents& contents, const std::string& corpus) {
  constexpr std::size_t kSentences = 2;
  Report::Section section{"Gates on " + corpus};
  std::vector<GateSummary> summaries;
  std::vector<std::string> systems;
  for (const System& system : contents.systems) {
    const std::vector<const RunRecord*> runs = contents.finishedRuns(corpus, system.name);
    if (runs.empty() || !runs.front()->hasGates) continue;
    const auto run = std::make_shared<GatedRun>(gatedRun(study, contents, contents.chosenRun(corpus, system.name)));
    summaries.push_back(summarise(*run));
    systems.push_back(system.name);
    std::vector<int> sentences = sentencesByLambda(*run, GateFilter().apply(*run));
    sentences.resize(std::min(sentences.size(), kSentences));
    section.exhibits.push_back(exhibitOf<"gates">({{run}, sentences}));
  }
  if (summaries.empty()) return;
  section.paragraphs = provenanceNotes(contents, {{corpus}, systems});
  section.exhibits.insert(section.exhibits.end(), {exhibitOf<"lambda">(summaries),
                                                   {.figure = exhibitOf<"lambda-by-tag">(summaries).figure},
                                                   {.figure = exhibitOf<"lambda-by-attribute">(summaries).figure}});
  report.sections.push_back(std::move(section));
}

void addRuns(Report& report, const Contents& contents, const std::vector<const CorpusRecord*>& corpora) {
  Report::Section section{"Corpora, systems and runs"};
  std::vector<CorpusRecord> records;
  std::vector<RunRecord> all;
  for (const CorpusRecord* corpus : corpora) {
    if (!records.emplace_back(*corpus).description.empty())
      section.paragraphs.push_back(corpus->name + ": " + corpus->description);
    std::vector<RunRecord> runs;
    std::ranges::copy_if(contents.runs, std::back_inserter(runs),
                         [&](const RunRecord& run) { return run.corpus == corpus->name; });
    if (std::ranges::any_of(runs, [](const RunRecord& run) { return !run.curve.empty(); }))
      section.exhibits.push_back(exhibitOf<"curves">({&contents, runs}));
    all.insert(all.end(), runs.begin(), runs.end());
  }
  Table runs = runsTable(contents, all);
  runs.header.emplace_back("Version");
  for (std::size_t i = 0; i < all.size(); ++i) runs.rows[i].emplace_back(all[i].version);
  section.exhibits.insert(section.exhibits.begin(),
                          {tableOnly(corporaTable(records)), tableOnly(systemsTable(contents)), tableOnly(runs)});
  if (Table settings = settingsTable(contents); settings.header.size() > 1)
    section.exhibits.insert(section.exhibits.begin() + 2, tableOnly(settings));
  report.sections.push_back(std::move(section));
}

}  // namespace

Report collectReport(const Study& study, CompareRequest request, const Progress& progress) {
  const Contents contents = study.contents();
  if (request.baseline.empty()) request.baseline = defaultBaseline(contents);
  Report report{study.path().stem().string()};
  if (std::vector<std::string> notes = provenanceNotes(contents, {request.corpora}); !notes.empty())
    report.sections.push_back({"Where the figures come from", std::move(notes)});
  for (const Task task : request.tasksIn(contents)) {
    if (!request.baseline.empty()) {
      const Overview results = overview(study, request, task, progress);
      if (!results.corpora.empty()) {
        report.sections.push_back(
            {describe(task).title + ": overview",
             {},
             {exhibitOf<"scores">(paperTable(study, results)), exhibitOf<"table">(results), exhibitOf<"gains">(results),
              exhibitOf<"window">(results), exhibitOf<"seeds">(results)}});
        for (const std::string& corpus : results.corpora) {
          if (const WindowCosts costs = anyWindowCosts(study, {corpus}, request.candidate); !costs.sizes.empty())
            report.sections.back().exhibits.push_back(exhibitOf<"cost">(costs));
        }
      }
    }
    CompareRequest onTask = request;
    onTask.task = task;
    for (const auto& [baseline, system] : naturalPairs(contents, onTask)) {
      if (request.candidate.empty() || system == request.candidate)
        addComparison(report, study, {baseline, system, request.corpora, task, request.options}, progress);
    }
    addMeasures(report, evidence(study, request, task, progress));
  }
  const std::vector<const CorpusRecord*> corpora = request.corporaIn(contents);
  for (const CorpusRecord* corpus : corpora) addErrors(report, study, contents, request, corpus->name);
  for (const CorpusRecord* corpus : corpora) addLevers(report, study, request, corpus->name, progress);
  addHeadroom(report, study, contents, request);
  for (const CorpusRecord* corpus : corpora) addGates(report, study, contents, corpus->name);
  addSuspects(report, study, contents, corpora);
  addRuns(report, contents, corpora);
  return report;
}

std::string toHtml(const Report& report) {
  std::string contents, body;
  InlineSvgs figures;
  for (std::size_t i = 0; i < report.sections.size(); ++i) {
    const Report::Section& section = report.sections[i];
    contents += fmt::format("<li><a href=\"#s{}\">{}</a></li>\n", i, escapeHtml(section.heading));
    body += fmt::format("<h2 id=\"s{}\">{}</h2>\n", i, escapeHtml(section.heading));
    for (const std::string& paragraph : section.paragraphs) body += "<p>" + escapeHtml(paragraph) + "</p>\n";
    for (const Exhibit& exhibit : section.exhibits) {
      if (exhibit.hasFigure()) body += "<figure>" + figures.add(exhibit.figure) + "</figure>\n";
      if (exhibit.table.rows.empty()) continue;
      const std::string table = "<div class=\"scroll\">" + exhibit.table.toHtml() + "</div>\n";
      body += exhibit.hasFigure() ? "<details><summary>Numbers</summary>" + table + "</details>\n" : table;
    }
  }
  return fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" "
      "content=\"width=device-width\">\n"
      "<title>{0}</title>\n<style>{1}</style>\n</head>\n<body>\n<h1>{0}</h1>\n<p class=\"note\">A study report by "
      "Tagscope {2}</p>\n"
      "<ul>\n{3}</ul>\n{4}</body>\n</html>\n",
      escapeHtml(report.title), kReportStyle + figures.style(), TAGSCOPE_VERSION, contents, body);
}

}  // namespace tagscope::ui
