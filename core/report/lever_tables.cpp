#include "report/lever_tables.h"

#include <cmath>

#include "base/json.h"
#include "base/strings.h"

namespace tagscope {

namespace {

Table::Row gainEntries(const std::optional<Levers::Gain>& gain) {
  if (!gain) return Table::Row(3, Table::Entry::gain(std::nullopt));
  const auto [delta, low, high] = gain->range;
  return {{signedDecimal(delta, 2) + (gain->isStarred ? "*" : " "), delta},
          Table::Entry::gain(low),
          Table::Entry::gain(high)};
}

std::optional<Levers::Gain> gainOf(const std::optional<Cell>& cell, const std::string& system) {
  return cell ? std::optional(Levers::Gain{system, GainRange::of(*cell), cell->significant()}) : std::nullopt;
}

Table::Row joined(Table::Row row, const Table::Row& more) {
  row.insert(row.end(), more.begin(), more.end());
  return row;
}

Json gainJson(const std::optional<Levers::Gain>& gain, bool isTested = true) {
  if (!gain) return {};
  Json object{
      {"system", gain->system}, {"delta", gain->range.delta}, {"low", gain->range.low}, {"high", gain->range.high}};
  if (isTested) object["significant"] = gain->isStarred;
  return object;
}

Json measuredJson(const std::optional<MeasuredSystem>& system) {
  return system ? Json{{"system", system->name}, {"dev", system->dev}, {"test", system->test}} : Json();
}

std::string noteOf(const Levers& levers, const std::string& first) { return withSentences(first, levers.notes); }

}  // namespace

std::string titleOf(Lever lever) {
  return std::array{"More context", "Twice the data", "Another encoder"}[static_cast<std::size_t>(lever)];
}

Table leversTable(const Levers& levers) {
  Table table{fmt::format("What would help {} on {}", levers.baseline, levers.corpus),
              {"Lever", "System", "Gain", "Low", "High"},
              {},
              noteOf(levers, levers.finding())};
  for (const Lever lever : kLevers) {
    const std::optional<Levers::Gain>& gain = levers.of(lever);
    if (levers.taggers)
      table.rows.push_back(joined({titleOf(lever), gain ? gain->system : "not measured"}, gainEntries(gain)));
  }
  return table;
}

Json leversJson(const Levers& levers) {
  return {{"corpus", levers.corpus},
          {"baseline", levers.baseline},
          {"context", gainJson(levers.of(Lever::Context))},
          {"doubled", gainJson(levers.of(Lever::Data), false)},
          {"encoder", gainJson(levers.of(Lever::Encoder))},
          {"best", levers.best.empty() ? Json() : Json(levers.best)},
          {"finding", levers.finding()},
          {"notes", levers.notes}};
}

Table dataTable(const Levers& levers) {
  const std::optional<Levers::Gain>& doubled = levers.of(Lever::Data);
  Table table{
      fmt::format("Test {} against the size of train on {}", describe(levers.task).score, levers.corpus),
      {"Share", "Documents", "Tokens", "Sentence", "Document", "Gain", "Low", "High"},
      {},
      noteOf(levers, doubled ? fmt::format("{} That is for {}.", levers.describe(Lever::Data), doubled->system) : "")};
  for (const DataPoint& point : levers.curve) {
    Table::Row row{{fmt::format("{}", point.share), point.share},
                   Table::Entry::count(std::round(point.documents)),
                   Table::Entry::count(std::round(point.tokens))};
    for (const std::optional<MeasuredSystem>& tagger : point.taggers)
      row.push_back(Table::Entry::number(tagger ? std::optional(tagger->test) : std::nullopt));
    table.rows.push_back(joined(row, gainEntries(gainOf(point.contextGain, {}))));
  }
  return table;
}

Json dataJson(const Levers& levers) {
  const auto pointJson = [](const DataPoint& point) {
    const auto& [sentence, document] = point.taggers;
    return Json{{"share", point.share},
                {"documents", point.documents},
                {"tokens", point.tokens},
                {"sentence", measuredJson(sentence)},
                {"document", measuredJson(document)},
                {"context", gainJson(gainOf(point.contextGain, document ? document->name : ""))}};
  };
  return {{"corpus", levers.corpus},
          {"points", mapped<Json>(levers.curve, pointJson)},
          {"doubled", gainJson(levers.of(Lever::Data), false)},
          {"notes", levers.notes}};
}

Table encodersTable(const Levers& levers) {
  Table table{fmt::format("Encoders on {}, against {}", levers.corpus, levers.baseline),
              {"Encoder", "Million weights", "Tokens/s", "Dev", "Test", "Gain", "Low", "High"},
              {},
              noteOf(levers, levers.encoders.empty()
                                 ? ""
                                 : fmt::format("The best on dev is {}.", levers.encoders.front().system.name))};
  bool isTimed = false;
  for (const auto& [encoder, system, gain, weights, speed] : levers.encoders) {
    table.rows.push_back(joined({encoder.empty() ? "none" : encoder,
                                 Table::Entry::number(weights ? std::optional(*weights / 1e6) : std::nullopt, 0),
                                 Table::Entry::count(speed ? std::optional(std::round(*speed)) : std::nullopt),
                                 Table::Entry::number(system.dev), Table::Entry::number(system.test)},
                                gainEntries(gainOf(gain, {}))));
    isTimed = isTimed || speed.has_value();
  }
  if (!isTimed) table.keepColumns({"Encoder", "Dev", "Test", "Gain", "Low", "High"});
  return table;
}

Json encodersJson(const Levers& levers) {
  const auto encoderJson = [](const MeasuredEncoder& each) {
    Json object = measuredJson(each.system);
    object.update({{"encoder", each.encoder}, {"gain", gainJson(gainOf(each.gain, each.system.name))}});
    if (each.weights) object["weights"] = *each.weights;
    if (each.tokensPerSecond) object["tag_tokens_per_s"] = *each.tokensPerSecond;
    return object;
  };
  return {{"corpus", levers.corpus},
          {"baseline", levers.baseline},
          {"best", levers.encoders.empty() ? Json() : Json(levers.encoders.front().system.name)},
          {"encoders", mapped<Json>(levers.encoders, encoderJson)},
          {"notes", levers.notes}};
}

std::string describe(const ThresholdChoice& choice) {
  const auto& [wanted, dev, test] = choice;
  if (!dev) return fmt::format("No threshold reaches a precision of {:g} on dev.", wanted);
  return fmt::format(
      "For a precision of {:g}, dev {}. On test that gave a precision of {} and a recall of {}.", wanted,
      dev->threshold > 0 ? fmt::format("says to tag with --min-probability {}", dev->threshold) : "needs no threshold",
      decimal(test.precision(), 1), decimal(test.recall(), 1));
}

Table thresholdsTable(const RunThresholds& thresholds) {
  Table table{fmt::format("Thresholds of {} on {}, seed {}", thresholds.system, thresholds.corpus, thresholds.seed),
              {"Wanted", "Threshold", "Dev P", "Dev R", "Test P", "Test R"},
              {},
              thresholds.obstacle};
  if (!thresholds.obstacle.empty()) return table;
  table.note = fmt::format(
      "Each threshold is the lowest that reaches the wanted precision on dev, with at least {} spans left.{}",
      PrecisionRecall::kFewestKept,
      thresholds.hasFolds ? " Each fold is tested at the threshold that the other folds choose." : "");
  for (const auto& [wanted, dev, test] : thresholds.figures.choices) {
    Table::Row& row = table.rows.emplace_back(Table::Row{{fmt::format("{:g}", wanted), wanted}});
    if (dev) {
      row.push_back(Table::Entry::number(dev->threshold, 4));
      for (const double score : {dev->counts.precision(), dev->counts.recall(), test.precision(), test.recall()})
        row.push_back(Table::Entry::number(score, 1));
    }
    row.resize(table.header.size(), Table::Entry::number(std::nullopt));
  }
  return table;
}

Json thresholdsJson(const RunThresholds& thresholds) {
  const auto countsJson = [](const Counts& counts) {
    return Json{{"precision", counts.precision()}, {"recall", counts.recall()}, {"found", counts.found}};
  };
  const auto choiceJson = [&](const ThresholdChoice& choice) {
    return Json{{"wanted", choice.wanted},
                {"threshold", choice.dev ? Json(choice.dev->threshold) : Json()},
                {"dev", choice.dev ? countsJson(choice.dev->counts) : Json()},
                {"test", choice.dev ? countsJson(choice.test) : Json()}};
  };
  const auto pointJson = [&](const ThresholdPoint& point) {
    Json object = countsJson(point.counts);
    object["threshold"] = point.threshold;
    return object;
  };
  return {{"corpus", thresholds.corpus},
          {"system", thresholds.system},
          {"seed", thresholds.seed},
          {"thresholds", mapped<Json>(thresholds.figures.choices, choiceJson)},
          {"dev", mapped<Json>(thresholds.figures.dev, pointJson)},
          {"test", mapped<Json>(thresholds.figures.test, pointJson)}};
}

}  // namespace tagscope
