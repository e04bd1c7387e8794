#include "wording/advice.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "analysis/attributes.h"
#include "analysis/comparison.h"
#include "analysis/published.h"
#include "base/strings.h"

namespace tagscope {
namespace {

struct Link {
  std::string attribute;
  Correlation correlation;

  std::string text() const {
    return fmt::format("ρ = {} with {} (p = {})", signedDecimal(correlation.rho, 2), attribute,
                       decimal(correlation.p, 3));
  }
};

/// The strongest first.
std::vector<Link> linksOf(const Evidence& evidence, const std::string& system) {
  std::vector<Link> links;
  for (const std::string& attribute : evidence.attributes) {
    const std::optional<Correlation> correlation = evidence.correlation(system, attribute);
    if (correlation && (!evidence.published || comparableWithPublished(attribute)))
      links.push_back({attribute, *correlation});
  }
  std::ranges::stable_sort(links, {}, [](const Link& link) { return -std::abs(link.correlation.rho); });
  return links;
}

/// The third of the study's corpora that lies furthest in the direction of larger gains.
std::vector<std::string> favourableEnd(const Evidence& study, const Link& link) {
  std::vector<std::pair<double, std::string>> ranked;
  for (const MeasuredCorpus& corpus : study.corpora) {
    if (corpus.measures.contains(link.attribute))
      ranked.emplace_back(-link.correlation.rho * corpus.measures.at(link.attribute), corpus.name);
  }
  std::ranges::sort(ranked);
  std::vector<std::string> names;
  for (std::size_t i = 0; ranked.size() > 1 && i < (ranked.size() + 2) / 3; ++i) names.push_back(ranked[i].second);
  return names;
}

/// Only correlations that survive a correction for all of the study's.
std::vector<Advice::Item> adviceFromMeasures(const Evidence& study, const std::vector<std::string>& winners) {
  std::vector<Advice::Item> items;
  for (const std::string& system : study.systems) {
    for (const Link& link : linksOf(study, system)) {
      if (link.correlation.q >= Cell::kAlpha || std::ranges::count(winners, system) == 0) continue;
      items.push_back({fmt::format("{} does best where {} is {} ({}).", system, link.attribute,
                                   link.correlation.rho < 0 ? "low" : "high", join(favourableEnd(study, link), ", ")),
                       link.text() + "."});
    }
  }
  return items;
}

std::vector<std::string> corporaWonBy(const Evidence& study, const std::string& system) {
  std::vector<std::string> names;
  for (const MeasuredCorpus& corpus : study.corpora) {
    const auto cell = corpus.tested.find(system);
    if (cell != corpus.tested.end() && cell->second.gains()) names.push_back(corpus.name);
  }
  return names;
}

/// Whether any system of this method has lost on some corpus, significantly or on average.
bool hasLost(const Evidence& study, const std::string& method) {
  return std::ranges::any_of(study.systems, [&](const std::string& system) {
    if (study.controls.contains(system) ||
        (study.methods.contains(system) ? study.methods.at(system) : system) != method)
      return false;
    double sum = 0;
    for (const MeasuredCorpus& corpus : study.corpora) {
      if (corpus.gains.contains(system)) sum += corpus.gains.at(system);
      if (corpus.tested.contains(system) && corpus.tested.at(system).significant() && corpus.gains.at(system) < 0)
        return true;
    }
    return sum < 0;
  });
}

/// `scope` is such as "On news". The gains are those that each system's own comparison has.
std::vector<Advice::Item> adviceFromGains(const Evidence& study, const std::string& scope,
                                          const std::map<std::string, Cell>& gains) {
  std::vector<std::pair<std::string, Cell>> ranked;
  std::ranges::copy_if(gains, std::back_inserter(ranked),
                       [&](const auto& each) { return !study.controls.contains(each.first); });
  if (ranked.empty()) return {};
  std::ranges::stable_sort(ranked, {},
                           [](const auto& each) { return std::pair(!each.second.gains(), -each.second.delta); });

  const auto& [best, gain] = ranked.front();
  const std::string picked =
      ranked.size() == 1 ? ""
                         : fmt::format(" It is the best of {} systems, and the best of several tends to be overstated.",
                                       ranked.size());
  const char* const credit = study.uncredited.contains(best)
                                 ? " It is not shown to beat its shuffled control, so context may not be the cause."
                                 : "";
  std::vector<Advice::Item> items;
  if (gain.gains()) {
    items.push_back({fmt::format("{}, use {}.", scope, best),
                     fmt::format("Its gain is {}.{}{}", gain.starredText(), picked, credit)});
  } else {
    items.push_back(
        {fmt::format("{}, there is no evidence that any system beats the baseline.", scope),
         fmt::format("The nearest is {}, at {}. The baseline's headroom shows what a wider window could bring.", best,
                     gain.starredText())});
  }
  for (const auto& [system, cell] : ranked) {
    if (cell.significant() && cell.delta < 0)
      items.push_back(
          {fmt::format("{}, avoid {}.", scope, system), fmt::format("Its loss is {}.", cell.starredText())});
  }
  return items;
}

/// Expects of each published method its mean gain on the two corpora that are nearest in its strongest measure.
std::optional<Advice::Item> adviceFromPaper(const Evidence& study, const MeasuredCorpus& corpus) {
  const Evidence paper = publishedEvidence();
  std::optional<Advice::Item> best;
  double bestGain = 0;
  for (const std::string& method : paper.systems) {
    std::vector<Link> links = linksOf(paper, method);
    std::erase_if(links, [&](const Link& link) { return !corpus.measures.contains(link.attribute); });
    // cPre is measured against BERT, so its gains are no rival to the others'.
    if (links.empty() || method == "cPre" || hasLost(study, method)) continue;
    const Link& link = links.front();
    const double measure = corpus.measures.at(link.attribute);
    std::vector<ScatterPoint> near = paper.points(method, link.attribute);
    std::ranges::stable_sort(near, {}, [&](const ScatterPoint& point) { return std::abs(point.measure - measure); });
    const double gain = (near[0].gain + near[1].gain) / 2;
    if (gain <= bestGain) continue;
    bestGain = gain;
    best = {fmt::format("On {}, the published tables of {} suggest {}.", corpus.name, paper.source, method),
            fmt::format("This is weak evidence. Its {} of {} is nearest to {} and {}, where {} gained {} and {}; {}.",
                        link.attribute, decimal(measure, 3), near[0].corpus, near[1].corpus, method,
                        signedDecimal(near[0].gain, 2), signedDecimal(near[1].gain, 2), link.text())};
  }
  return best;
}

}  // namespace

Advice advise(const Evidence& study) {
  std::vector<std::string> winners = study.systems;
  std::erase_if(winners, [&](const std::string& system) {
    const bool gainsOnAverage = study.means.contains(system) && study.means.at(system).gains();
    return study.controls.contains(system) || (!gainsOnAverage && corporaWonBy(study, system).empty());
  });
  std::ranges::stable_sort(winners, std::greater(),
                           [&](const std::string& system) { return corporaWonBy(study, system).size(); });

  Advice advice{winners.empty() ? "This study has no evidence yet that any system beats the baseline. The baseline's "
                                  "headroom shows what a wider window could bring."
                                : "From this study's own runs, with the gains and stars of each system's comparison."};
  advice.items = adviceFromGains(study, "On average over the corpora", study.means);
  for (const MeasuredCorpus& corpus : study.corpora) {
    if (corpus.hasOwnBaseline) continue;  // Its own runs say more than a guess from other corpora.
    if (!corpus.tested.empty()) {
      std::ranges::copy(
          adviceFromGains(study, "On " + corpus.name + (study.means.empty() ? "" : " by itself"), corpus.tested),
          std::back_inserter(advice.items));
    } else if (!winners.empty()) {
      const std::vector<std::string> won = corporaWonBy(study, winners.front());
      advice.items.push_back({fmt::format("On {}, try {} first.", corpus.name, winners.front()),
                              fmt::format("It gained significantly on {}.", won.empty() ? "average" : listed(won))});
    } else if (const std::optional<Advice::Item> item =
                   study.task == Task::Ner ? adviceFromPaper(study, corpus) : std::nullopt) {
      advice.items.push_back(*item);
    }
  }
  std::ranges::copy(adviceFromMeasures(study, winners), std::back_inserter(advice.items));
  return advice;
}

}  // namespace tagscope
