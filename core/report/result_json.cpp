#include "report/result_json.h"

#include <cmath>
#include <limits>

#include "analysis/examples.h"
#include "base/json.h"
#include "base/strings.h"
#include "settings/options.h"
#include "study/runs/provenance.h"
#include "wording/verdict.h"

namespace tagscope {
namespace {

Json cellJson(const Cell& cell, Json object = Json::object()) {
  object.update({{"count", cell.count},
                 {"baseline", cell.baseline},
                 {"candidate", cell.candidate},
                 {"delta", cell.delta},
                 {"low", cell.low},
                 {"high", cell.high},
                 {"p", cell.p},
                 {"q", cell.q},
                 {"significant", cell.significant()},
                 {"detectable", cell.detectable()},
                 {"stands_out", cell.standsOut},
                 {"fixed", meanCount(cell.fixed)},
                 {"broken", meanCount(cell.broken)}});
  return object;
}

Json cellsJson(const Panel& panel) {
  Json cells = Json::array();
  for (const Cell& cell : panel.cells) {
    const bool bounded = !panel.attribute->byLabel && cell.bucket.upper < std::numeric_limits<double>::max();
    cells.push_back(
        cellJson(cell, {{"name", cell.bucket.name}, {"upper", bounded ? Json(cell.bucket.upper) : Json()}}));
    if (cell.corpora > 1) cells.back()["corpora"] = cell.corpora;
  }
  return cells;
}

Json rowJson(const Comparison& comparison, const CorpusComparison& row) {
  Json object{{"task", describe(row.corpus().task).name},
              {"overall", cellJson(row.overall)},
              {"attributes", Json::object()},
              {"unavailable", Json::array()}};
  object["basis"] = nameOf(row.basis);
  object["undertrained_runs"] = row.unfinishedRuns;
  const auto rowOf = [&](const std::shared_ptr<const Comparison>& other) {
    return other ? other->findCorpus(row.corpus().name) : nullptr;
  };
  if (const CorpusComparison* control = rowOf(comparison.control))
    object["control"] = cellJson(control->overall, {{"system", control->candidateSystem}});
  if (const CorpusComparison* over = rowOf(comparison.overControl))
    object["over_control"] = cellJson(over->overall, {{"system", over->baselineSystem}});
  if (const std::optional<OwnSuggestions>& own = row.suggestions)
    object["without_suggestions"] = cellJson(own->without, {{"suggestions", own->count}, {"systems", own->proposers}});
  object["current"] = row.outdated.empty();
  object["unit"] = row.byDocument() ? "document" : "sentence";
  if (row.chosenK > 0) object["k"] = windowSizeJson(row.chosenK);
  for (const Panel& panel : row.panels) {
    if (panel.available) {
      object["attributes"][panel.attribute->name] = cellsJson(panel);
    } else {
      object["unavailable"].push_back(panel.attribute->name);
    }
  }
  return object;
}

}  // namespace

Json meanCount(double value) { return value == std::floor(value) ? Json(std::llround(value)) : Json(value); }

Json placeJson(const Corpus& corpus, const Text& text, Range tokens) {
  const int sentence = text.sentenceOf(tokens.begin), first = text.tokensOf(sentence).begin;
  return {{"document", text.documentOf(sentence) + 1},
          {"sentence", sentence + 1},
          {"start", tokens.begin - first},
          {"end", tokens.end - first},
          {"text", wordsAt(corpus, text, tokens)}};
}

Json toJson(const CorpusRecord& corpus) {
  Json object{{"name", corpus.name}, {"task", describe(corpus.task).name}, {"labels", corpus.labels}};
  if (corpus.edits > 0) object["edits"] = corpus.edits;
  if (corpus.folds > 0) object["folds"] = corpus.folds;
  for (const SplitName split : kSplitNames) {
    const SplitSize& size = corpus.size(split);
    object["splits"][nameOf(split)] = {
        {"documents", size.documents}, {"sentences", size.sentences}, {"tokens", size.tokens}, {"spans", size.spans}};
    if (size.flatSpans < size.spans)
      object["splits"][nameOf(split)]["flat_recall"] = Counts::percent(size.flatSpans, size.spans);
  }
  return object;
}

Json toJson(const std::vector<RunRecord>& runs) {
  Json list = Json::array();
  for (const RunRecord& run : runs) {
    list.push_back({{"corpus", run.corpus},
                    {"system", run.system},
                    {"seed", run.seed},
                    {"state", nameOf(run.state)},
                    {"best_epoch", orNull(run.bestEpoch)},
                    {"dev", orNull(run.dev)},
                    {"test", orNull(run.test)},
                    {"train_tokens_per_s", orNull(run.trainTokensPerSecond)},
                    {"tag_tokens_per_s", orNull(run.tagTokensPerSecond)},
                    {"seconds", orNull(run.effort.seconds)},
                    {"cost", orNull(run.effort.cost)},
                    {"flaws", run.effort.flaws.byName()},
                    {"version", run.version.empty() ? TAGSCOPE_VERSION : run.version},
                    {"note", noteOn(run)},
                    {"origin", nameOf(run.origin)},
                    {"current", run.current()},
                    {"fingerprints", run.fingerprints}});
  }
  return list;
}

Json toJson(const Contents& contents) {
  Json object{{"corpora", Json::array()},
              {"systems", Json::array()},
              {"runs", toJson(contents.runs)},
              {"sweeps", Json::object()}};
  for (std::size_t i = 0; i < contents.runs.size(); ++i) {
    if (const RunRecord& run = contents.runs[i]; !run.finalInputs.empty())
      object["runs"][i]["final_model"] = {{"current", hasCurrentFinalModel(contents.corpus(run.corpus), run)}};
  }
  for (const CorpusRecord& corpus : contents.corpora) object["corpora"].push_back(toJson(corpus));
  for (const System& system : contents.systems)
    object["systems"].push_back(
        {{"name", system.name}, {"settings", system.toJson()}, {"control", system.isControl()}});
  for (const Sweep& sweep : contents.sweeps) {
    for (const auto& [corpus, choice] : sweep.choices)
      object["sweeps"][sweep.name][corpus] = {{"system", choice.system}, {"k", windowSizeJson(choice.k)}};
  }
  return object;
}

Json toJson(const Comparison& comparison) {
  Json object{{"baseline", comparison.baselineName},
              {"candidate", comparison.candidateName},
              {"findings", Json::object()},
              {"notes", comparison.notes},
              {"corpora", Json::object()}};
  std::vector<std::string> methods;
  for (const Task task : comparison.tasks()) {
    const Comparison part = comparison.only(task);
    const Verdict verdict = verdictOf(part);
    object["findings"][describe(task).name] = verdict.text();
    Json& entry = object["verdicts"][describe(task).name] =
        cellJson(part.mean(), {{"claims", verdict.claims}, {"credits_context", verdict.creditsContext}});
    if (part.overControl) entry["over_control"] = cellJson(part.overControl->mean());
    if (part.corpora.size() > 1) {
      Json& means =
          object["means"][describe(task).name] = {{"overall", cellJson(part.mean())}, {"attributes", Json::object()}};
      for (const Panel& panel : part.bucketMeans()) means["attributes"][panel.attribute->name] = cellsJson(panel);
    }
    entry["method"] = methods.emplace_back(verdict.method);
  }
  object["method"] = join(methods, "\n");
  for (const CorpusComparison& row : comparison.corpora)
    object["corpora"][row.corpus().name] = rowJson(comparison, row);
  return object;
}

Json toJson(const Table& table) {
  Json rows = Json::array();
  for (const Table::Row& row : table.rows) {
    Json& object = rows.emplace_back(Json::object());
    for (std::size_t i = 0; i < std::min(row.size(), table.header.size()); ++i) {
      object[table.header[i]] = row[i].value ? meanCount(*row[i].value) : row[i].absent ? Json() : Json(row[i].text);
      for (const auto& [name, value] : row[i].details) object[table.header[i] + " " + name] = value;
    }
  }
  return {{"title", table.title}, {"rows", rows}, {"note", table.note}};
}

}  // namespace tagscope
