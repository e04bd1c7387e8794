#include <QApplication>
#include <QHeaderView>
#include <QSettings>
#include <QTest>
#include <iostream>

#include "analysis/statistics.h"
#include "base/stopwatch.h"
#include "tests/benchmarks/benchmarks.h"
#include "ui/application.h"
#include "ui/charts/figure_view.h"
#include "ui/main_window.h"
#include "ui/widgets/table_view.h"

namespace tagscope::benchmarks {

namespace {

/// How long clicks of one kind took, in milliseconds.
struct ClickTimes {
  std::vector<double> painted;  ///< Until the window has answered.
  std::vector<double> done;     ///< Until its workers have delivered too, and that is painted.
};

void timeClick(ui::MainWindow& shown, QWidget* target, QPoint at, ClickTimes& times) {
  const Stopwatch watch;
  QTest::mouseClick(target, Qt::LeftButton, {}, at);
  QApplication::processEvents();
  times.painted.push_back(1000 * watch.seconds());
  // A result may start another job, so it takes two quiet rounds.
  for (int quiet = 0; quiet < 2; quiet = shown.session().background().statuses().empty() ? quiet + 1 : 0) {
    shown.session().background().waitUntilIdle(std::chrono::minutes(1));
    QApplication::processEvents();
  }
  times.done.push_back(1000 * watch.seconds());
}

}  // namespace

void window(const Setup& setup) {
  qputenv("QT_QPA_PLATFORM", "offscreen");
  int noArguments = 0;
  const QApplication application(noArguments, nullptr);
  ui::setUpApplication();
  QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, QString::fromStdString(setup.scratch.string()));
  ui::MainWindow shown;
  shown.show();
  const std::shared_ptr<Study> study = Study::open(makeComparisonStudy(setup, 1));
  shown.session().adopt(study, study->contents());

  std::map<std::string, ClickTimes> times;
  auto* pages = shown.findChild<QListWidget*>("pages");
  for (int round = 0; round <= setup.rounds; ++round) {
    for (int row = 0; row < pages->count(); ++row)
      timeClick(shown, pages->viewport(), pages->visualItemRect(pages->item(row)).center(),
                times[round == 0 ? "A page, for the first time" : "A page again"]);
  }
  shown.showPage("Compare");
  QApplication::processEvents();
  auto* heatmap = shown.findChild<ui::FigureView*>("Heatmap");
  QHeaderView* header = shown.findChild<QTableView*>("Examples")->horizontalHeader();
  for (std::size_t part = 0; part < heatmap->parts().size(); ++part) {
    timeClick(shown, heatmap->viewport(), heatmap->rectOf(*heatmap->parts()[part]).center(), times["A cell"]);
    timeClick(shown, header->viewport(), {20, 10}, times["A sort header"]);
  }

  Table table{"Clicks on CoNLL-2003, in milliseconds",
              {"Click", "Count", "Answered, median", "Slowest", "Filled in, median", "Slowest"}};
  for (const auto& [name, each] : times) {
    Table::Row& row = table.rows.emplace_back(Table::Row{name, Table::Entry::count(each.done.size())});
    for (const std::vector<double>& values : {each.painted, each.done})
      row.insert(row.end(),
                 {Table::Entry::number(median(values), 0), Table::Entry::number(std::ranges::max(values), 0)});
  }
  std::cout << table.toText();
}

}  // namespace tagscope::benchmarks
