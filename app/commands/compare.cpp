#include "app/arguments.h"
#include "app/commands.h"
#include "app/console.h"

namespace tagscope::cli {
namespace {

struct CompareArguments : StudyArguments {
  CompareRequest request;
};

void runCompare(CompareArguments& arguments) {
  printComparison(compareOrRefuse(*arguments.open(), arguments.request), arguments.json);
}

}  // namespace

void addCompare(CLI::App& app) {
  const Command command(app, "compare", "Show where a candidate gains over a baseline",
                        "compare my.tagscope --baseline sentence --candidate wide", runCompare);
  addSystems(command.app, command->request, true);
  addScope(command.app, command->request);
  addBuckets(command.app, command->request.options.buckets);
  addAttributes(command.app, command->request.options);
  addOriginalGold(command.app, *command.arguments);
  addFixed(command.app, command->request.options);
}

}  // namespace tagscope::cli
