#pragma once

#include <QCheckBox>
#include <QLineEdit>
#include <filesystem>
#include <functional>

#include "corpus/io/format.h"
#include "ui/dialogs/layout_bar.h"
#include "ui/session.h"

namespace tagscope::ui {

/// The fields with which a user corrects how files are read. It holds the rarer ones; `bar` has the others.
class ReadingFields : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(Tagscope)

 public:
  ReadingFields(Session& session, const std::function<void()>& onEdit);

  /// The main choices of the layout, to stand above a preview.
  QWidget* bar() const { return mainKeys_; }
  ReadOptions options(Task task) const;
  /// Shows the layout that this request gives the file, once that is known.
  void showLayoutOf(const std::filesystem::path& file, const ReadRequest& request);
  void showLayout(const std::function<ProposedLayout(const Progress&)>& propose);

 private:
  void loadLayoutFile();
  void saveLayoutFile();

  Session& session_;
  std::function<void()> onEdit_;
  LatestRequest proposing_;
  Layout given_;
  Layout shown_;
  LayoutBar *mainKeys_, *otherKeys_;
  QComboBox* layer_;
  QLineEdit *labels_, *annotator_;
  QCheckBox* splitSentences_ = new QCheckBox(tr("Add missing sentence breaks"));
  QCheckBox* skipFlawed_ = new QCheckBox(tr("Skip flawed records"));
};

}  // namespace tagscope::ui
