#pragma once

// Every result that has a name, once. The commands, the exports, the report and the pages all read this list.

#include <algorithm>
#include <functional>
#include <string_view>
#include <tuple>

#include "report/cost_tables.h"
#include "report/error_tables.h"
#include "report/export_sources.h"
#include "report/lever_tables.h"
#include "report/overview_tables.h"
#include "report/result_json.h"
#include "report/result_tables.h"
#include "report/study_tables.h"
#include "report/why_tables.h"

namespace tagscope {

/// A string that can be a template's argument, so that a misspelt name does not compile.
template <std::size_t Size>
struct ResultName {
  constexpr ResultName(const char (&given)[Size]) { std::copy_n(given, Size, text); }
  constexpr std::string_view view() const { return {text, Size - 1}; }

  char text[Size]{};
};

template <auto Source>
using ValueOf = decltype((std::declval<ExportSources&>().*Source)());

/// A result without a chart: its name, where an export gets it, its table, and its JSON if that is more than the table.
template <ResultName Name, auto Source, Table (*MakeTable)(const ValueOf<Source>&),
          Json (*MakeJson)(const ValueOf<Source>&) = nullptr>
struct Listed {
  using Value = ValueOf<Source>;
  static constexpr std::string_view kName = Name.view();
  static constexpr auto kTag = Name;
  static constexpr auto kSource = Source;
  static constexpr auto kTable = MakeTable;
  static constexpr auto kJson = MakeJson;
  static constexpr bool kHasChart = false;
};

/// One that ui/charts/charts.h also has a function to draw.
template <ResultName Name, auto Source, Table (*MakeTable)(const ValueOf<Source>&),
          Json (*MakeJson)(const ValueOf<Source>&) = nullptr>
struct Charted : Listed<Name, Source, MakeTable, MakeJson> {
  static constexpr bool kHasChart = true;
};

inline Table asItIs(const Table& table) { return table; }

using Results = std::tuple<  //
    Charted<"heatmap", &ExportSources::comparison, cellsTable, toJson>,
    Listed<"table", &ExportSources::overview, overviewTable>, Listed<"scores", &ExportSources::paperScores, asItIs>,
    Charted<"errors", &ExportSources::errors, errorKindsTable, toJson>,
    Charted<"error-labels", &ExportSources::errors, errorLabelsTable>,
    Charted<"error-strings", &ExportSources::errors, errorStringsTable>,
    Charted<"error-documents", &ExportSources::errors, errorDocumentsTable>,
    Charted<"error-buckets", &ExportSources::errors, errorBucketsTable>,
    Charted<"gains", &ExportSources::overview, gainsTable>, Charted<"window", &ExportSources::overview, seedsTable>,
    Charted<"cost", &ExportSources::costs, costsTable, toJson>, Charted<"seeds", &ExportSources::overview, seedsTable>,
    Charted<"length", &ExportSources::comparisonByLength, cellsTable>,
    Charted<"confusions", &ExportSources::firstCorpus, confusionsTable>,
    Charted<"spider", &ExportSources::evidence, measuresTable>,
    Charted<"spider-by-corpus", &ExportSources::evidence, measuresTable>,
    Charted<"correlations", &ExportSources::evidence, correlationsTable>,
    Charted<"scatter", &ExportSources::gainAgainstMeasure, scatterTable>,
    Charted<"gates", &ExportSources::gatedSentences, gateSentencesTable>,
    Charted<"lambda", &ExportSources::gateSummaries, gateGroupsTable>,
    Charted<"lambda-by-tag", &ExportSources::gateSummaries, gateGroupsTable>,
    Charted<"lambda-by-attribute", &ExportSources::gateSummaries, gateGroupsTable>,
    Charted<"headroom", &ExportSources::headroom, headroomTable, toJson>,
    Charted<"sources", &ExportSources::gain, sourcesTable, toJson>,
    Charted<"explanation", &ExportSources::explanation, explanationTable, toJson>,
    Charted<"calibration", &ExportSources::comparisonWithProbabilities, calibrationTable>,
    Charted<"levers", &ExportSources::levers, leversTable, leversJson>,
    Charted<"data", &ExportSources::levers, dataTable, dataJson>,
    Listed<"encoders", &ExportSources::levers, encodersTable, encodersJson>,
    Charted<"precision-recall", &ExportSources::thresholds, thresholdsTable, thresholdsJson>,
    Listed<"suspects", &ExportSources::review, suspectsTable, toJson>,
    Charted<"curves", &ExportSources::curves, curvesTable>, Listed<"runs", &ExportSources::runs, runsTable>>;

/// Calls `visit` with an empty value of each entry's type.
template <class Visit>
constexpr void forEachResult(const Visit& visit) {
  std::apply([&](auto... entries) { (visit(entries), ...); }, Results());
}

constexpr std::size_t indexOfResult(std::string_view name) {
  std::size_t index = 0, count = 0;
  forEachResult([&](auto entry) {
    ++count;
    index = entry.kName == name ? count : index;
  });
  return index - 1;
}

/// A result that has been worked out, with its table. The value must outlive it.
template <ResultName Name>
struct Result {
  using Entry = std::tuple_element_t<indexOfResult(Name.view()), Results>;
  using Value = Entry::Value;

  const Value& value;
  Table table = Entry::kTable(value);
};

template <ResultName Name>
auto jsonOf(const Result<Name>& result) {
  const std::function own = Result<Name>::Entry::kJson;
  return own ? own(result.value) : toJson(result.table);
}

}  // namespace tagscope
