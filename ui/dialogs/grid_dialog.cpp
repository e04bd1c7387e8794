#include <QCheckBox>
#include <QGridLayout>
#include <QLayout>
#include <QRegularExpression>

#include "settings/options.h"
#include "study/runs/editing.h"
#include "study/runs/sweeps.h"
#include "ui/dialogs/dialogs.h"
#include "ui/dialogs/estimate_label.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/dialogs/option_fields.h"
#include "ui/text.h"
#include "ui/widgets/export_button.h"

namespace tagscope::ui {
namespace {

struct GridChoice {
  const char* label;
  const char* context;
  bool shuffled;
  const char* decoder;
  bool hasWindow;  ///< Whether it takes the form's window sizes.
  bool checked;
};

constexpr std::array<GridChoice, 8> kGridChoices{{
    {"sentence", "sentence", false, "crf", false, true},
    {"mentions", "mentions", false, "crf", false, true},
    {"shuffled mentions", "mentions", true, "crf", false, true},
    {"seq", "seq", false, "crf", true, false},
    {"bow", "bow", false, "crf", true, false},
    {"graph", "graph", false, "crf", true, false},
    {"shuffled seq", "seq", true, "crf", true, false},
    {"jtd", "sentence", false, "jtd", false, false},
}};

bool isSharedInGrid(const Option& option) {
  return !option.advanced && option.name != "context" && option.name != "k" && option.name != "decoder" &&
         option.name != "window";
}

/// Those of the last system that the form has a field for, so that a second grid extends the first.
OptionValues startingGridOptions(const Session& session) {
  const std::optional<Settings> last = lastTrained(session);
  OptionValues given = last ? last->chosenValues() : OptionValues();
  std::erase_if(given, [](const auto& value) { return !isSharedInGrid(optionNamed(value.first)); });
  return given;
}

/// The form writes a plan's text, so that what it starts can also be saved and sent to a cluster.
class GridDialog : public FormDialog {
 public:
  GridDialog(QWidget* parent, Session& session, std::function<void()> then)
      : FormDialog(
            parent, tr("Train a grid"), tr("Train"),
            tr("Every system on every corpus, at every k, with every seed. Runs that have finished are not repeated.")),
        session_(session),
        then_(std::move(then)),
        fields_(startingGridOptions(session), [this] { showEstimate(); }),
        corpora_(makeCorpusList(session.contents(), [](const std::string&) { return true; })),
        estimate_(new EstimateLabel(session)) {
    auto* systems = new QGridLayout;
    for (const GridChoice& choice : kGridChoices) {
      // The proposed ones have the first row to themselves.
      const int place = static_cast<int>(systems_.size()) - (choice.checked ? 0 : 3);
      systems->addWidget(systems_.emplace_back(new QCheckBox(choice.label)), choice.checked ? 0 : 1, place);
      systems_.back()->setChecked(choice.checked);
    }
    systems->setHorizontalSpacing(16);
    systems->setVerticalSpacing(8);
    systems->setColumnStretch(systems->columnCount(), 1);
    windows_->setToolTip(tr("For seq, bow and graph. mentions reads whole documents."));
    windows_->setText("3, 10");
    seeds_->setText("1, 2, 3");
    QFormLayout* right = makeForm();
    right->addRow(tr("Systems"), systems);
    right->addRow(tr("Window sizes k"), rowOf({windows_, kind_, 8, graphFollows_}));
    right->addRow(tr("Seeds"), rowOf({seeds_, 8, tr("Add to names"), suffix_}));
    for (const Option& option : modelOptions()) {
      if (isSharedInGrid(option)) fields_.addRow(right, option);
    }
    columns_ = widgetOf(rowOf({columnOf({tr("Corpora"), corpora_}), 12, right}));
    corpora_->setFixedWidth(190);
    addBelow(columns_);
    QFormLayout* below = makeForm();
    QLayout* fileRow =
        withBrowseButton(file_, {tr("Open a plan"), QFileDialog::ExistingFile, tr("Plans (*.toml);;All files (*)")});
    fileRow->addWidget(save_);
    below->addRow(tr("Or a plan file"), fileRow);
    addBelow(widgetOf(below));
    addBelow(estimate_);
    setMinimumWidth(860);

    for (QCheckBox* box : systems_) connect(box, &QCheckBox::toggled, this, [this] { showEstimate(); });
    connect(kind_, &QComboBox::currentTextChanged, this, [this] { showEstimate(); });
    connect(graphFollows_, &QCheckBox::toggled, this, [this] { showEstimate(); });
    connect(corpora_, &QListWidget::itemChanged, this, [this] { showEstimate(); });
    for (QLineEdit* edit : {windows_, seeds_, suffix_, file_})
      connect(edit, &QLineEdit::textChanged, this, [this] { showEstimate(); });
    showEstimate();
  }

 protected:
  void submit() override {
    const auto work = [source = planSource(), study = session_.study()](const Progress& progress) {
      return withPlan(source, [&](const Plan& plan) {
        const PreparedPlan prepared = preparePlan(study.get(), plan, "", progress);
        if (prepared.grid.missing().empty()) throw InputError("These runs have all finished, or are running already.");
        addCorpora(*study, prepared.corpora, /*skipsTaken=*/true);
        return plan;
      });
    };
    submitJob(session_, tr("Reading the plan"), work, [this](const Plan& plan) {
      session_.refresh();
      session_.follow(plan);
      then_();
    });
  }

 private:
  struct PlanSource {
    std::string file;
    std::string text;
  };

