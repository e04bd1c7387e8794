#include "ui/dialogs/layout_bar.h"

#include <QGridLayout>
#include <QLineEdit>

#include "base/strings.h"
#include "ui/text.h"
#include "ui/widgets/controls.h"

namespace tagscope::ui {

namespace {

constexpr const char *kDetect = "detect", *kNone = "none";

bool isTyped(const LayoutKey& key) {
  return key.kind == LayoutKey::Kind::List || (key.choices.empty() && !key.namesFields);
}

/// Each item has its value as data, so that a field named "none" or "detect" stays a field.
void fill(QComboBox* combo, const LayoutKey& key, const Layout& layout) {
  const QSignalBlocker quiet(combo);
  combo->clear();
  combo->addItem(kDetect);
  QStringList values = qsList(key.choices);
  if (key.namesFields && !isTyped(key)) values = QStringList("") + qsList(layout.fields);
  if (key.name == "encoding") values = {"UTF-8", "UTF-16", "latin1", "windows-1252", "gb18030", "big5"};
  const QString current = qs(join(key.get(layout), ", "));
  if (!key.isOpen(layout) && !values.contains(current)) values.prepend(current);
  for (const QString& value : values) combo->addItem(value.isEmpty() ? kNone : value, value);
  combo->setCurrentIndex(key.isOpen(layout) ? 0 : static_cast<int>(values.indexOf(current)) + 1);
  if (combo->lineEdit()) combo->lineEdit()->setCursorPosition(0);
}

}  // namespace

LayoutBar::LayoutBar(bool isMain, Layout& given, std::function<void()> onEdit)
    : given_(given), onEdit_(std::move(onEdit)) {
  auto* grid = new QGridLayout(this);
  grid->setContentsMargins({});
  for (const LayoutKey& key : layoutKeys()) {
    if (key.isMain != isMain) continue;
    const QString title = settingLabel(key.name);
    const Field field = fields_.emplace_back(&key, makeLabel(title, "muted"), makeCombo(title));
    field.label->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    field.combo->setToolTip(tooltipHtml(qs(key.help)));
    field.combo->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    field.combo->setEditable(isTyped(key));
    field.combo->setCompleter(nullptr);
    field.combo->setInsertPolicy(QComboBox::NoInsert);
    connect(field.combo, &QComboBox::activated, this, [this, field] { take(field); });
    if (QLineEdit* edit = field.combo->lineEdit())
      connect(edit, &QLineEdit::editingFinished, this, [this, field, edit] {
        if (edit->isModified()) take(field);
      });
    for (QWidget* widget : {static_cast<QWidget*>(field.label), static_cast<QWidget*>(field.combo)}) {
      widget->setParent(this);
      widget->hide();
    }
  }
}

void LayoutBar::showLayout(const Layout& layout, bool hasFault) {
  constexpr int kAcross = 4;
  auto* grid = static_cast<QGridLayout*>(this->layout());
  for (int column = 0; column < kAcross; ++column) grid->setColumnStretch(2 * column + 1, 1);
  for (int place = 0; const auto& [key, label, combo] : fields_) {
    const bool isShown =
        !key->isOpen(layout) ||
        (hasFault && key->isOption &&
         (key->namesFields || key->name == "format" || key->name == "encoding" || key->name == "span-unit"));
    grid->removeWidget(label);
    grid->removeWidget(combo);
    label->setVisible(isShown);
    combo->setVisible(isShown);
    if (!isShown) continue;
    fill(combo, *key, layout);
    QFont font = label->font();
    font.setBold(!key->isOpen(given_));
    label->setFont(font);
    grid->addWidget(label, place / kAcross, 2 * (place % kAcross));
    grid->addWidget(combo, place / kAcross, 2 * (place % kAcross) + 1);
    ++place;
  }
}

void LayoutBar::take(const Field& field) {
  const QComboBox* combo = field.combo;
  const bool isItem = combo->currentText() == combo->itemText(combo->currentIndex());
  const std::string text = (isItem ? combo->currentData().toString() : combo->currentText().trimmed()).toStdString();
  LayoutKey::Values values{text};
  if (field.key->kind == LayoutKey::Kind::List) {
    values =
        mapped<std::string>(splitAt(text, ','), [](std::string_view item) { return std::string(trimBlanks(item)); });
    std::erase(values, "");
  }
  // The other choices were made for another format.
  if (field.key->name == "format") given_ = {.encoding = given_.encoding};
  try {
    isItem && combo->currentIndex() == 0 ? field.key->reopen(given_) : field.key->set(given_, values);
  } catch (const InputError&) {
    field.key->reopen(given_);  // It was no number, so the detected one comes back.
  }
  onEdit_();
}

}  // namespace tagscope::ui
