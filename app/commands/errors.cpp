#include <algorithm>

#include "app/arguments.h"
#include "app/commands.h"
#include "app/console.h"
#include "base/strings.h"
#include "report/error_tables.h"

namespace tagscope::cli {
namespace {

struct ErrorsArguments : StudyArguments {
  std::string corpus;
  std::string system;
  BucketOptions buckets;
  std::optional<std::size_t> limit;
  std::string kind;
  std::string label;
  std::string string;
  int document = 0;
};

/// Nothing if no examples were asked for.
std::optional<std::vector<int>> chosenErrors(const SystemErrors& all, const ErrorsArguments& arguments) {
  std::optional<std::vector<int>> chosen;
  const auto narrow = [&](const auto& groups, auto isWanted) {
    const auto group = std::ranges::find_if(groups, isWanted);
    const std::vector<int> own = group == groups.end() ? std::vector<int>() : group->errors;
    if (!chosen) chosen = own;
    std::erase_if(*chosen, [&](int index) { return !std::ranges::binary_search(own, index); });
  };
  if (!arguments.kind.empty()) {
    const ErrorKind kind = parseKind<ErrorKind>("kind of error", arguments.kind, kErrorNames);
    narrow(all.kinds, [&](const auto& each) { return &each == &all.kinds[static_cast<std::size_t>(kind)]; });
  }
  if (!arguments.label.empty()) narrow(all.labels, [&](const auto& each) { return each.name == arguments.label; });
  if (!arguments.string.empty())
    narrow(all.strings, [&](const auto& each) { return foldCase(each.text) == foldCase(arguments.string); });
  if (arguments.document > 0)
    narrow(all.documents, [&](const auto& each) { return each.index + 1 == arguments.document; });
  return chosen;
}

Json errorJson(const SystemErrors& all, const TaggingError& error) {
  const auto placeOf = [&](Range tokens) { return placeJson(all.profile().corpus(), all.profile().text(), tokens); };
  Json object = placeOf(error.tokens);
  object.update(
      {{"kind", nameOf(error.kind)}, {"seeds", error.seeds}, {"gold", Json::array()}, {"predicted", Json::array()}});
  for (const auto& [key, spans] : {std::pair("gold", &error.gold), {"predicted", &error.found}}) {
    for (const Span& span : *spans)
      object[key].emplace_back(placeOf(span.tokens()))["label"] = all.pairing->labels[span.label];
  }
  return object;
}

Json errorsJson(const SystemErrors& all, std::size_t limit) {
  const auto scoresOf = [](const SystemErrors::Score& score) {
    return Json{{"precision", score.precision}, {"recall", score.recall}, {"f1", score.f1}};
  };
  const auto firstOf = [&](const auto& list, auto toJson) {
    return mapped<Json>(std::span(list).first(std::min(limit, list.size())), toJson);
  };
  Json object{{"corpus", all.profile().corpus().name}, {"system", all.system}, {"seeds", all.seeds()}};
  object.update(scoresOf(all.overall));
  for (std::size_t kind = 0; kind < all.kinds.size(); ++kind)
    object["kinds"][kErrorNames[kind]] = {{"count", meanCount(all.kinds[kind].count)},
                                          {"gain_if_fixed", all.kinds[kind].gainIfFixed}};
  object["labels"] = Json::object();
  for (const SystemErrors::Label& label : all.labels) {
    Json& entry = object["labels"][label.name] = scoresOf(label);
    entry.update({{"support", label.support}, {"errors", meanCount(label.count)}, {"confusions", Json::object()}});
    for (const auto& [other, count] : label.confusions) entry["confusions"][other] = meanCount(count);
  }
  object["strings"] = firstOf(all.strings, [](const SystemErrors::String& string) {
    return Json{{"text", string.text}, {"count", meanCount(string.count)}, {"train", orNull(string.inTrain)}};
  });
  object["documents"] = firstOf(all.documents, [&](const SystemErrors::Document& document) {
    return Json{{"document", document.index + 1},
                {"id", all.profile().text().document(document.index).id},
                {"count", meanCount(document.count)},
                {"gold", document.gold}};
  });
  object["attributes"] = firstOf(all.buckets, [](const SystemErrors::WeakBucket& weak) {
    const Cell& cell = weak.cell;
    return Json{{"attribute", weak.attribute->name},
                {"bucket", cell.bucket.name},
                {"range", cell.bucket.range},
                {"count", cell.count},
                {"f1", cell.candidate},
                {"low", cell.low},
                {"high", cell.high}};
  });
  object["notes"] = all.notes;
  return object;
}

void runErrors(ErrorsArguments& arguments) {
  constexpr std::size_t kUsualRows = 10, kAll = std::numeric_limits<std::size_t>::max();
  const SystemErrors all = systemErrors(*arguments.open(), arguments.corpus, arguments.system, arguments.buckets);
  std::optional<std::vector<int>> chosen = chosenErrors(all, arguments);
  if (chosen) chosen->resize(std::min(chosen->size(), arguments.limit.value_or(kAll)));
  if (arguments.json) {
    Json object = errorsJson(all, arguments.limit.value_or(kAll));
    if (chosen)
      object["examples"] = mapped<Json>(*chosen, [&](int index) { return errorJson(all, all.errors[index]); });
    return print(object);
  }
  if (chosen) return print(errorExamplesTable(all, *chosen));
  printParagraph(describe(all));
  print(errorKindsTable(all));
  for (const auto make : {errorLabelsTable, errorStringsTable, errorDocumentsTable, errorBucketsTable}) {
    Table table = make(all);
    table.keepRows(arguments.limit.value_or(kUsualRows));
    if (!table.rows.empty()) print(table);
  }
}

}  // namespace

void addErrors(CLI::App& app) {
  const Command command(app, "errors", "Show what one system gets wrong, and what to fix first",
                        "errors my.tagscope --corpus news --system flair", runErrors);
  command.app.add_option("--corpus", command->corpus, "The corpus")->required();
  command.app.add_option("--system", command->system, "The system")->required();
  command.app.add_option("--limit", command->limit, "Rows in each list; by default ten, or all in JSON")
      ->check(CLI::PositiveNumber);
  CLI::App& examples = *command.app.add_option_group("Examples", "Any of these lists the errors themselves");
  examples.add_option("--kind", command->kind, listed({kErrorNames.begin(), kErrorNames.end()}, "or"));
  examples.add_option("--label", command->label, "Those of this label");
  examples.add_option("--string", command->string, "Those of this string, in any case");
  examples.add_option("--document", command->document, "Those in this document, counted from 1")
      ->check(CLI::PositiveNumber);
  addBuckets(command.app, command->buckets);
  addOriginalGold(command.app, *command.arguments);
}

}  // namespace tagscope::cli
