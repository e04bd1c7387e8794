#pragma once

#include <QDialog>
#include <QFormLayout>

#include "ui/session.h"
#include "ui/widgets/controls.h"

namespace tagscope::ui {

/// A form that stays open, with all that was typed and the reason, until its action has worked.
class FormDialog : public QDialog {
 public:
  void open() override;

 protected:
  FormDialog(QWidget* parent, const QString& title, const QString& verb, const QString& introduction = {});

  /// May throw an InputError. It calls `accept` when it is done, which may be later.
  virtual void submit() = 0;

  QFormLayout* form() const { return form_; }
  /// Below the form.
  void addBelow(QWidget* widget, int stretch = 0);
  /// An empty message clears the error.
  void showError(const QString& message);

  /// Runs a job with the button disabled, and closes the dialog if it works.
  template <class Work, class Then>
  void submitJob(Session& session, const QString& title, const Work& work, const Then& then) {
    submitButton_->setEnabled(false);
    const auto succeed = [this, then](const auto& result) {
      accept();
      then(result);
    };
    const int job = session.start(title, this, work, succeed, [this](const QString& message) { showError(message); });
    connect(this, &QDialog::rejected, &session, [&session, job] { session.errands().cancel(job); });
  }

  /// Has a link that shows and hides the widget.
  static QWidget* folded(const QString& title, QWidget* widget);
  static QFormLayout* makeForm();

 private:
  QFormLayout* form_;
  QLabel* error_;
  QPushButton* submitButton_;
  QBoxLayout* layout_;
};

}  // namespace tagscope::ui