  template <class Use>
  static std::invoke_result_t<Use, const Plan&> withPlan(const PlanSource& source, const Use& use) {
    try {
      return use(source.file.empty() ? Plan::parse(source.text, "form") : Plan::load(source.file));
    } catch (const InputError& error) {
      if (!source.file.empty() || error.place().file != "form") throw;
      if (error.kind() == InputError::Kind::NameTaken)
        throw InputError(errorText(error.withoutPlace()).toStdString(), {{"use", "add-to-names"}});
      throw error.withoutPlace();  // The user has seen no lines.
    }
  }

  bool isChecked(const QString& label) const {
    return (*std::ranges::find(systems_, label, &QCheckBox::text))->isChecked();
  }

  std::vector<int> windowSizes() const {
    std::vector<int> sizes;
    for (const QString& part : windows_->text().split(QRegularExpression("[,\\s]+"), Qt::SkipEmptyParts))
      sizes.push_back(Settings::from({{"k", part.toStdString()}}).window.k());
    if (sizes.empty()) throw InputError("Give at least one window size, such as 3, 10.");
    return sizes;
  }

  std::string planText() const {
    PlanDraft draft{checkedIn(corpora_), parseSeeds(typedIn(seeds_)), Settings::from(fields_.given())};
    draft.shared.makePathsAbsolute();
    for (const GridChoice& choice : kGridChoices) {
      if (isChecked(choice.label)) draft.systems.push_back(systemOf(choice));
    }
    if (draft.corpora.empty()) throw InputError("Tick at least one corpus.");
    if (draft.systems.empty()) throw InputError("Tick at least one system.");
    return draft.toToml();
  }

  OptionValues optionsOf(const GridChoice& choice) const {
    OptionValues options{{"context", choice.context}};
    if (choice.shuffled) options["shuffle-context"] = "true";
    if (choice.decoder != ModelConfig().decoder()) options["decoder"] = choice.decoder;
    if (choice.hasWindow && kind_->currentIndex() > 0) options["window"] = chosenIn(kind_);
    return options;
  }

  /// Without any k that the plan adds to it.
  std::string labelOf(const GridChoice& choice) const {
    OptionValues options = optionsOf(choice);
    options.merge(fields_.given());
    const Settings settings = Settings::from(options);
    const std::string name =
        choice.hasWindow ? withoutWindow(settings.suggestedName(), settings.window.k()) : settings.suggestedName();
    return typedIn(suffix_).empty() ? name : name + " " + typedIn(suffix_);
  }

  PlannedSystem systemOf(const GridChoice& choice) const {
    PlannedSystem system{.name = typedIn(suffix_).empty() ? "" : labelOf(choice), .options = optionsOf(choice)};
    if (choice.label == std::string_view("graph") && graphFollows_->isEnabled() && graphFollows_->isChecked()) {
      system.windowFrom = labelOf(*std::ranges::find(kGridChoices, std::string_view("seq"), &GridChoice::label));
    } else if (choice.hasWindow) {
      system.windows = windowSizes();
    }
    return system;
  }

  PlanSource planSource() const { return {typedIn(file_), typedIn(file_).empty() ? planText() : ""}; }

  void showEstimate() {
    columns_->setEnabled(typedIn(file_).empty());
    const bool sized = std::ranges::any_of(
        kGridChoices, [&](const GridChoice& choice) { return choice.hasWindow && isChecked(choice.label); });
    windows_->setEnabled(sized);
    kind_->setEnabled(sized);
    graphFollows_->setEnabled(isChecked("graph") && isChecked("seq"));
    save_->setEnabled(false);
    try {
      if (typedIn(file_).empty()) fields_.refresh();
      showError({});
      const auto work = [source = planSource(), study = session_.study()](const Progress& progress) {
        return withPlan(source, [&](const Plan& plan) {
          const PreparedPlan foreseen = preparePlan(study.get(), plan, std::nullopt, progress);
          return foreseen.grid.summary() +
                 EstimateLabel::timeText(foreseen.contents, foreseen.grid.missing(), progress);
        });
      };
      estimate_->estimate(work, [this](const QString& message) { showError(message); });
      save_->setEnabled(typedIn(file_).empty());
    } catch (const InputError& error) {
      estimate_->forget();
      showError(errorText(error));
    }
  }

  void save() {
    askForFiles(this, {tr("Save the plan"), QFileDialog::AnyFile, tr("Plans (*.toml)"), "plan.toml"},
                [this, text = planText()](const QStringList& files) {
                  saveInBackground(session_, files.front(), [text] { return text; });
                });
  }

  Session& session_;
  std::function<void()> then_;
  OptionFields fields_;
  QListWidget* corpora_;
  EstimateLabel* estimate_;
  QWidget* columns_;
  std::vector<QCheckBox*> systems_;
  QCheckBox* graphFollows_ = new QCheckBox(tr("graph takes the best k of seq"));
  QLineEdit* windows_ = makeLineEdit(tr("Window sizes"));
  QComboBox* kind_ = makeCombo(tr("Window"), qsList(optionNamed("window").choices));
  QLineEdit* seeds_ = makeLineEdit(tr("Seeds"));
  QLineEdit* suffix_ = makeLineEdit(tr("Add to names"), tr("Such as: glove"));
  QLineEdit* file_ = makeLineEdit(tr("Plan file"), tr("A TOML file, in place of the form above"));
  QPushButton* save_ = makeButton(tr("Save the form as one…"), [this] { save(); });
};

}  // namespace

void openGridDialog(QWidget* parent, Session& session, const std::function<void()>& then) {
  (new GridDialog(parent, session, then))->open();
}

}  // namespace tagscope::ui
