#include "app/arguments.h"
#include "app/commands.h"
#include "app/console.h"
#include "base/strings.h"
#include "report/why_tables.h"
#include "study/runs/correcting.h"
#include "study/runs/provenance.h"

namespace tagscope::cli {
namespace {

struct GoldArguments : StudyArguments {
  std::string corpus;
  std::string split = "test";
  std::vector<std::string> corrections;
  bool allowsNewLabels = false;
  bool undoes = false;
};

Correction parseCorrection(const Text& text, std::string_view given) {
  const std::size_t equals = given.find('=');
  if (equals == std::string_view::npos)
    throw InputError(fmt::format("found {}, but expected a place, = and a label, as in 12:0:2=PER", inQuotes(given)));
  const Range tokens = parsePlace(text, given.substr(0, equals));
  return {tokens.begin, tokens.end, std::string(trimBlanks(given.substr(equals + 1)))};
}

Json editJson(const Corpus& corpus, const GoldEdit& edit) {
  const Text& text = corpus.split(edit.split).text;
  Json object{{"split", nameOf(edit.split)}, {"suggested_by", edit.proposers}};
  for (const auto& [key, side] : {std::pair("removed", &edit.change.removed), {"added", &edit.change.added}}) {
    object[key] = Json::array();
    for (const Span& span : side->spans)
      object[key].emplace_back(placeJson(corpus, text, span.tokens()))["label"] = side->labels[span.label];
  }
  return object;
}

void runGold(GoldArguments& arguments) {
  const std::shared_ptr<Study> study = Study::open(arguments.study);
  const std::shared_ptr<const Corpus> corpus = study->corpus(study->contents().corpus(arguments.corpus));
  const SplitName split = parseSplitName(arguments.split);
  if (corpus->split(split).empty())
    throw InputError(fmt::format("{} has no {} split", inQuotes(corpus->name), arguments.split));
  const auto corrections = mapped<Correction>(arguments.corrections, [&](const std::string& given) {
    return parseCorrection(corpus->split(split).text, given);
  });
  if (!corrections.empty()) correctGold(*study, corpus->name, split, corrections, arguments.allowsNewLabels);
  if (arguments.undoes) undoGold(*study, corpus->name);

  const Contents contents = study->contents();
  if (const std::string note = outdatedNote(contents, corpus->name, latestSystems(contents)); !note.empty()) tell(note);
  const std::vector<GoldEdit> edits = goldEdits(*study, corpus->name);
  if (!arguments.json) return print(editsTable(*corpus, edits));
  print(Json{{"corpus", corpus->name},
             {"edits", mapped<Json>(edits, [&](const GoldEdit& edit) { return editJson(*corpus, edit); })}});
}

}  // namespace

void addGold(CLI::App& app) {
  const Command command(app, "gold", "Correct the gold, undo a correction, or list them",
                        "gold my.tagscope --corpus news --set 12:0:2=PER", runGold);
  command.app.add_option("--corpus", command->corpus, "The corpus")->required();
  command.app.add_option("--split", command->split, "train, dev or test")->capture_default_str();
  CLI::Option* set =
      command.app
          .add_option(
              "--set", command->corrections,
              "SENTENCE:START:END=LABEL, with sentences from 1 and tokens from 0; the label O removes; may be repeated")
          ->allow_extra_args(false);
  command.app.add_flag("--new-label", command->allowsNewLabels, "Allow a label that the corpus lacks")->needs(set);
  command.app.add_flag("--undo", command->undoes, "Take back the last edit")->excludes(set);
  command.app.add_flag("--list", "Only list the edits")->excludes(set)->excludes("--undo");
}

}  // namespace tagscope::cli
