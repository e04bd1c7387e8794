#include "analysis/measures.h"

#include "analysis/attributes.h"
#include "base/strings.h"

namespace tagscope {

std::map<std::string, double> measuresOf(const Profile& profile) {
  Spans sentences;
  for (int sentence = 0; sentence < profile.text().sentenceCount(); ++sentence) {
    const Range tokens = profile.text().tokensOf(sentence);
    sentences.push_back({tokens.begin, tokens.end});
  }
  std::map<std::string, double> measures;
  for (const Attribute& attribute : attributesOf(profile.task())) {
    if (attribute.extra || !attribute.availableFor(profile)) continue;
    std::vector<double> values;
    for (const Span& unit : attribute.scope == Attribute::Scope::Sentence
                                ? sentences
                                : attribute.unitsOf(profile.gold(), profile.task())) {
      values.push_back(attribute.value(profile, unit));
    }
    if (!values.empty()) measures[attribute.name] = mean(values);
  }
  return measures;
}

std::vector<ScatterPoint> Evidence::points(const std::string& system, const std::string& attribute) const {
  Vocabulary texts;
  std::vector<std::vector<const MeasuredCorpus*>> groups;
  for (const MeasuredCorpus& corpus : corpora) {
    if (!corpus.measures.contains(attribute) || !corpus.gains.contains(system)) continue;
    const int group = texts.add(corpus.sameTextAs.empty() ? corpus.name : corpus.sameTextAs);
    groups.resize(texts.size());
    groups[group].push_back(&corpus);
  }

  std::vector<ScatterPoint> result;
  for (const std::vector<const MeasuredCorpus*>& group : groups) {
    ScatterPoint& point = result.emplace_back(group.front()->name);
    if (group.size() > 1) point.corpus += fmt::format(" and {} more", group.size() - 1);
    for (const MeasuredCorpus* corpus : group) {
      point.measure += corpus->measures.at(attribute) / static_cast<double>(group.size());
      point.gain += corpus->gains.at(system) / static_cast<double>(group.size());
    }
  }
  return result;
}

void Evidence::correlate() {
  correlations.clear();
  for (const std::string& system : systems) {
    for (const std::string& attribute : attributes) {
      std::vector<double> x, y;
      for (const ScatterPoint& point : points(system, attribute)) {
        x.push_back(point.measure);
        y.push_back(point.gain);
      }
      if (x.size() < kFewestCorpora) continue;
      if (const std::optional<Correlation> result = spearman(x, y)) correlations[system][attribute] = *result;
    }
  }
  std::vector<Correlation*> all;
  std::vector<double> p;
  for (auto& [system, row] : correlations) {
    for (auto& [attribute, correlation] : row) p.push_back(all.emplace_back(&correlation)->p);
  }
  const std::vector<double> q = benjaminiHochberg(p);
  for (std::size_t i = 0; i < all.size(); ++i) all[i]->q = q[i];
}

std::optional<Correlation> Evidence::correlation(const std::string& system, const std::string& attribute) const {
  const auto row = correlations.find(system);
  if (row == correlations.end() || !row->second.contains(attribute)) return std::nullopt;
  return row->second.at(attribute);
}

}  // namespace tagscope
