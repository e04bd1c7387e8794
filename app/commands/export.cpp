#include "app/arguments.h"
#include "app/commands.h"
#include "app/console.h"
#include "base/strings.h"
#include "corpus/io/output/for_tools.h"
#include "report/exports.h"

namespace tagscope::cli {
namespace {

struct ExportArguments : StudyArguments {
  Exporter exporter;
  std::string what;
  std::string out;
  ExportRequest request;
};

void runExport(ExportArguments& arguments) {
  const std::vector<std::string> notes =
      arguments.exporter(arguments.open(), arguments.what, arguments.request, arguments.out);
  for (const std::string& note : notes) tell(note);
  tell("wrote " + arguments.out);
  if (arguments.json) print(Json{{"file", arguments.out}, {"notes", notes}});
}

}  // namespace

void addExport(CLI::App& app, Exporter exporter) {
  const Command command(app, "export", "Write a chart, a table, a corpus, predictions or a whole report to a file",
                        "export my.tagscope heatmap --baseline sentence --candidate wide --out heatmap.pdf", runExport);
  command->exporter = std::move(exporter);
  ExportRequest& request = command->request;
  command.app.add_option("what", command->what, listed(exportNames(), "or"))->required();
  command.app
      .add_option("--out", command->out,
                  "Its extension picks the format: svg, pdf or png for a chart, csv, tex or json for its figures")
      ->required();
  command.app.add_option("--width", request.width,
                         "A chart's printed width: column (7.7 cm), full (16 cm), slide, or a length such as 12cm");
  command.app.add_flag("--bare", request.bare, "Leave out a chart's title and notes, and print them as a caption");
  addSystems(command.app, request.compare, false);
  addScope(command.app, request.compare);
  addBuckets(command.app, request.compare.options.buckets);
  addAttributes(command.app, request.compare.options);
  addOriginalGold(command.app, *command.arguments);
  addFixed(command.app, request.compare.options);
  command.app.add_option("--systems", request.compare.systems, "Where all systems are shown, only these, with commas")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.app.add_option("--system", request.system,
                         "For errors, precision-recall, predictions, gates, curves, headroom and scatter");
  command.app.add_option("--seed", request.seed, "By default the one with the best dev score");
  command.app
      .add_option("--split", request.split, "For predictions: dev or test; for corpus, train too, or all with --format")
      ->capture_default_str();
  command.app.add_option("--format", request.format,
                         "For corpus and predictions: " + listed(outputFormatNames(/*ofTools=*/true), "or"));
  command.app.add_flag("--offsets", request.offsets, "For predictions: whole documents, with spans in code points");
  command.app.add_option("--sentence", request.span.sentence,
                         "For explanation: the span's test sentence, counted from 1");
  command.app.add_option("--start", request.span.start, "Its first token there, counted from 0");
  command.app.add_option("--end", request.span.end, "The token after its last");
  command.app.add_option("--label", request.span.label, "Its label, if not the gold one");
  command.app
      .add_option("--sample", request.sample,
                  "For sources: how many spans to explain, if not those that the study has, or else 200")
      ->check(CLI::Range(1, 100'000'000));
  command.app.add_option("--precision", request.precision, "For precision-recall: the wanted one, such as 95");
  command.app.add_option("--attribute", request.attribute, "For scatter");
  command.app.add_flag("--published", request.published,
                       "Add the figures of Fu et al. 2021 to spider charts and correlations");
  command.app.add_option("--beside", request.besideSystem, "For gates: a second system");
  command.app.add_option("--sentences", request.sentences, "For gates: test sentences, counted from 1, such as 4,17")
      ->delimiter(',')
      ->allow_extra_args(false);
  addGateFilter(command.app, request.gateFilter);
}

}  // namespace tagscope::cli
