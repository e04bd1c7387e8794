#include "app/arguments.h"
#include "app/commands.h"
#include "app/console.h"
#include "report/error_tables.h"

namespace tagscope::cli {
namespace {

struct FindArguments : StudyArguments {
  std::string corpus;
  Query query;
};

void runFind(FindArguments& arguments) {
  if (trimBlanks(arguments.query.text).empty()) throw InputError("found no text to look for");
  const std::shared_ptr<Study> study = arguments.open();
  const std::shared_ptr<const Corpus> corpus = study->corpus(study->contents().corpus(arguments.corpus));
  const std::vector<Hit> hits = findInCorpus(*corpus, arguments.query);
  if (!arguments.json) return print(hitsTable(*corpus, hits));
  Json object{{"corpus", corpus->name}, {"count", hits.size()}, {"labels", Json::object()}, {"hits", Json::array()}};
  for (const auto& [label, count] : countsByLabel(hits)) object["labels"][label] = count;
  for (const Hit& hit : hits) {
    const Text& text = corpus->split(hit.split).text;
    object["hits"]
        .emplace_back(placeJson(*corpus, text, hit.tokens))
        .update({{"split", nameOf(hit.split)},
                 {"label", hit.label},
                 {"context", wordsAt(*corpus, text, text.tokensOf(text.sentenceOf(hit.tokens.begin)))}});
  }
  print(object);
}

}  // namespace

void addFind(CLI::App& app) {
  const Command command(app, "find", "List where a corpus has some words, and how they are labelled",
                        "find my.tagscope --corpus news 'New York'", runFind);
  command.app.add_option("text", command->query.text, "Whole words, in any letter case")->required();
  command.app.add_option("--corpus", command->corpus, "The corpus")->required();
  command.app.add_flag("--pattern", command->query.isPattern, "The text is a regular expression");
  addOriginalGold(command.app, *command.arguments);
}

}  // namespace tagscope::cli
