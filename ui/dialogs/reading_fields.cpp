#include "ui/dialogs/reading_fields.h"

#include "ui/dialogs/form_dialog.h"

namespace tagscope::ui {
namespace {

constexpr const char* kDetect = "detect";

}  // namespace

ReadingFields::ReadingFields(const std::function<void()>& onEdit)
    : format_(makeCombo(tr("Format"), QStringList(kDetect) + qsList(formatNames()))),
      encoding_(makeCombo(tr("Encoding"), {kDetect, "utf-8", "utf-16", "latin1", "windows-1252", "gb18030", "big5"})),
      separator_(makeCombo(tr("Separator"), {kDetect, "tab", "space", "comma", "semicolon", "bar"})),
      scheme_(makeCombo(tr("Scheme"), QStringList(kDetect) + qsList(schemeNames()))),
      layer_(makeCombo(tr("Nested mentions"), {"all", "outer", "inner"})),
      spanUnit_(makeCombo(tr("Span unit"),
                          QStringList(kDetect) + qsList({SpanUnit::kNames.begin(), SpanUnit::kNames.end()}))),
      tokenField_(makeLineEdit(tr("Token field"), kDetect)),
      tagField_(makeLineEdit(tr("Tag field"), kDetect)),
      labels_(makeLineEdit(tr("Labels"), "O,B-PER,I-PER")),
      annotator_(makeLineEdit(tr("Annotator"), tr("An id, or first"))) {
  encoding_->setEditable(true);
  for (QSpinBox* spin : {tokenColumn_, tagColumn_}) spin->setSpecialValueText(kDetect);
  for (QLineEdit* edit : {tokenField_, tagField_}) edit->setToolTip(tr("A key of JSON Lines, or a header of CSV"));
  labels_->setToolTip(tr("What tags that are numbers stand for, from 0"));
  const auto column = [](std::initializer_list<std::pair<QString, QWidget*>> rows) {
    QFormLayout* form = FormDialog::makeForm();
    for (const auto& [label, field] : rows) form->addRow(label, field);
    return form;
  };
  setLayout(rowOf({column({{tr("Format"), format_},
                           {tr("Encoding"), encoding_},
                           {tr("Separator"), separator_},
                           {tr("Nested mentions"), layer_},
                           {tr("Span unit"), spanUnit_}}),
                   12,
                   column({{tr("Token column"), tokenColumn_},
                           {tr("Tag column"), tagColumn_},
                           {tr("Scheme"), scheme_},
                           {tr("Annotator"), annotator_}}),
                   12,
                   column({{tr("Token field"), tokenField_},
                           {tr("Tag field"), tagField_},
                           {tr("Numbered tags"), labels_},
                           {"", splitSentences_}})}));
  if (!onEdit) return;
  for (QComboBox* combo : {format_, encoding_, separator_, scheme_, layer_, spanUnit_})
    connect(combo, &QComboBox::currentTextChanged, this, onEdit);
  for (QSpinBox* spin : {tokenColumn_, tagColumn_}) connect(spin, &QSpinBox::valueChanged, this, onEdit);
  for (QLineEdit* edit : {tokenField_, tagField_, labels_, annotator_})
    connect(edit, &QLineEdit::textChanged, this, onEdit);
  connect(splitSentences_, &QCheckBox::toggled, this, onEdit);
}

ReadOptions ReadingFields::options(Task task) const {
  const auto unlessDetected = [](const QComboBox* combo) { return chosenIn(combo) == kDetect ? "" : chosenIn(combo); };
  return {.task = task,
          .format = unlessDetected(format_),
          .encoding = unlessDetected(encoding_),
          .separator = unlessDetected(separator_),
          .tokenColumn = tokenColumn_->value(),
          .tagColumn = tagColumn_->value(),
          .scheme = unlessDetected(scheme_),
          .tokenField = typedIn(tokenField_),
          .tagField = typedIn(tagField_),
          .labels = typedIn(labels_),
          .layer = parseSpanLayer(chosenIn(layer_)),
          .annotator = typedIn(annotator_),
          .splitSentences = splitSentences_->isChecked(),
          .spanUnit =
              unlessDetected(spanUnit_).empty() ? std::nullopt : std::optional(SpanUnit::parse(chosenIn(spanUnit_)))};
}

}  // namespace tagscope::ui
