#include <QComboBox>
#include <QLineEdit>
#include <QListWidget>
#include <QListWidgetItem>
#include <QScrollArea>
#include <QTabWidget>
#include <array>
#include <optional>

#include "settings/options.h"
#include "ui/dialogs/dialogs.h"
#include "ui/dialogs/estimate_label.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/dialogs/option_fields.h"
#include "ui/text.h"

namespace tagscope::ui {
namespace {

/// A second system should differ from the first in its context alone, so the form starts from the first's settings.
OptionValues startingOptions(const Session& session, OptionValues wanted) {
  const std::optional<Settings> last = lastTrained(session);
  if (!last) return wanted;
  OptionValues given = last->chosenValues();
  given.erase("shuffle-context");  // It is under More settings, where it would go unseen.
  if (last->window.k() == 1)
    given["context"] = last->model.architecture() == ModelConfig().architecture() ? "mentions" : "seq";
  if (!last->model.hasAggregator()) given.erase("decoder");
  wanted.merge(given);
  return wanted;
}

class TrainDialog : public FormDialog {
 public:
  TrainDialog(QWidget* parent, Session& session, const Selection& selection, const OptionValues& wanted,
              std::function<void()> then)
      : FormDialog(parent, tr("Train a system"), tr("Train"),
                   tr("To see what context is worth, train one system with the context “sentence” and one with a "
                      "larger window.")),
        session_(session),
        then_(std::move(then)),
        fields_(startingOptions(session, wanted), [this] { showSettings(); }),
        corpora_(
            makeCorpusList(session.contents(), [&](const std::string& name) { return name == selection.corpus(); })),
        estimate_(new EstimateLabel(session)) {
    corpora_->setFixedHeight(120);
    seeds_->setText("1, 2, 3");
    seeds_->setToolTip(tr("One run for each, such as 1,2,3. One seed cannot tell two methods apart."));

    std::array forms{makeForm(), makeForm(), makeForm(), makeForm()};
    QFormLayout* schedule = makeForm();
    const Vocabulary scheduling({"recipe", "epochs", "patience"});
    const auto perColumn = std::ranges::count(modelOptions(), true, &Option::advanced) / 3 + 1;
    int advanced = 0;
    for (const Option& option : modelOptions()) {
      if (option.advanced) fields_.addRow(forms[1 + advanced++ / perColumn], option);
      if (!option.advanced) fields_.addRow(scheduling.contains(option.name) ? schedule : forms[0], option);
    }
    schedule->addRow(tr("Seeds"), seeds_);
    forms[0]->addRow(tr("System name"), name_);
    forms[3]->addRow(tr("Device"), device_);
    QBoxLayout* columns = rowOf({columnOf({tr("Corpora"), corpora_, schedule}), 12, forms[0]});
    columns->setStretch(0, 2);
    columns->setStretch(2, 5);
    auto* tabs = new QTabWidget;
    QBoxLayout* more = rowOf({forms[1], 12, forms[2], 12, forms[3]});
    for (QBoxLayout* page : {columns, more}) page->setContentsMargins(0, 12, 4, 0);
    // It scrolls, so that the form fits a small screen.
    auto* moreArea = new QScrollArea;
    moreArea->setWidgetResizable(true);
    moreArea->setWidget(widgetOf(more));
    moreArea->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
    moreArea->setMinimumWidth(more->minimumSize().width() + 16);
    tabs->addTab(widgetOf(columns), tr("System"));
    tabs->addTab(moreArea, tr("More settings"));
    addBelow(tabs, 1);
    addBelow(estimate_);
    setMinimumWidth(780);
    connect(corpora_, &QListWidget::itemChanged, this, [this] { showSettings(); });
    for (QLineEdit* edit : {seeds_, name_}) connect(edit, &QLineEdit::textChanged, this, [this] { showSettings(); });
    showSettings();
  }

 protected:
  void submit() override {
    const TrainingRequest request = requested();
    std::vector<RunPlan> plans = planTraining(session_.contents(), request);
    if (plans.empty())
      throw InputError("These runs have all finished already. Choose other seeds, corpora or settings.");
    for (const auto& [job, other] : session_.plannedRuns()) {
      if (other.system == request.system && other.settings != plans.front().settings)
        throw InputError("Queued runs with other settings have this name; choose another.");
    }
    session_.train(std::move(plans));
    accept();
    then_();
  }

 private:
  TrainingRequest requested() const {
    const Settings settings = Settings::from(fields_.given());
    return {checkedIn(corpora_),
            typedIn(name_).empty() ? settings.suggestedName() : typedIn(name_),
            settings,
            parseSeeds(typedIn(seeds_)),
            {chosenIn(device_)}};
  }

  void showSettings() {
    try {
      name_->setPlaceholderText(qs(fields_.refresh().suggestedName()));
      showError({});
      const auto work = [request = requested(), contents = session_.contents()](const Progress& progress) {
        const std::vector<RunPlan> plans = planTraining(contents, request);
        return counted(std::ssize(plans), "run") + tr(" to train").toStdString() +
               EstimateLabel::timeText(contents, plans, progress);
      };
      estimate_->estimate(work, [this](const QString& message) { showError(message); });
    } catch (const InputError& error) {
      estimate_->forget();
      showError(errorText(error));
    }
  }

  Session& session_;
  std::function<void()> then_;
  OptionFields fields_;
  QListWidget* corpora_;
  EstimateLabel* estimate_;
  QLineEdit* name_ = makeLineEdit(tr("System name"));
  QLineEdit* seeds_ = makeLineEdit(tr("Seeds"));
  QComboBox* device_ = makeCombo(tr("Device"), {"cpu", "cuda"});
};

}  // namespace

void openTrainDialog(QWidget* parent, Session& session, const Selection& selection, const OptionValues& wanted,
                     const std::function<void()>& then) {
  (new TrainDialog(parent, session, selection, wanted, then))->open();
}

}  // namespace tagscope::ui
