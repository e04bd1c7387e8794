#include "app/arguments.h"
#include "app/commands.h"
#include "app/console.h"
#include "report/result_tables.h"
#include "study/compare/comparing.h"
#include "study/runs/editing.h"

namespace tagscope::cli {
namespace {

struct RecurrenceArguments : StudyArguments {
  std::string corpus;
  std::string system;
  std::string name;
};

void runHeadroom(RecurrenceArguments& arguments) {
  const std::shared_ptr<Study> study = arguments.open();
  const SystemHeadroom result = headroom(*study, arguments.corpus, arguments.system);
  tellProvenance(*study, {{arguments.corpus}, {arguments.system}});
  print(Result<"headroom">{result}, arguments.json);
}

void runVote(RecurrenceArguments& arguments) {
  const std::string name = arguments.name.empty() ? arguments.system + " vote" : arguments.name;
  const std::shared_ptr<Study> study = Study::open(arguments.study);
  printRuns(*study, addVote(*study, arguments.corpus, arguments.system, name), arguments.json);
}

}  // namespace

void addRecurrenceCommands(CLI::App& app) {
  const Command room(app, "headroom", "Count a system's misses that it found elsewhere in the same document",
                     "headroom my.tagscope --corpus news --system sentence", runHeadroom);
  const Command vote(app, "vote", "Give all spans of one string in a document their majority label",
                     "vote my.tagscope --corpus news --system sentence --name voted", runVote);
  for (const auto& command : {room, vote}) {
    command.app.add_option("--corpus", command->corpus, "The corpus")->required();
    command.app.add_option("--system", command->system, "A system with runs on it, trained or imported")->required();
  }
  vote.app.add_option("--name", vote->name, "The new system's name; by default the old one with vote after it");
}

}  // namespace tagscope::cli
