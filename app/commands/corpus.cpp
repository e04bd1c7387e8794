#include "app/arguments.h"
#include "app/commands.h"
#include "app/console.h"
#include "base/strings.h"
#include "corpus/folds.h"
#include "corpus/io/split_files.h"
#include "report/study_tables.h"
#include "study/runs/catalog.h"
#include "study/runs/editing.h"
#include "study/runs/extending.h"
#include "study/runs/provenance.h"

namespace tagscope::cli {
namespace {

struct CorpusArguments : StudyArguments {
  CorpusSource source;
  std::vector<std::filesystem::path> files;
};

struct FoldArguments : StudyArguments {
  std::string corpus;
  std::string name;
  int folds = kUsualFolds;
};

struct ExtendArguments : StudyArguments {
  ExtensionRequest request;
};

struct CorpusGetArguments : StudyArguments {
  std::vector<std::string> names;
  std::string mirror;
};

void printCorpora(const std::vector<CorpusRecord>& records, bool json) {
  Json list = Json::array();
  for (const CorpusRecord& record : records) {
    list.push_back(toJson(record));
    if (json) continue;
    print(splitsTable(record));
    if (!record.description.empty()) printParagraph(record.description);
  }
  if (json) print(Json{{"corpora", list}});
}

void runCorpusAdd(CorpusArguments& arguments) {
  // The files are read first, so that bad ones leave no empty study behind.
  checkName("corpus", arguments.source.name);
  for (const std::string& note : sortIntoSplits(arguments.files, arguments.source)) tell(note);
  for (const SplitName split : kSplitNames) {
    if (const std::filesystem::path& file = arguments.source.fileOf(split); !arguments.files.empty() && !file.empty())
      tell(fmt::format("{} is {}", nameOf(split), file.string()));
  }
  const std::vector<ReadCorpus> corpora = readCorpora(arguments.source);
  const std::vector<CorpusRecord> records = addCorpora(*Study::openOrCreate(arguments.study), corpora);
  tell(corpora);
  if (arguments.json && arguments.source.splitBy.empty()) {
    print(toJson(records.front()));
  } else {
    printCorpora(records, arguments.json);
  }
}

void runCorpusExtend(ExtendArguments& arguments) {
  const std::shared_ptr<Study> study = arguments.open();
  const std::string& name = arguments.request.corpus;
  tell(extendCorpus(*study, arguments.request).report);
  const Contents contents = study->contents();
  if (const std::string note = outdatedNote(contents, name, latestSystems(contents)); !note.empty()) tell(note);
  if (arguments.json) return print(toJson(contents.corpus(name)));
  printCorpora({contents.corpus(name)}, false);
}

void runCorpusFold(FoldArguments& arguments) {
  const std::shared_ptr<Study> study = arguments.open();
  const std::string name = arguments.name.empty() ? foldedName(arguments.corpus) : arguments.name;
  tell(addFoldedCopy(*study, arguments.corpus, name, arguments.folds));
  const CorpusRecord copy = study->contents().corpus(name);
  arguments.json ? print(toJson(copy)) : printCorpora({copy}, false);
}

void runCorpusGet(CorpusGetArguments& arguments) {
  const Vocabulary names(arguments.names);
  for (const std::string& name : names.strings()) {
    if (!findPublicCorpus(name)) throw InputError(unknownName("public corpus", name, namesIn(publicCorpora())));
  }
  const Contents before = contentsOrNothing(arguments.study);
  std::vector<ReadCorpus> corpora;
  for (const std::string& name : names.strings()) {
    if (before.findCorpus(name)) {
      tell("the study already has " + name);
      continue;
    }
    withProgress(name, [&](const Progress& progress) {
      corpora.push_back(fetchCorpus({.entry = findPublicCorpus(name)}, arguments.mirror, progress));
    });
  }
  const std::shared_ptr<Study> study = Study::openOrCreate(arguments.study);
  addCorpora(*study, corpora);
  tell(corpora);
  std::vector<CorpusRecord> records = study->contents().corpora;
  std::erase_if(records, [&](const CorpusRecord& record) { return !names.contains(record.name); });
  printCorpora(records, arguments.json);
}

void runCorpusCatalog(JsonArguments& arguments) {
  if (!arguments.json) return print(publicCorporaTable());
  Json list = Json::array();
  for (const PublicCorpus& corpus : publicCorpora())
    list.push_back({{"name", corpus.name},
                    {"task", describe(corpus.task).name},
                    {"about", corpus.about},
                    {"credit", corpus.credit},
                    {"terms", corpus.terms}});
  print(Json{{"corpora", list}});
}

}  // namespace

void addCorpusCommands(CLI::App& app) {
  CLI::App& group = *app.add_subcommand("corpus", "Add corpora to a study")->require_subcommand(1);
  group.footer("Example: tagscope corpus get my.tagscope wikigold");
  const Command command(group, "add", "Add a corpus from files, and create the study if it is missing",
                        "corpus add my.tagscope news --task ner --train train.txt --dev dev.txt --test test.txt",
                        runCorpusAdd);
  CorpusSource& source = command->source;
  command.app.add_option("name", source.name, "The corpus's name")->required();
  command.app
      .add_option("files", command->files,
                  "In place of --train, --dev and --test: files, or a folder, whose names tell the splits")
      ->type_name("FILE");
  addTask(command.app, [&source](Task task) { source.options.task = task; })->required();
  command.app.add_option("--train", source.train, "The train split: a file, or a folder of them")->type_name("FILE");
  command.app.add_option("--dev", source.dev, "The dev split; by default a tenth of train")->type_name("FILE");
  command.app.add_option("--test", source.test, "The test split; by default a tenth of train")->type_name("FILE");
  command.app
      .add_option("--split-by", source.splitBy,
                  "One corpus for each group that this finds in the document ids, such as '^[a-z]+'")
      ->type_name("REGEX");
  command.app.add_option("--folds", source.folds, "Deal all documents into so many folds, so that each is tested once")
      ->check(CLI::Range(kFewestFolds, kMostFolds));
  addNamedValues(command.app, "attribute-from-id", source.idAttributes,
                 "An attribute from the document ids, such as 'genre=^[a-z]+'");
  addNamedValues(command.app, "attribute-column", source.options.attributeColumns,
                 "An attribute from a further column or field, such as pos=2");
  addAllowOverlap(command.app, source.allowOverlap, "another split");
  addReadOptions(command.app, source.options);

  const Command extend(group, "extend", "Add documents to a corpus's train split",
                       "corpus extend my.tagscope news more.txt", runCorpusExtend);
  ExtensionRequest& request = extend->request;
  extend.app.add_option("name", request.corpus, "The corpus")->required();
  extend.app.add_option("files", request.files, "Files or folders with the new documents")
      ->required()
      ->type_name("FILE");
  addTask(extend.app, [&request](Task task) {
    request.task = task;
  })->description("Refuse unless the corpus is for this task");
  extend.app.add_flag("--new-label", request.allowsNewLabels, "Allow labels that the corpus lacks");
  extend.app.add_flag("--skip-known", request.skipsKnown,
                      "Leave out the documents of dev and test, and do not refuse them");
  addAllowOverlap(extend.app, request.allowOverlap, "the new documents");
  addReadOptions(extend.app, request.options);

  const Command fold(group, "fold", "Add a copy of a corpus whose documents are dealt into folds",
                     "corpus fold my.tagscope news", runCorpusFold);
  fold.app.add_option("corpus", fold->corpus, "The corpus")->required();
  fold.app.add_option("--name", fold->name, "The copy's name; by default the old one with folds after it");
  fold.app.add_option("--folds", fold->folds, "How many")
      ->check(CLI::Range(kFewestFolds, kMostFolds))
      ->capture_default_str();

  const Command get(group, "get", "Download public corpora, and create the study if it is missing",
                    "corpus get my.tagscope wikigold wnut17", runCorpusGet);
  get.app.add_option("names", get->names, listed(namesIn(publicCorpora()), "or"))->required();
  addMirror(get.app, get->mirror);

  const Command catalog(group, "catalog", "List the public corpora, with their credit and terms", "corpus catalog",
                        runCorpusCatalog);
}

}  // namespace tagscope::cli
