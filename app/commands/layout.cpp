#include <iostream>

#include "app/arguments.h"
#include "app/commands.h"
#include "app/console.h"
#include "base/json.h"
#include "corpus/io/format.h"
#include "corpus/io/layout/keys.h"

namespace tagscope::cli {

namespace {

struct LayoutArguments : JsonArguments {
  std::string file;
  ReadOptions options;
  bool ofPredictions = false;
};

Json layoutJson(const Layout& layout) {
  Json object = Json::object();
  for (const LayoutKey& key : layoutKeys()) {
    if (key.isOpen(layout)) continue;
    const LayoutKey::Values values = key.get(layout);
    object[key.name] = key.kind == LayoutKey::Kind::List   ? Json(values)
                       : key.kind == LayoutKey::Kind::Text ? Json(values[0])
                                                           : Json::parse(values[0]);
  }
  return object;
}

void runLayout(LayoutArguments& arguments) {
  ProposedLayout proposed = proposeLayout(
      arguments.file, {arguments.options, arguments.ofPredictions ? Purpose::GoldAndPredicted : Purpose::Tags});
  // Predictions need no gold beside them.
  if (proposed.fault && arguments.ofPredictions)
    proposed = proposeLayout(arguments.file, {arguments.options, Purpose::Predicted});
  // A layout that does not work is still the best start for one that does.
  if (!arguments.json) std::cout << toToml(proposed.layout) << std::flush;
  if (proposed.fault) std::rethrow_exception(proposed.fault);
  if (arguments.json) print(layoutJson(proposed.layout));
}

}  // namespace

void addLayout(CLI::App& app) {
  const Command command(app, "layout", "Print how a file is read, as TOML that --layout takes",
                        "layout train.csv --task ner > layout.toml", runLayout);
  command.app.add_option("file", command->file, "A file, or a folder of them")->required();
  addTask(command.app, [&options = command->options](Task task) { options.task = task; });
  command.app.add_flag("--predictions", command->ofPredictions,
                       "The file holds predictions, perhaps beside their gold");
  addReadOptions(command.app, command->options);
}

}  // namespace tagscope::cli
