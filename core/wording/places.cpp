#include "wording/places.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/significance.h"
#include "base/strings.h"

namespace tagscope {
namespace {

/// What follows the noun, for the lowest and the highest bucket of an attribute, and for one that holds only zeros.
struct Ends {
  const char* lowest;
  const char* highest;
  const char* zero = lowest;
};

/// By the last three letters of an attribute's name, which all tasks share.
std::optional<Ends> endsOf(const std::string& attribute) {
  if (attribute == "sLen") return Ends{"in short sentences", "in long sentences"};
  static const std::map<std::string, Ends> all{
      {"Con",
       {"that train seldom labels so", "that train labels consistently", "that train lacks or labels otherwise"}},
      {"Fre", {"that are rare in train", "that are frequent in train", "that train lacks"}},
      {"Len", {"that are short", "that are long"}},
      {"Den", {"in sentences with few others", "in sentences that are full of them"}},
      {"Oov", {"in sentences with few unknown words", "in sentences with many unknown words"}}};
  const auto found = all.find(attribute.substr(1));
  return found == all.end() ? std::nullopt : std::optional(found->second);
}

std::string nounFor(Task task, const Attribute& attribute) {
  if (attribute.scope == Attribute::Scope::Token || task == Task::Pos) return describe(task).token + "s";
  return task == Task::Ner ? "names" : task == Task::Chunk ? "chunks" : "words";
}

/// A bucket that stands out: in the mean, or else on each corpus where it does so in the same direction.
struct StandOut {
  const Attribute* attribute = nullptr;
  Cell cell;
  double contrast = 0;  ///< Summed, which favours a bucket that stands out on many corpora.
  std::vector<Part> parts;

  /// Attributes of one theme select much the same units.
  std::string theme() const {
    return attribute->needsTraining ? "train" : attribute->name.starts_with("sLen") ? "sLen" : attribute->name;
  }
};

std::vector<StandOut> standOutsOfCorpora(const Comparison& comparison) {
  std::vector<StandOut> found;
  for (const CorpusComparison& row : comparison.corpora) {
    for (const Panel& panel : row.panels) {
      for (const Cell& cell : panel.cells) {
        if (!cell.standsOut || panel.isIdle) continue;
        auto same = std::ranges::find_if(found, [&](const StandOut& each) {
          return each.attribute->name == panel.attribute->name && each.cell.bucket.name == cell.bucket.name &&
                 each.contrast * cell.contrast > 0;
        });
        if (same == found.end()) same = found.insert(same, {panel.attribute.get()});
        same->parts.push_back({&row, &cell});
        same->contrast += cell.contrast;
        same->cell = meanOfBucket(same->parts);
      }
    }
  }
  return found;
}

std::vector<StandOut> standOutsOfMeans(const Comparison& comparison) {
  std::vector<StandOut> found;
  for (const Panel& panel : comparison.bucketMeans()) {
    for (const Cell& cell : panel.cells) {
      if (cell.standsOut) found.push_back({panel.attribute.get(), cell, cell.contrast});
    }
  }
  return found;
}

/// On the strongest few that lie above the rest, or below it. Empty if there is none.
std::string describePlaces(const Comparison& comparison, std::vector<StandOut> places, bool above, std::size_t most) {
  const std::vector<std::string> names = bucketNames(comparison.buckets.count);
  std::erase_if(places, [&](const StandOut& place) { return (place.contrast > 0) != above; });
  // The ends of an attribute say more than its middle.
  std::ranges::stable_sort(places, {}, [&](const StandOut& place) {
    return std::pair(std::count(names.begin() + 1, names.end() - 1, place.cell.bucket.name), -std::abs(place.contrast));
  });
  std::set<std::string> themes;
  std::vector<std::string> phrases;
  bool allGain = true, allLose = true;
  for (const StandOut& place : places) {
    if (phrases.size() == most || !themes.insert(place.theme()).second) continue;
    allGain = allGain && place.cell.low > 0;
    allLose = allLose && place.cell.high < 0;
    const auto corpora = mapped<std::string>(place.parts, [](const Part& part) { return part.row->corpus().name; });
    phrases.push_back(fmt::format("on {} ({} {}: {}{})",
                                  unitsIn(comparison.tasks().front(), *place.attribute, place.cell.bucket, names),
                                  place.attribute->name, place.cell.bucket.name, place.cell.gainText(),
                                  corpora.empty() || comparison.corpora.size() == 1 ? "" : " in " + listed(corpora)));
  }
  if (phrases.empty()) return {};
  // A bucket may stand out from the rest while its own gain could be zero.
  const char* verb = above ? "does best" : "does worst";
  if (allGain) verb = above ? "gains most" : "gains least";
  if (allLose) verb = above ? "loses least" : "loses most";
  return fmt::format(" It {} {}.", verb, listed(phrases));
}

}  // namespace

std::string unitsIn(Task task, const Attribute& attribute, const Bucket& bucket,
                    const std::vector<std::string>& names) {
  const std::string noun = nounFor(task, attribute);
  static const std::map<std::string, const char*> repeats{{"0", "that recur in their own sentence"},
                                                          {"1–2", "that recur within two sentences"},
                                                          {"3–9", "that recur three to nine sentences away"},
                                                          {"far", "that do not recur nearby"}};
  if (attribute.name == "mDist" && repeats.contains(bucket.name)) return noun + " " + repeats.at(bucket.name);
  if (attribute.name == "label") return fmt::format("{} labelled {}", noun, bucket.name);

  const bool isEven = !attribute.byLabel && std::ranges::count(names, bucket.name) > 0;
  const bool isLowest = bucket.name == names.front(), isHighest = bucket.name == names.back();
  if (const std::optional<Ends> ends = endsOf(attribute.name);
      ends && !attribute.isOwn && isEven && (isLowest || isHighest))
    return noun + " " + (isHighest ? ends->highest : bucket.range == "= 0" ? ends->zero : ends->lowest);
  const std::string value = !isEven ? bucket.name : isLowest ? "lowest" : isHighest ? "highest" : "middling";
  return fmt::format("{} whose {} is {}", noun, attribute.isOwn ? attribute.name : attribute.meaning, value);
}

std::string whereTheGainLies(const Comparison& comparison) {
  constexpr std::size_t kMostPlaces = 3;
  std::int64_t shown = 0, starred = 0;
  for (const CorpusComparison& row : comparison.corpora) {
    for (const Panel& panel : row.panels) {
      if (panel.isIdle) continue;
      shown += std::ranges::count(panel.cells, false, &Cell::tooSmall);
      starred += std::ranges::count_if(panel.cells, &Cell::significant);
    }
  }
  if (shown == 0) return {};
  const std::string stars = fmt::format(" Of {}, {} a star", counted(shown, "bucket"),
                                        starred == 0 ? "none has" : counted(starred, "has", "have"));
  const std::vector<StandOut> ofMeans = standOutsOfMeans(comparison), ofCorpora = standOutsOfCorpora(comparison);
  if (ofMeans.empty() && ofCorpora.empty()) return stars + ", and none stands out from the rest.";
  const auto placesThatLie = [&](bool above, std::size_t most) {
    const std::string inMeans = describePlaces(comparison, ofMeans, above, most);
    return inMeans.empty() ? describePlaces(comparison, ofCorpora, above, most) : inMeans;
  };
  // Buckets that go further in the overall direction say more than those that lag behind.
  const bool gains = comparison.mean().delta >= 0;
  const std::string leading = placesThatLie(gains, kMostPlaces);
  return leading + placesThatLie(!gains, leading.empty() ? kMostPlaces : 1) + stars + ".";
}

}  // namespace tagscope
