#include "ui/widgets/table_view.h"

#include <QAbstractTableModel>
#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QItemSelection>
#include <QItemSelectionModel>
#include <QKeyEvent>
#include <algorithm>
#include <limits>

#include "base/range.h"
#include "ui/text.h"

namespace tagscope::ui {

class TableView::Model : public QAbstractTableModel {
 public:
  static constexpr int kSortRole = Qt::UserRole;

  using QAbstractTableModel::QAbstractTableModel;

  const Table& table() const { return table_; }

  void setTable(Table table) {
    const bool sameShape =
        table.header == table_.header && table.rows.size() == table_.rows.size() && !table.rows.empty();
    if (!sameShape) beginResetModel();
    table_ = std::move(table);
    numeric_.clear();
    for (std::size_t column = 0; column < table_.header.size(); ++column) numeric_.push_back(table_.isNumeric(column));
    if (sameShape) {
      Q_EMIT dataChanged(index(0, 0), index(rowCount({}) - 1, columnCount({}) - 1));
    } else {
      endResetModel();
    }
  }

  int rowCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : static_cast<int>(table_.rows.size());
  }
  /// A last column of numbers is followed by an empty one, which takes up the spare width.
  int columnCount(const QModelIndex&) const override {
    return static_cast<int>(numeric_.size()) + (!numeric_.empty() && numeric_.back() ? 1 : 0);
  }

  QVariant data(const QModelIndex& index, int role) const override {
    constexpr std::size_t kLongText = 24;
    if (index.column() >= std::ssize(numeric_)) return {};
    const Table::Entry& entry = table_.rows[index.row()][index.column()];
    if (role == Qt::DisplayRole) return entry.value ? typeset(entry.text) : qs(entry.text);
    if (role == kSortRole)
      return !numeric_[index.column()] ? QVariant(qs(entry.text))
                                       : entry.value.value_or(-std::numeric_limits<double>::infinity());
    if (role == Qt::ToolTipRole && entry.text.size() > kLongText) return tooltipHtml(qs(entry.text));
    return role == Qt::TextAlignmentRole ? alignment(index.column()) : QVariant();
  }

  QVariant headerData(int column, Qt::Orientation orientation, int role) const override {
    if (orientation != Qt::Horizontal || column >= std::ssize(numeric_)) return {};
    return role == Qt::DisplayRole         ? qs(table_.header[column])
           : role == Qt::TextAlignmentRole ? alignment(column)
                                           : QVariant();
  }

 private:
  QVariant alignment(int column) const {
    return static_cast<int>((numeric_[column] ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
  }

  Table table_;
  std::vector<bool> numeric_;
};

TableView::TableView(const QString& name) : model_(new Model(this)), sorted_(new QSortFilterProxyModel(this)) {
  setObjectName(name);
  setAccessibleName(name);
  sorted_->setSourceModel(model_);
  sorted_->setSortRole(Model::kSortRole);
  sorted_->setSortCaseSensitivity(Qt::CaseInsensitive);
  setModel(sorted_);
  horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
  horizontalHeader()->setSortIndicatorClearable(true);
  setSortingEnabled(true);
  setShowGrid(false);
  setWordWrap(false);
  setTabKeyNavigation(false);
  setSelectionBehavior(SelectRows);
  setHorizontalScrollMode(ScrollPerPixel);
  verticalHeader()->hide();
  verticalHeader()->setDefaultSectionSize(27);
  horizontalHeader()->setStretchLastSection(true);
  horizontalHeader()->setHighlightSections(false);
  horizontalHeader()->setResizeContentsPrecision(60);
  horizontalHeader()->setMinimumSectionSize(8);
}

void TableView::setTable(Table table) {
  constexpr int kWidestColumn = 260;
  if (table.header != model_->table().header) sortByColumn(-1, Qt::AscendingOrder);
  model_->setTable(std::move(table));
  const int last = model_->columnCount({}) - 1;
  for (int column = 0; column < last; ++column) {
    setColumnWidth(column, std::min(kWidestColumn, std::max(sizeHintForColumn(column) + 4,
                                                            horizontalHeader()->sectionSizeHint(column))));
  }
  setColumnWidth(last, 8);
}

void TableView::showWhole(Table table) {
  setSortingEnabled(false);
  setSelectionMode(NoSelection);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setTable(std::move(table));
  setFixedSize(fullWidth() + 2, fullHeight());
}

const Table& TableView::table() const { return model_->table(); }

std::vector<int> TableView::selectedRows() const {
  auto rows = mapped<int>(selectionModel()->selectedRows(),
                          [&](const QModelIndex& index) { return sorted_->mapToSource(index).row(); });
  std::ranges::sort(rows);
  return rows;
}

void TableView::selectRows(const std::vector<int>& rows) {
  QItemSelection selection;
  for (const int row : rows) {
    const QModelIndex index = sorted_->mapFromSource(model_->index(row, 0));
    selection.select(index, index);
  }
  selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
}

void TableView::step(int rows) { selectRow(selectionModel()->hasSelection() ? currentIndex().row() + rows : 0); }

int TableView::fullHeight() const { return horizontalHeader()->sizeHint().height() + verticalHeader()->length() + 4; }

int TableView::fullWidth() const {
  const int last = model_->columnCount({}) - 1;
  return horizontalHeader()->sectionPosition(last) +
         std::max(sizeHintForColumn(last), horizontalHeader()->sectionSizeHint(last));
}

void TableView::keyPressEvent(QKeyEvent* event) {
  if (!event->matches(QKeySequence::Copy)) return QTableView::keyPressEvent(event);
  Table chosen{.header = table().header};
  for (const int row : selectedRows()) chosen.rows.push_back(table().rows[row]);
  QApplication::clipboard()->setText(qs(chosen.toCsv()));
}

}  // namespace tagscope::ui
