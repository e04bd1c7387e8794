#include "ui/dialogs/form_dialog.h"

#include <QPushButton>
#include <QScreen>

namespace tagscope::ui {

FormDialog::FormDialog(QWidget* parent, const QString& title, const QString& verb, const QString& introduction)
    : QDialog(parent), form_(makeForm()), error_(makeLabel({}, "error", true)) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle(title);
  const auto trySubmit = [this] {
    try {
      showError({});
      submit();
    } catch (const InputError& error) {
      showError(error.what());
    }
  };
  submitButton_ = makeButton(verb, trySubmit, "primary");
  error_->setObjectName("Error");
  layout_ = columnOf({makeLabel(title, "title"), form_, error_});
  if (!introduction.isEmpty()) layout_->insertWidget(1, makeLabel(introduction, "muted", true));
  layout_->setContentsMargins(22, 18, 22, 18);
  layout_->setSpacing(12);
  setLayout(layout_);
  setMinimumWidth(560);
  error_->hide();
}

void FormDialog::open() {
  // The buttons join last, so that the focus starts in the first field and reaches them last.
  layout_->addLayout(rowOf({Stretch(), makeButton("Cancel", [this] { reject(); }), submitButton_}));
  submitButton_->setDefault(true);
  QDialog::open();
}

QFormLayout* FormDialog::makeForm() {
  auto* form = new QFormLayout;
  form->setContentsMargins({});
  form->setLabelAlignment(Qt::AlignRight | Qt::AlignVCenter);
  form->setHorizontalSpacing(12);
  form->setVerticalSpacing(7);
  return form;
}

void FormDialog::addBelow(QWidget* widget, int stretch) {
  layout_->insertWidget(layout_->indexOf(error_), widget, stretch);
}

void FormDialog::showError(const QString& message) {
  error_->setText(message);
  error_->setVisible(!message.isEmpty());
  submitButton_->setEnabled(true);
  resize(width(), std::max(height(), layout_->totalMinimumHeightForWidth(width())));
}

QWidget* FormDialog::folded(const QString& title, QWidget* widget) {
  QPushButton* link = makeButton("▸ " + title, {}, "link");
  QWidget* whole = widgetOf(columnOf({rowOf({link, Stretch()}), widget}));
  widget->hide();
  connect(link, &QPushButton::clicked, widget, [link, widget, whole, title] {
    widget->setVisible(widget->isHidden());
    link->setText((widget->isHidden() ? "▸ " : "▾ ") + title);
    whole->layout()->activate();
    QWidget* dialog = widget->window();
    dialog->layout()->activate();
    dialog->resize(dialog->width(), dialog->layout()->totalHeightForWidth(dialog->width()));
    const int below = dialog->frameGeometry().bottom() - dialog->screen()->availableGeometry().bottom();
    if (below > 0) dialog->move(dialog->x(), std::max(0, dialog->y() - below));
  });
  return whole;
}

}  // namespace tagscope::ui
