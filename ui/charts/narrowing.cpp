#include "ui/charts/narrowing.h"

#include <algorithm>

#include "ui/text.h"

namespace tagscope::ui {
namespace {

template <class Item, class Name = std::identity>
void leaveOut(std::vector<Item>& items, const QStringList& names, Name nameOf = {}) {
  std::erase_if(items, [&](const Item& item) { return names.contains(qs(std::invoke(nameOf, item))); });
}

}  // namespace

Parts partsOf(const Comparison& comparison) {
  Parts parts{{PartKind::Corpora, qsList(comparison.corpusNames())}};
  for (const Columns& columns : columnsOf(comparison)) parts[PartKind::Attributes] << qs(columns.attribute->name);
  return parts;
}

Parts partsOf(const Overview& overview) {
  Parts parts{{PartKind::Corpora, qsList(overview.corpora)}};
  for (const Overview& group : overview.groups()) parts[PartKind::Systems] << qsList(namesIn(group.systems)).sliced(1);
  return parts;
}

Parts partsOf(const std::vector<Evidence>& sources) {
  Parts parts{{PartKind::Attributes, qsList(sources.front().attributes)}};
  for (const Evidence& source : sources) parts[PartKind::Corpora] << qsList(namesIn(source.corpora));
  return parts;
}

Comparison without(Comparison comparison, Parts leftOut) {
  leaveOut(comparison.corpora, leftOut[PartKind::Corpora],
           [](const CorpusComparison& row) { return row.corpus().name; });
  std::erase_if(comparison.summaries,
                [&](const auto& summary) { return comparison.only(summary.first).corpora.empty(); });
  for (CorpusComparison& row : comparison.corpora)
    leaveOut(row.panels, leftOut[PartKind::Attributes], [](const Panel& panel) { return panel.attribute->name; });
  return comparison;
}

Overview without(Overview overview, Parts leftOut) {
  leaveOut(overview.corpora, leftOut[PartKind::Corpora]);
  for (const Overview& group : overview.groups()) {
    std::vector<SystemResults> others(group.systems.begin() + 1, group.systems.end());
    leaveOut(others, leftOut[PartKind::Systems], &SystemResults::name);
    if (others.empty() && group.systems.size() > 1) leftOut[PartKind::Systems] << qs(group.baseline());
  }
  leaveOut(overview.systems, leftOut[PartKind::Systems], &SystemResults::name);
  return overview;
}

std::vector<Evidence> without(std::vector<Evidence> sources, Parts leftOut) {
  leaveOut(sources.front().attributes, leftOut[PartKind::Attributes]);
  for (Evidence& source : sources) leaveOut(source.corpora, leftOut[PartKind::Corpora], &MeasuredCorpus::name);
  return sources;
}

}  // namespace tagscope::ui
