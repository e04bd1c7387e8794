#include "analysis/examples.h"

#include <algorithm>
#include <array>

#include "app/arguments.h"
#include "app/commands.h"
#include "app/console.h"
#include "base/strings.h"
#include "report/result_tables.h"

namespace tagscope::cli {
namespace {

struct ExamplesArguments : StudyArguments {
  CompareRequest request;
  std::string corpus;
  std::string attribute;
  std::string bucket;
  ExampleFilter filter;
  std::size_t limit = 0;
  bool byProbability = false;
};

Json exampleJson(const Pairing& pairing, const Example& example) {
  const Profile& profile = *pairing.profile;
  const Text& text = profile.text();
  const int sentence = profile.sentenceOf(example.unit.begin), first = text.tokensOf(sentence).begin;
  const auto spanJson = [&](const Span& span, int label) {
    return Json{{"text", wordsAt(profile.corpus(), text, span.tokens())},
                {"label", pairing.labels[label]},
                {"start", span.begin - first},
                {"end", span.end - first}};
  };
  const auto spansThere = [&](const Spans& spans) {
    Json list = Json::array();
    for (const Span& span : overlapping(text, spans, example.span.tokens())) list.push_back(spanJson(span, span.label));
    return list;
  };
  Json object = spanJson(example.unit, example.span.label);
  object.update({{"change", nameOf(example.change)},
                 {"error", nameOf(example.error)},
                 {"probability", example.probability ? Json(*example.probability) : Json()},
                 {"document", text.documentOf(sentence) + 1},
                 {"sentence", sentence + 1},
                 {"context", wordsAt(profile.corpus(), text, text.tokensOf(sentence))},
                 {"baseline_right", example.baselineRight},
                 {"candidate_right", example.candidateRight},
                 {"gold", spansThere(profile.gold())},
                 {"baseline", spansThere(pairing.baseline[example.baselineSeed])},
                 {"candidate", spansThere(pairing.candidate[example.candidateSeed])}});
  return object;
}

void runExamples(ExamplesArguments& arguments) {
  CompareRequest& request = arguments.request;
  request.corpora = {arguments.corpus};
  request.options.attributes = {arguments.attribute.empty() ? std::string(CompareOptions::kNoAttributes)
                                                            : arguments.attribute};
  const std::shared_ptr<Study> study = arguments.open();
  const Comparison comparison = compareOrRefuse(*study, request);
  tellProvenance(*study, {request.corpora, {request.baseline, request.candidate}});
  const Pairing& pairing = *comparison.corpora.front().pairing;
  if (const std::string& label = arguments.filter.label; !label.empty() && !pairing.labels.contains(label)) {
    throw InputError(unknownName("label", label, pairing.labels.strings()));
  }
  const Attribute* attribute = comparison.corpora.front().findAttribute(arguments.attribute);
  const bool withShared = arguments.filter.change == Change::Shared;
  std::vector<Example> examples = arguments.filter.apply(
      pairing, examplesOf(pairing, attribute, arguments.bucket, request.options.buckets, withShared));

  if (arguments.byProbability) std::ranges::stable_sort(examples, std::greater(), &Example::probability);

  Json counts = Json::object();
  std::vector<std::string> summary;
  for (std::size_t change = 0; change < kChangeNames.size() - (withShared ? 0 : 1); ++change) {
    const auto count = std::ranges::count(examples, static_cast<Change>(change), &Example::change);
    counts[kChangeNames[change]] = count;
    summary.push_back(fmt::format("{} {}", withCommas(count), kChangeNames[change]));
  }
  if (arguments.limit > 0 && examples.size() > arguments.limit) examples.resize(arguments.limit);
  if (!arguments.json) {
    Table table = examplesTable(pairing, examples);
    table.keepColumns({"Change", "Text", "Label", "Error", "Seeds right", "Probability", "Sentence", "Context"});
    table.note = listed(summary) + ". Removed and added are false positives.";
    print(table);
    return;
  }
  Json list = Json::array();
  for (const Example& example : examples) list.push_back(exampleJson(pairing, example));
  print(Json{{"corpus", arguments.corpus},
             {"baseline_seeds", pairing.baseline.size()},
             {"candidate_seeds", pairing.candidate.size()},
             {"counts", counts},
             {"examples", list}});
}

}  // namespace

void addExamples(CLI::App& app) {
  const Command command(
      app, "examples", "List what a candidate fixed and broke",
      "examples my.tagscope --baseline sentence --candidate wide --corpus news --attribute eCon --bucket XS",
      runExamples);
  addSystems(command.app, command->request, true);
  command.app.add_option("--corpus", command->corpus, "The corpus")->required();
  CLI::Option* attribute =
      command.app.add_option("--attribute", command->attribute, "Only one bucket of this attribute");
  attribute->needs(command.app.add_option("--bucket", command->bucket, "That bucket's name")->needs(attribute));
  addOriginalGold(command.app, *command.arguments);
  addBuckets(command.app, command->request.options.buckets);

  ExampleFilter& filter = command->filter;
  command.app.add_option_function<std::string>(
      "--change",
      [&filter](const std::string& name) { filter.change = parseKind<Change>("change", name, kChangeNames); },
      "fixed or broken spans, removed or added false positives, or the shared errors that are otherwise left out");
  command.app.add_option_function<std::string>(
      "--error",
      [&filter](const std::string& name) { filter.error = parseKind<ErrorKind>("kind of error", name, kErrorNames); },
      "wrong-label, wrong-boundary, both, missed or spurious");
  command.app.add_option("--label", filter.label, "Only this label");
  command.app.add_option("--text", filter.text, "Only sentences that hold this text, in any case");
  command.app.add_flag("--by-probability", command->byProbability, "The surest first, whatever the change");
  command.app.add_option("--limit", command->limit, "List at most this many")->check(CLI::PositiveNumber);
}

}  // namespace tagscope::cli
