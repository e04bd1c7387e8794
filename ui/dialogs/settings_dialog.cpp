#include <QDialog>

#include "settings/options.h"
#include "ui/dialogs/dialogs.h"
#include "ui/text.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/table_view.h"

namespace tagscope::ui {

void openSettingsDialog(QWidget* parent, const Contents& contents, const std::string& system) {
  const System& record = contents.system(system);
  QLabel* summary = makeLabel(qs(record.description()), "muted", true);
  summary->setObjectName("Summary");
  QBoxLayout* content = columnOf({makeLabel(qs(contents.titleOf(system)), "title", true), summary});
  const Settings* settings = record.trained();
  if (settings) {
    Table table{.header = {"Setting", "Value", "Meaning"}};
    for (const Option& option : modelOptions()) {
      if (option.appliesTo(*settings)) table.rows.push_back({option.label, option.get(*settings), option.help});
    }
    auto* view = new TableView(tr("Settings"));
    view->setTable(std::move(table));
    content->addWidget(view, 1);
  }
  openViewer(new QDialog(parent), tr("Settings of a system"), content, {860, settings ? 600 : 0});
}

}  // namespace tagscope::ui
