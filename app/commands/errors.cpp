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

void runErrors(ErrorsArguments& arguments) {
  constexpr std::size_t kUsualRows = 10, kAll = std::numeric_limits<std::size_t>::max();
  const SystemErrors all = systemErrors(*arguments.open(), arguments.corpus, arguments.system, arguments.buckets);
  std::optional<std::vector<int>> chosen = chosenErrors(all, arguments);
  if (chosen) chosen->resize(std::min(chosen->size(), arguments.limit.value_or(kAll)));
  if (arguments.json) {
    Json object = jsonOf(Result<"errors">{all});
    for (const char* list : {"strings", "documents", "attributes"}) {
      auto& items = object[list].get_ref<Json::array_t&>();
      items.resize(std::min(items.size(), arguments.limit.value_or(kAll)));
    }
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
