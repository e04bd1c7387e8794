#include "ui/pages/examples_panel.h"

#include <QAbstractItemView>
#include <QItemSelectionModel>
#include <QLineEdit>
#include <QShortcut>
#include <QSizePolicy>
#include <algorithm>
#include <array>

#include "report/result_tables.h"
#include "ui/widgets/export_button.h"

namespace tagscope::ui {
namespace {

constexpr std::array kChangeTitles{"Fixed", "Broken", "False positives removed", "New false positives", "Both wrong"};

struct Found {
  std::vector<Example> examples;
  std::vector<Windows> windows;
};

QString headingOf(const CorpusComparison& row, const Selection::Cell& cell) {
  const Pairing& pairing = *row.pairing;
  if (cell.confusion) {
    const auto name = [&](int label) { return label < pairing.labels.size() ? pairing.labels[label] : "none"; };
    return qformat("{} · gold {}, predicted {} by some seed", cell.corpus, name(cell.confusion->gold),
                   name(cell.confusion->predicted));
  }
  const Cell& figures = *row.findCell(cell.attribute, cell.bucket);
  const Attribute* attribute = row.findAttribute(cell.attribute);
  const std::string zero = zeroBucketNote(attribute, figures.bucket);
  return qformat("{}{} · {} · {}", cellTitle(row, attribute, figures), zero.empty() ? "" : ": " + zero,
                 counted(figures.count, unitName(row, attribute)), typeset(figures.starredText()).toStdString());
}

}  // namespace

ExamplesPanel::ExamplesPanel(Session& session, Selection& selection)
    : finding_(session), view_(new ExampleView(session)) {
  for (const char* title : kChangeTitles) changes_->addTab(tr(title));
  changes_->setAccessibleName(tr("Changes"));
  changes_->setDrawBase(false);
  changes_->setExpanding(false);
  changes_->setUsesScrollButtons(false);
  error_->addItem(tr("Any error"));
  for (const char* name : kErrorNames) error_->addItem(qs(capitalised(name)));
  text_->setClearButtonEnabled(true);
  text_->setMaximumWidth(150);
  list_->setSelectionMode(QAbstractItemView::SingleSelection);
  list_->setFixedWidth(480);
  heading_->setObjectName("Cell");
  heading_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

  auto* exportButton = new ExportButton(
      session,
      [this] {
        if (shown_.empty()) return Exhibit();
        return Exhibit{"examples", view_->exported(), examplesTable(pairing(), shown_)};
      },
      [&selection] { return ShownRuns{{selection.corpus()}, selection.compared().systems}; });
  exportButton->setText(tr("Export examples"));
  exportButton->setObjectName("Export examples");
  QBoxLayout* top =
      rowOf({heading_, exportButton, makeButton(tr("Close"), [&selection] { selection.setCell(std::nullopt); })});
  top->setStretch(0, 1);

  QBoxLayout* layout = columnOf({top, rowOf({changes_, Stretch(), label_, error_, text_}), rowOf({list_, 6, view_})});
  layout->setSpacing(6);
  layout->setContentsMargins(0, 10, 0, 0);
  setLayout(layout);
  setObjectName("examples");
  setAttribute(Qt::WA_StyledBackground);

  connect(changes_, &QTabBar::currentChanged, this, &ExamplesPanel::applyFilter);
  connect(text_, &QLineEdit::textChanged, this, &ExamplesPanel::applyFilter);
  connect(list_->selectionModel(), &QItemSelectionModel::selectionChanged, this, &ExamplesPanel::showCurrentExample);
  // These work wherever the focus is, so that the arrow keys can stay with the heatmap.
  new QShortcut(Qt::Key_N, this, [this] { list_->step(1); });
  new QShortcut(Qt::Key_P, this, [this] { list_->step(-1); });
  new QShortcut(QKeySequence::Find, this, [this] { text_->setFocus(); });
  new QShortcut(Qt::Key_Escape, this, [&selection] { selection.setCell(std::nullopt); });
}

void ExamplesPanel::showCell(std::shared_ptr<const Comparison> comparison, const Selection::Cell& cell) {
  const CorpusComparison* row = comparison->findCorpus(cell.corpus);
  const auto work = [comparison, row, cell](const Progress&) {
    Found found{examplesOf(*row->pairing, row->findAttribute(cell.attribute), cell.bucket, comparison->buckets, true)};
    if (cell.confusion)
      found.examples = ExampleFilter{.confusion = cell.confusion}.apply(*row->pairing, found.examples);
    for (const WindowRule& rule : row->candidateWindows) {
      // Only shuffled windows differ between seeds.
      if (found.windows.empty() || rule.shuffled)
        found.windows.push_back(windowsOf(row->pairing->profile->text(), rule));
    }
    return found;
  };
  finding_.start({}, work, [this, comparison = std::move(comparison), row, cell](Found found) {
    comparison_ = comparison;
    row_ = row;
    all_ = std::move(found.examples);
    windows_ = std::move(found.windows);
    heading_->setText(headingOf(*row, cell));
    setItems(label_, QStringList(tr("Any label")) + qsList(pairing().labels.strings()));
    label_->setVisible(row->corpus().task != Task::Cws);
    for (const int tab : {2, 3}) changes_->setTabVisible(tab, row->corpus().task != Task::Pos);
    if (!all_.empty() &&
        std::ranges::find(all_, static_cast<Change>(changes_->currentIndex()), &Example::change) == all_.end()) {
      changes_->setCurrentIndex(static_cast<int>(all_.front().change));
    }
    applyFilter();
  });
}

void ExamplesPanel::applyFilter() {
  if (!row_) return;
  ExampleFilter filter{.label = label_->currentIndex() > 0 ? chosenIn(label_) : "", .text = typedIn(text_)};
  if (error_->currentIndex() > 0) filter.error = static_cast<ErrorKind>(error_->currentIndex() - 1);
  list_->clearSelection();
  shown_ = filter.apply(pairing(), all_);
  for (int tab = 0; tab < changes_->count(); ++tab) {
    changes_->setTabText(tab,
                         qformat("{} {}", tr(kChangeTitles[tab]).toStdString(),
                                 withCommas(std::ranges::count(shown_, static_cast<Change>(tab), &Example::change))));
  }
  std::erase_if(
      shown_, [&](const Example& example) { return example.change != static_cast<Change>(changes_->currentIndex()); });

  // The tab says what the change is, and the document shows the rest.
  Table table = examplesTable(pairing(), shown_);
  table.keepColumns({"Text", "Label", "Error", "Seeds right", "Probability"});
  table.header.back() = tr("Prob.").toStdString();
  table.header[3] = tr("Seeds").toStdString();
  list_->setTable(std::move(table));
  // The text gets all that the other columns leave.
  list_->setColumnWidth(0, std::max(100, list_->columnWidth(0) + list_->width() - list_->fullWidth() - 20));
  list_->selectRow(0);
  if (shown_.empty()) showCurrentExample();
}

void ExamplesPanel::showCurrentExample() {
  const std::vector<int> rows = list_->selectedRows();
  if (rows.empty()) {
    return view_->showNothing(all_.empty() ? tr("Neither system makes an error in this cell.")
                                           : tr("No example of this kind matches."));
  }
  const Example& example = shown_[rows.front()];
  const Profile& profile = *pairing().profile;
  const int sentence = profile.sentenceOf(example.unit.begin);
  const std::vector<int> read =
      windows_.empty() ? std::vector<int>()
                       : windowTargeting(windows_[example.candidateSeed % windows_.size()], sentence).sentences;
  view_->showExample({comparison_, row_, example, read});
}

}  // namespace tagscope::ui
