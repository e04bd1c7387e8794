#include "ui/dialogs/option_fields.h"

#include <QCheckBox>
#include <QSpinBox>

#include "ui/text.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/window_size_box.h"

namespace tagscope::ui {

std::optional<Settings> lastTrained(const Session& session) {
  std::optional<Settings> last;
  for (const System& system : session.contents().systems) {
    if (const Settings* settings = system.trained()) last = *settings;
  }
  for (const auto& [job, plan] : session.plannedRuns()) last = plan.settings;
  return last;
}

bool OptionFields::applies(const std::string& option) const {
  Settings chosen;
  for (const char* name : {"system", "encoder", "finetune", "vectors", "decoder"}) {
    if (given_.contains(name)) optionNamed(name).set(chosen, given_.at(name));
  }
  // Without a context of the user's, giving any option of a window chooses one.
  chosen.model.context.value = given_.contains("context") ? given_.at("context") : "seq";
  return optionNamed(option).appliesTo(chosen);
}

OptionValues OptionFields::given() const {
  OptionValues values = given_;
  std::erase_if(values, [&](const auto& value) { return !applies(value.first); });
  return values;
}

void OptionFields::addRow(QFormLayout* form, const Option& option) {
  QWidget* field = makeField(option);
  field->setObjectName(qs(option.name));
  field->setAccessibleName(tr(option.label));
  field->setToolTip(tooltipHtml(tr(option.help)));
  rows_[option.name].form = form;
  rows_[option.name].index = form->rowCount();
  if (option.path == Option::Path::None) return form->addRow(tr(option.label), field);
  auto* edit = option.path == Option::Path::FolderOrHub ? static_cast<QComboBox*>(field)->lineEdit()
                                                        : static_cast<QLineEdit*>(field);
  edit->setPlaceholderText(option.path == Option::Path::Folder ? tr("A folder that tagscope pretrain wrote")
                                                               : tr("None"));
  const FileQuestion question{tr(option.label),
                              option.path == Option::Path::File ? QFileDialog::ExistingFile : QFileDialog::Directory};
  form->addRow(tr(option.label), withBrowseButton(edit, question, field));
}

Settings OptionFields::refresh() {
  for (const auto& [name, row] : rows_) row.form->setRowVisible(row.index, applies(name));
  Settings settings = Settings::from(given());
  showing_ = true;
  for (const auto& [name, row] : rows_) {
    if (!given_.contains(name) || !filled_) row.set(qs(optionNamed(name).get(settings)));
  }
  showing_ = false;
  filled_ = true;
  return settings;
}

void OptionFields::take(const Option& option, const QString& value) {
  if (showing_) return;
  given_[option.name] = value.trimmed().toStdString();
  // The sentence-level model has no window, so choosing either of the two overrules the other.
  if (option.name == "context" && value == "sentence")
    std::erase_if(given_, [](const auto& each) { return each.first == "k" || each.first == "shuffle-context"; });
  if (option.name == "window" && value != "blocks" && given_.contains("k") && given_["k"] == "all") given_.erase("k");
  if (option.name == "k" && given_.contains("context") && given_["context"] == "sentence") given_.erase("context");
  if (option.name == "context" && value != "sentence" && given_.contains("k") && given_["k"] == "1") given_.erase("k");
  onEdit_();
}

QWidget* OptionFields::makeField(const Option& option) {
  const auto takeText = [this, &option](const QString& text) { take(option, text); };
  auto& set = rows_[option.name].set;
  if (option.holds<bool>()) {
    auto* box = new QCheckBox;
    QObject::connect(box, &QCheckBox::toggled, box, [takeText](bool on) { takeText(on ? "true" : "false"); });
    set = [box](const QString& value) { box->setChecked(value == "true"); };
    return box;
  }
  if (option.name == "k") {
    auto* box = new WindowSizeBox;
    QObject::connect(box, &QSpinBox::valueChanged, box, [takeText](int k) { takeText(qs(windowSizeText(k))); });
    set = [box](const QString& value) { box->setValue(value == "all" ? kWholeDocument : value.toInt()); };
    return box;
  }
  if (option.holds<int>()) {
    auto* spin = new QSpinBox;
    spin->setRange(static_cast<int>(option.least), static_cast<int>(option.most));
    QObject::connect(spin, &QSpinBox::valueChanged, spin, [takeText](int value) { takeText(QString::number(value)); });
    set = [spin](const QString& value) { spin->setValue(value.toInt()); };
    return spin;
  }
  if (!option.choices.empty() || option.path == Option::Path::FolderOrHub) {
    QComboBox* combo =
        !option.choices.empty()
            ? makeCombo(tr(option.label), qsList(option.choices))
            : makeModelCombo(tr(option.label),
                             {"", "google-bert/bert-base-cased", "google-bert/bert-base-multilingual-cased",
                              "distilbert/distilbert-base-uncased", "sentence-transformers/all-MiniLM-L6-v2"});
    QObject::connect(combo, &QComboBox::currentTextChanged, combo, takeText);
    set = [combo](const QString& value) { combo->setCurrentText(value); };
    return combo;
  }
  QLineEdit* edit = makeLineEdit(tr(option.label));
  QObject::connect(edit, &QLineEdit::textChanged, edit, takeText);
  set = [edit](const QString& value) { edit->setText(value); };
  return edit;
}

}  // namespace tagscope::ui
