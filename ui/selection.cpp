#include "ui/selection.h"

#include <QCryptographicHash>
#include <QSettings>
#include <QVariantMap>
#include <algorithm>
#include <utility>

#include "study/compare/pairs.h"

namespace tagscope::ui {
namespace {

QString settingsKey(const Study& study) {
  return "selections/" +
         QCryptographicHash::hash(QByteArray::fromStdString(study.path().string()), QCryptographicHash::Sha1).toHex();
}

}  // namespace

Selection::Selection(Session& session) : session_(session) {
  connect(&session, &Session::studyChanged, this, &Selection::restore);
  connect(&session, &Session::resultsChanged, this, &Selection::reconcile);
}

void Selection::reconcile() {
  const Contents& contents = session_.contents();
  CompareRequest request = wished_;
  request.grouped = true;
  std::erase_if(request.systems, [&](const std::string& name) { return !contents.hasResults(name); });
  if (!contents.hasResults(request.baseline)) request.baseline = defaultBaseline(contents);
  if (!contents.hasResults(request.candidate)) request.candidate = defaultCandidate(contents, request.baseline);

  const std::vector<Task> tasks = CompareRequest().tasksIn(contents);
  if (std::ranges::find(tasks, request.task) == tasks.end()) {
    const auto run = std::ranges::find(contents.runs, request.baseline, &RunRecord::system);
    request.task = run != contents.runs.end() ? contents.corpus(run->corpus).task
                   : tasks.empty()            ? Task::Ner
                                              : tasks.front();
  }
  std::erase_if(request.corpora, [&](const std::string& name) {
    return !contents.findCorpus(name) || contents.corpus(name).task != request.task;
  });
  std::erase_if(request.options.buckets.bounds,
                [&](const auto& bounds) { return !findAttribute(request.task.value_or(Task::Ner), bounds.first); });

  const std::string corpus = contents.findCorpus(wishedCorpus_) ? wishedCorpus_
                             : contents.corpora.empty()         ? ""
                                                                : contents.corpora.front().name;
  const bool newRequest = std::exchange(request_, request) != request,
             newCorpus = std::exchange(corpus_, corpus) != corpus;
  if (newRequest) Q_EMIT requestChanged();
  if (newCorpus) Q_EMIT corpusChanged();
}

void Selection::setSystems(const std::string& baseline, const std::string& candidate) {
  if (cell_) cell_->confusion.reset();  // Another pair may number its labels otherwise.
  wished_.baseline = baseline;
  wished_.candidate = candidate;
  commit();
}

ShownRuns Selection::compared() const {
  return {mapped<std::string>(request_.corporaIn(session_.contents()), &CorpusRecord::name),
          {request_.baseline, request_.candidate}};
}

bool Selection::awaitsTrainingAgain() const {
  return wished_.baseline == System::earlierName(wished_.candidate) && !session_.plannedRuns().empty() &&
         (request_.baseline != wished_.baseline || request_.candidate != wished_.candidate ||
          std::ranges::none_of(session_.contents().runs, [&](const RunRecord& run) {
            return run.system == wished_.candidate && run.finished() && run.current();
          }));
}

void Selection::trainAgain(std::vector<RunPlan> plans) {
  if (plans.empty()) return;
  const auto chosen = std::ranges::find(plans, request_.candidate, &RunPlan::system);
  const RunPlan first = chosen == plans.end() ? plans.front() : *chosen;
  std::ranges::stable_partition(plans, [&](const RunPlan& plan) { return plan.system == first.system; });
  session_.train(std::move(plans));
  wished_.task = session_.contents().corpus(first.corpus).task;
  cell_.reset();
  setSystems(System::earlierName(first.system), first.system);
  Q_EMIT session_.comparisonOffered();
}

void Selection::setTask(Task task) {
  wished_.task = task;
  commit();
}

void Selection::setCorpora(const std::vector<std::string>& corpora) {
  wished_.corpora = corpora;
  commit();
}

void Selection::setShownSystems(const std::vector<std::string>& systems) {
  wished_.systems = systems;
  commit();
}

void Selection::setOptions(const CompareOptions& options) {
  wished_.options = options;
  commit();
}

void Selection::setCorpus(const std::string& corpus) {
  wishedCorpus_ = corpus;
  commit();
}

void Selection::setCell(const std::optional<Cell>& cell) {
  cell_ = cell;
  if (cell) {
    wishedCorpus_ = cell->corpus;
    // A run that finishes may change the default pair, which must not happen under the user's examples.
    wished_.baseline = request_.baseline;
    wished_.candidate = request_.candidate;
  }
  commit();
  Q_EMIT cellChanged();
}

void Selection::commit() {
  if (!session_.study()) return;
  QVariantMap saved{{"baseline", qs(wished_.baseline)},
                    {"candidate", qs(wished_.candidate)},
                    {"corpus", qs(wishedCorpus_)},
                    {"corpora", qsList(wished_.corpora)},
                    {"systems", qsList(wished_.systems)},
                    {"buckets", wished_.options.buckets.count},
                    {"bounds", qsList(wished_.options.buckets.boundsTexts())},
                    {"extra", !wished_.options.attributes.empty()},
                    {"fixed", wished_.options.fixed}};
  if (wished_.task) saved["task"] = qs(describe(*wished_.task).name);
  if (cell_) saved["cell"] = qsList({cell_->corpus, cell_->attribute, cell_->bucket});
  QSettings().setValue(settingsKey(*session_.study()), saved);
  reconcile();
}

void Selection::restore() {
  const QVariantMap saved = QSettings().value(settingsKey(*session_.study())).toMap();
  const auto text = [&](const char* key) { return saved[key].toString().toStdString(); };
  wished_ = {text("baseline"), text("candidate")};
  wishedCorpus_ = text("corpus");
  for (const QString& name : saved["corpora"].toStringList()) wished_.corpora.push_back(name.toStdString());
  for (const QString& name : saved["systems"].toStringList()) wished_.systems.push_back(name.toStdString());
  wished_.options.buckets.count =
      std::clamp(saved.value("buckets", BucketOptions().count).toInt(), 2, BucketOptions::kMost);
  wished_.options.fixed = saved["fixed"].toBool();
  if (saved["extra"].toBool()) wished_.options.attributes = {"all"};
  try {
    if (saved.contains("task")) wished_.task = parseTask(text("task"));
    for (const QString& bounds : saved["bounds"].toStringList())
      wished_.options.buckets.addBounds(bounds.toStdString());
  } catch (const InputError&) {
    wished_.options.buckets.bounds.clear();  // Damaged settings are no reason not to open a study.
  }
  const QStringList cell = saved["cell"].toStringList();
  cell_ = cell.size() == 3 ? std::optional(Cell{cell[0].toStdString(), cell[1].toStdString(), cell[2].toStdString()})
                           : std::nullopt;
  reconcile();
}

}  // namespace tagscope::ui

#include "moc_selection.cpp"  // Here, it saves parsing Qt once more.
