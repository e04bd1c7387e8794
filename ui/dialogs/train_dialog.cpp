#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QListWidget>
#include <QListWidgetItem>
#include <QSpinBox>
#include <array>
#include <optional>

#include "study/systems.h"
#include "ui/dialogs/dialogs.h"
#include "ui/dialogs/form_dialog.h"

namespace tagscope::ui {
namespace {

/// One field for each of the model's options, whatever they are.
class OptionFields {
 public:
  /// `onEdit` is called after each change by the user.
  OptionFields(OptionValues given, std::function<void()> onEdit)
      : given_(std::move(given)), onEdit_(std::move(onEdit)) {}

  const OptionValues& given() const { return given_; }

  void addRow(QFormLayout* form, const Option& option) {
    QWidget* field = makeField(option);
    field->setObjectName(qs(option.name));
    field->setToolTip(tooltipHtml(qs(option.help)));
    if (option.holds<std::string>() && option.choices.empty()) {
      auto* edit = static_cast<QLineEdit*>(field);
      edit->setPlaceholderText("None");
      form->addRow(qs(option.label), withBrowseButton(edit, {qs(option.label)}));
    } else {
      form->addRow(qs(option.label), field);
    }
  }

  /// Shows what a recipe or a context implies for the fields that the user has left alone.
  void show(const Settings& settings) {
    showing_ = true;
    for (const auto& [name, value] : settings.values()) {
      if (!given_.contains(name) || !filled_) setters_.at(name)(qs(value));
    }
    showing_ = false;
    filled_ = true;
  }

 private:
  void take(const Option& option, const QString& value) {
    if (showing_) return;
    given_[option.name] = value.toStdString();
    // The sentence-level model has no window, so choosing either of the two overrules the other.
    if (option.name == "context" && value == "sentence")
      std::erase_if(given_, [](const auto& each) { return each.first == "k" || each.first == "shuffle-context"; });
    if (option.name == "k" && given_.contains("context") && given_["context"] == "sentence") given_.erase("context");
    if (option.name == "context" && value != "sentence" && given_.contains("k") && given_["k"] == "1")
      given_.erase("k");
    onEdit_();
  }

  QWidget* makeField(const Option& option) {
    const auto takeText = [this, &option](const QString& text) { take(option, text); };
    auto& set = setters_[option.name];
    if (option.holds<bool>()) {
      auto* box = new QCheckBox;
      QObject::connect(box, &QCheckBox::toggled, box, [takeText](bool on) { takeText(on ? "true" : "false"); });
      set = [box](const QString& value) { box->setChecked(value == "true"); };
      return box;
    }
    if (option.holds<int>()) {
      auto* spin = new QSpinBox;
      spin->setRange(static_cast<int>(option.least), static_cast<int>(option.most));
      QObject::connect(spin, &QSpinBox::valueChanged, spin,
                       [takeText](int value) { takeText(QString::number(value)); });
      set = [spin](const QString& value) { spin->setValue(value.toInt()); };
      return spin;
    }
    if (!option.choices.empty()) {
      QComboBox* combo = makeCombo(qs(option.label), qsList(option.choices));
      QObject::connect(combo, &QComboBox::currentTextChanged, combo, takeText);
      set = [combo](const QString& value) { combo->setCurrentText(value); };
      return combo;
    }
    QLineEdit* edit = makeLineEdit(qs(option.label));
    QObject::connect(edit, &QLineEdit::textChanged, edit, takeText);
    set = [edit](const QString& value) { edit->setText(value); };
    return edit;
  }

  OptionValues given_;
  std::function<void()> onEdit_;
  std::map<std::string, std::function<void(const QString&)>> setters_;
  bool showing_ = false;
  bool filled_ = false;
};

/// A second system should differ from the first in its context alone, so the form starts from the first's settings.
OptionValues startingOptions(const Session& session) {
  std::optional<Settings> last;
  for (const SystemRecord& system : session.contents().systems) {
    if (const std::optional<Settings> settings = settingsOf(system)) last = settings;
  }
  for (const auto& [job, plan] : session.plannedRuns()) last = plan.settings;
  if (!last) return {};
  OptionValues given = last->chosenValues();
  if (last->k == 1) given["context"] = "seq";
  return given;
}

class TrainDialog : public FormDialog {
 public:
  TrainDialog(QWidget* parent, Session& session, const Selection& selection, std::function<void()> then)
      : FormDialog(
            parent, "Train a system", "Train",
            "To see what context is worth, train one system with the context “sentence” and one with a larger window."),
        session_(session),
        then_(std::move(then)),
        fields_(startingOptions(session), [this] { showSettings(); }) {
    corpora_->setObjectName("Corpora");
    for (const CorpusRecord& corpus : session.contents().corpora) {
      if (corpus.size(SplitName::Train).tokens == 0) continue;
      (new QListWidgetItem(qs(corpus.name), corpora_))
          ->setCheckState(corpus.name == selection.corpus() ? Qt::Checked : Qt::Unchecked);
    }
    corpora_->setMinimumHeight(120);
    seeds_->setText("1");
    seeds_->setToolTip("One run for each, such as 1,2,3. With several seeds, the intervals include training noise.");

    std::array forms{makeForm(), makeForm(), makeForm(), makeForm()};
    int advanced = 0;
    for (const Option& option : modelOptions())
      fields_.addRow(option.advanced ? forms[1 + advanced++ % 3] : forms[0], option);
    forms[0]->addRow("Seeds", seeds_);
    forms[0]->addRow("System name", name_);
    forms[3]->addRow("Device", device_);
    QBoxLayout* columns = rowOf({columnOf({"Corpora", corpora_}), 12, forms[0]});
    columns->setStretch(0, 2);
    columns->setStretch(2, 5);
    addBelow(widgetOf(columns));
    addBelow(folded("More settings", widgetOf(rowOf({forms[1], 12, forms[2], 12, forms[3]}))));
    setMinimumWidth(780);
    showSettings();
  }

 protected:
  void submit() override {
    TrainingRequest request{.system = typedIn(name_),
                            .settings = Settings::from(fields_.given()),
                            .seeds = parseSeeds(typedIn(seeds_)),
                            .execution = {chosenIn(device_)}};
    if (request.system.empty()) request.system = request.settings.suggestedName();
    for (int row = 0; row < corpora_->count(); ++row) {
      if (corpora_->item(row)->checkState() == Qt::Checked)
        request.corpora.push_back(corpora_->item(row)->text().toStdString());
    }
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
  void showSettings() {
    try {
      const Settings settings = Settings::from(fields_.given());
      fields_.show(settings);
      name_->setPlaceholderText(qs(settings.suggestedName()));
      showError({});
    } catch (const InputError& error) {
      showError(error.what());
    }
  }

  Session& session_;
  std::function<void()> then_;
  OptionFields fields_;
  QListWidget* corpora_ = new QListWidget;
  QLineEdit* name_ = makeLineEdit("System name");
  QLineEdit* seeds_ = makeLineEdit("Seeds");
  QComboBox* device_ = makeCombo("Device", {"cpu", "cuda"});
};

}  // namespace

void openTrainDialog(QWidget* parent, Session& session, const Selection& selection, const std::function<void()>& then) {
  (new TrainDialog(parent, session, selection, then))->open();
}

}  // namespace tagscope::ui
