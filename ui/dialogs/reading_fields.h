#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QCoreApplication>
#include <QLineEdit>
#include <QSpinBox>

#include "corpus/io/format.h"
#include "ui/text.h"

namespace tagscope::ui {

/// The fields with which a user corrects how files are read.
class ReadingFields : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(Tagscope)

 public:
  explicit ReadingFields(const std::function<void()>& onEdit = {});
  ReadOptions options(Task task) const;

 private:
  QComboBox *format_, *encoding_, *separator_, *scheme_, *layer_, *spanUnit_;
  QCheckBox* splitSentences_ = new QCheckBox(tr("Add missing sentence breaks"));
  QSpinBox* tokenColumn_ = new QSpinBox;
  QSpinBox* tagColumn_ = new QSpinBox;
  QLineEdit *tokenField_, *tagField_, *labels_, *annotator_;
};

}  // namespace tagscope::ui
