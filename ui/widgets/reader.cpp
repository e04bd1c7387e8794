#include "ui/widgets/reader.h"

#include <QItemSelectionModel>
#include <QShortcut>
#include <algorithm>
#include <numeric>

#include "corpus/io/writers.h"
#include "report/error_tables.h"
#include "report/exports.h"
#include "ui/widgets/export_button.h"

namespace tagscope::ui {
namespace {

enum Order : std::uint8_t { InFile, ByErrors, ByDisagreement };

std::vector<int> documentsInOrder(const Split& split, const std::vector<std::pair<QString, Tagging>>& systems,
                                  int order) {
  std::vector<int> documents(split.text.documentCount()), counts(documents.size());
  std::iota(documents.begin(), documents.end(), 0);
  if (order == InFile || systems.empty()) return documents;
  const Tagging& standard = order == ByErrors ? split.gold : systems.front().second;
  for (const auto& [name, tagging] : systems) {
    Vocabulary labels = standard.labels;
    for (const TaggingError& error : errorsBetween(standard.spans, tagging.spansIn(labels)))
      ++counts[split.text.documentOf(split.text.sentenceOf(error.tokens.begin))];
  }
  std::ranges::stable_sort(documents, std::greater(), [&](int document) { return counts[document]; });
  return documents;
}

}  // namespace

Reader::Reader(Session& session)
    : session_(session), loading_(session), searching_(session), view_(new DocumentView(session)) {
  position_->setAccessibleName(tr("Document number"));
  position_->setFixedWidth(110);
  phrase_->setClearButtonEnabled(true);
  phrase_->setMinimumWidth(140);
  pattern_->setToolTip(tr("Take the text as a regular expression"));
  place_->setObjectName("Place");
  place_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  found_->setObjectName("Found");
  list_->setSelectionMode(QAbstractItemView::SingleSelection);
  list_->setFixedHeight(170);
  for (QWidget* part : std::initializer_list<QWidget*>{found_, list_}) part->hide();
  QBoxLayout* where = rowOf({place_, position_, makeButton(tr("Previous"), [this] { step(-1); }),
                             makeButton(tr("Next"), [this] { step(1); })});
  where->setStretch(0, 1);
  QBoxLayout* layout =
      columnOf({rowOf({split_, systems_, order_, Stretch(), phrase_, pattern_, save_}), found_, list_, where, view_});
  layout->setStretchFactor(view_, 1);
  layout->setSpacing(6);
  setLayout(layout);

  connect(save_->menu(), &QMenu::aboutToShow, this, &Reader::fillSaveMenu);
  connect(position_, &QSlider::valueChanged, this, [this](int position) {
    if (position >= std::ssize(loaded_.order)) return;
    document_ = loaded_.order[position];
    focus_ = {};
    showDocument();
  });
  connect(phrase_, &QLineEdit::textChanged, this, &Reader::search);
  connect(pattern_, &QCheckBox::toggled, this, &Reader::search);
  connect(phrase_, &QLineEdit::returnPressed, this, [this] { step(1); });
  connect(list_->selectionModel(), &QItemSelectionModel::selectionChanged, this, &Reader::showHit);
  new QShortcut(QKeySequence::Find, this, [this] { phrase_->setFocus(); });
}

void Reader::showCorpus(const std::shared_ptr<const Corpus>& corpus) {
  const auto sizesOf = [](const Corpus& own) {
    return mapped<int>(kSplitNames, [&](SplitName name) { return own.split(name).text.tokenCount(); });
  };
  const bool isNew = !corpus_ || corpus_->name != corpus->name || sizesOf(*corpus_) != sizesOf(*corpus);
  corpus_ = corpus;
  fillSystems(isNew);
  if (isNew) {
    QStringList splits;
    for (const SplitName name : kSplitNames) {
      if (!corpus->split(name).empty()) splits << qs(nameOf(name));
    }
    setItems(split_, splits, systems_->menu()->isEmpty() ? splits.front() : "test");
    hits_.clear();
    list_->setTable({});
    showFirstDocument();
  } else {
    load();
  }
  search();
}

void Reader::fillSystems(bool isNewCorpus) {
  constexpr qsizetype kShownAtFirst = 2;
  QMenu* menu = systems_->menu();
  const QStringList chosen = checkedIn(menu);
  const bool isFresh = isNewCorpus || menu->isEmpty();
  menu->clear();
  for (const System& system : session_.contents().systems) {
    if (session_.contents().finishedRuns(corpus_->name, system.name).empty()) continue;
    addCheckable(menu, qs(system.name),
                 isFresh ? menu->actions().size() < kShownAtFirst : chosen.contains(qs(system.name)),
                 [this] { load(); });
  }
  for (QWidget* part : std::initializer_list<QWidget*>{systems_, order_}) part->setVisible(!menu->isEmpty());
}

void Reader::fillSaveMenu() {
  QMenu* menu = save_->menu();
  menu->clear();
  if (!corpus_) return;
  const std::shared_ptr<const Split> shown(corpus_, &corpus_->split(splitName()));
  const QString stem = qformat("{}-{}", corpus_->name, chosenIn(split_));
  addSaveAction(menu, session_, tr("As CoNLL…"), stem + ".conll",
                [shown, task = corpus_->task] { return toConllDocuments(*shown, task); });
  addSaveAction(menu, session_, tr("As JSON Lines with offsets…"), stem + ".jsonl",
                [shown, task = corpus_->task] { return toOffsetLines(shown->text, {shown->gold}, task); });
  menu->addSeparator();
  addToolAction(tr("All splits for brat…"), "brat", qformat("{}-brat", corpus_->name));
  addToolAction(tr("All splits for Label Studio…"), "label-studio", qformat("{}.json", corpus_->name));
  addToolAction(tr("All splits for doccano…"), "doccano", qformat("{}.jsonl", corpus_->name));
}

void Reader::addToolAction(const QString& text, const std::string& format, const QString& suggestion) {
  const ExportRequest request{.compare = {.corpora = {corpus_->name}}, .split = "all", .format = format};
  const auto save = [this, request](const QStringList& files) {
    const auto work = [request, out = pathOf(files.front()), study = session_.study()](const Progress&) {
      study->checkIsNot(out);
      ExportSources sources(*study, request, {});
      exportData(sources, "corpus", request.format, out);
      sources.notes().insert(sources.notes().begin(), "Saved " + out.string());
      return qs(join(sources.notes(), "; "));
    };
    session_.start(tr("Exporting"), this, work, [this](const QString& message) { Q_EMIT session_.announced(message); });
  };
  save_->menu()->addAction(text, this, [this, suggestion, save] {
    askForFiles(this, {tr("Save"), QFileDialog::AnyFile, {}, suggestion}, save);
  });
}

void Reader::showFirstDocument() {
  document_.reset();
  focus_ = {};
  loaded_ = {};
  load();
}

void Reader::load() {
  std::vector<RunRecord> runs;
  for (const QString& system : checkedIn(systems_->menu())) {
    const RunRecord& run = session_.contents().chosenRun(corpus_->name, system.toStdString());
    if (splitName() == SplitName::Test || (splitName() == SplitName::Dev && run.hasDev)) runs.push_back(run);
  }
  const auto work = [runs, corpus = corpus_, split = splitName(), order = order_->currentIndex(),
                     study = session_.study()](const Progress&) {
    Loaded loaded;
    for (const RunRecord& run : runs)
      loaded.systems.emplace_back(qs(run.system), study->prediction(run, split).tagging);
    loaded.order = documentsInOrder(corpus->split(split), loaded.systems, order);
    return loaded;
  };
  loading_.start({}, work, [this](Loaded loaded) {
    loaded_ = std::move(loaded);
    showDocument();
  });
}

void Reader::showDocument() {
  if (loaded_.order.empty()) return;
  const int document = *(document_ = document_.value_or(loaded_.order.front()));
  const QSignalBlocker blocker(position_);
  position_->setRange(0, static_cast<int>(loaded_.order.size()) - 1);
  position_->setValue(static_cast<int>(std::ranges::find(loaded_.order, document) - loaded_.order.begin()));
  const Range sentences = text().sentencesOf(document);
  const QString heading = documentHeading(text(), document);
  place_->setText(qformat("Document {} of {}, sentences {}–{}", withCommas(document + 1),
                          withCommas(text().documentCount()), withCommas(sentences.begin + 1),
                          withCommas(sentences.end)) +
                  (heading.isEmpty() ? "" : " · " + heading));
  place_->setToolTip(heading.isEmpty() ? "" : tooltipHtml(heading));
  DocumentView::Shown shown{.corpus = corpus_, .split = splitName(), .document = document, .focus = focus_};
  for (const auto& [name, tagging] : loaded_.systems)
    shown.systems.emplace_back(name, spansOfDocument(text(), document, tagging.labels, tagging.spans));
  view_->showDocument(std::move(shown));
}

void Reader::search() {
  if (!corpus_) return;
  const Query query{.text = typedIn(phrase_), .isPattern = pattern_->isChecked()};
  const auto work = [corpus = corpus_, query](const Progress& progress) {
    std::vector<Hit> hits = findInCorpus(*corpus, query, progress);
    Table table = hitsTable(*corpus, hits);
    return std::pair(std::move(hits), std::move(table));
  };
  const auto show = [this, query](std::pair<std::vector<Hit>, Table> found) {
    auto& [hits, table] = found;
    const auto samePlace = [](const Hit& a, const Hit& b) { return a.split == b.split && a.tokens == b.tokens; };
    const bool areNew = !std::ranges::equal(hits, hits_, samePlace);
    if (areNew) list_->clearSelection();
    hits_ = std::move(hits);
    found_->setText(hits_.empty() ? tr("No hit") : qformat("{}: {}", counted(std::ssize(hits_), "hit"), table.note));
    found_->setVisible(!query.text.empty());
    list_->setVisible(!hits_.empty());
    list_->setTable(std::move(table));
    if (areNew) list_->step(1);
  };
  searching_.start({}, work, show, [this, show](const QString& message) {
    show({});
    found_->setText(message);
  });
}

void Reader::showHit() {
  const std::vector<int> rows = list_->selectedRows();
  if (rows.empty()) return;
  const Hit& hit = hits_[rows.front()];
  const bool isElsewhere = hit.split != splitName();
  split_->setCurrentText(qs(nameOf(hit.split)));
  document_ = text().documentOf(text().sentenceOf(hit.tokens.begin));
  focus_ = hit.tokens;
  if (!isElsewhere) return showDocument();
  loaded_ = {};
  load();
}

void Reader::step(int direction) {
  if (!hits_.empty()) return list_->step(direction);
  position_->setValue(position_->value() + direction);
}

Exhibit Reader::exhibit() const { return {"sentence", view_->exported(), hits_.empty() ? Table() : list_->table()}; }

}  // namespace tagscope::ui
