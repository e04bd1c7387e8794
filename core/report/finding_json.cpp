// The JSON of what is found about one system or one corpus.

#include "base/json.h"
#include "report/cost_tables.h"
#include "report/result_json.h"
#include "report/why_tables.h"

namespace tagscope {

namespace {

Json suspectJson(const Corpus& corpus, const Suspect& suspect) {
  Json object = placeJson(corpus, corpus.test.text, suspect.suggestion.tokens());
  object.update({{"gold", goldAt(corpus, suspect.suggestion.tokens())},
                 {"suggested", suspect.suggestion.label},
                 {"score", suspect.score},
                 {"kind", Suspect::kKindNames[static_cast<std::size_t>(suspect.kind)]},
                 {"agreement", suspect.agreement},
                 {"decision", kDecisionNames[static_cast<std::size_t>(suspect.decision)]}});
  return object;
}

Json sourcesJson(const ChangeSources& sources) {
  Json object{{"count", sources.count},
              {"total", sources.total},
              {"right_alone", sources.rightAlone},
              {"by_context", sources.byContext},
              {"same_words", sources.sameWords},
              {"by_side", {{"before", sources.before}, {"after", sources.after}}}};
  for (std::size_t i = 0; i < sources.byDistance.size(); ++i)
    object["by_distance"][ChangeSources::kDistanceNames[i]] = sources.byDistance[i];
  return object;
}

}  // namespace

Json errorJson(const SystemErrors& all, const TaggingError& error) {
  const auto placeOf = [&](Range tokens) { return placeJson(all.profile().corpus(), all.profile().text(), tokens); };
  Json object = placeOf(error.tokens);
  object.update(
      {{"kind", nameOf(error.kind)}, {"seeds", error.seeds}, {"gold", Json::array()}, {"predicted", Json::array()}});
  for (const auto& [key, spans] : {std::pair("gold", &error.gold), {"predicted", &error.found}}) {
    for (const Span& span : *spans)
      object[key].emplace_back(placeOf(span.tokens()))["label"] = all.pairing->labels[span.label];
  }
  return object;
}

Json toJson(const SystemErrors& all) {
  const auto scoresOf = [](const SystemErrors::Score& score) {
    return Json{{"precision", score.precision}, {"recall", score.recall}, {"f1", score.f1}};
  };
  Json object{{"corpus", all.profile().corpus().name}, {"system", all.system}, {"seeds", all.seeds()}};
  object.update(scoresOf(all.overall));
  for (std::size_t kind = 0; kind < all.kinds.size(); ++kind)
    object["kinds"][kErrorNames[kind]] = {{"count", meanCount(all.kinds[kind].count)},
                                          {"gain_if_fixed", all.kinds[kind].gainIfFixed}};
  object["labels"] = Json::object();
  for (const SystemErrors::Label& label : all.labels) {
    Json& entry = object["labels"][label.name] = scoresOf(label);
    entry.update({{"support", label.support}, {"errors", meanCount(label.count)}, {"confusions", Json::object()}});
    for (const auto& [other, count] : label.confusions) entry["confusions"][other] = meanCount(count);
  }
  object["strings"] = mapped<Json>(all.strings, [](const SystemErrors::String& string) {
    return Json{{"text", string.text}, {"count", meanCount(string.count)}, {"train", orNull(string.inTrain)}};
  });
  object["documents"] = mapped<Json>(all.documents, [&](const SystemErrors::Document& document) {
    return Json{{"document", document.index + 1},
                {"id", all.profile().text().document(document.index).id},
                {"count", meanCount(document.count)},
                {"gold", document.gold}};
  });
  object["attributes"] = mapped<Json>(all.buckets, [](const SystemErrors::WeakBucket& weak) {
    const Cell& cell = weak.cell;
    return Json{{"attribute", weak.attribute->name},
                {"bucket", cell.bucket.name},
                {"range", cell.bucket.range},
                {"count", cell.count},
                {"f1", cell.candidate},
                {"low", cell.low},
                {"high", cell.high}};
  });
  object.update({{"flaws", all.flaws.byName()}, {"recall_ends", toJson(all.limit)}, {"notes", all.notes}});
  return object;
}

Json toJson(const Evidence& evidence) {
  Json object{{"corpora", Json::object()}, {"correlations", Json::object()}};
  for (const MeasuredCorpus& corpus : evidence.corpora) {
    Json& measures = object["corpora"][corpus.name] = Json::object();
    for (const std::string& attribute : evidence.attributes) {
      if (corpus.measures.contains(attribute)) measures[attribute] = corpus.measures.at(attribute);
    }
  }
  for (const auto& [system, row] : evidence.correlations) {
    for (const auto& [attribute, correlation] : row)
      object["correlations"][system][attribute] = {
          {"rho", correlation.rho}, {"p", correlation.p}, {"q", correlation.q}};
  }
  return object;
}

Json toJson(const Advice& advice) {
  Json object{{"basis", advice.basis}, {"items", Json::array()}};
  for (const Advice::Item& item : advice.items)
    object["items"].push_back({{"claim", item.claim}, {"evidence", item.evidence}});
  return object;
}

Json toJson(const GateGroup& group) {
  if (group.count == 0) return {{"name", group.name}, {"count", 0}};
  return {{"name", group.name},        {"count", group.count},      {"mean", group.mean},
          {"p5", group.low},           {"q1", group.lowerQuartile}, {"median", group.median},
          {"q3", group.upperQuartile}, {"p95", group.high},         {"below_half", group.belowHalf}};
}

Json gateJson(const GatedRun& run, int token) {
  const Text& text = run.profile->text();
  const Gate& gate = run.gates.tokens[token];
  const int sentence = text.sentenceOf(token);
  return {{"sentence", sentence + 1},
          {"position", token - text.tokensOf(sentence).begin + 1},
          {"token", text.token(token)},
          {"gold", run.gold[token]},
          {"predicted", run.predicted[token]},
          {"lambda", gate.lambda},
          {"word_tag", run.gates.tags[gate.wordTag]},
          {"word_probability", gate.wordProbability},
          {"history_tag", run.gates.tags[gate.historyTag]},
          {"history_probability", gate.historyProbability}};
}

Json toJson(const SystemHeadroom& result) {
  const Headroom& room = result.headroom;
  Json object{
      {"corpus", result.corpus}, {"system", result.system},          {"seeds", result.seeds},
      {"gold", room.gold},       {"missed", meanCount(room.missed)}, {"recoverable", meanCount(room.recoverable)}};
  for (std::size_t i = 0; i < room.within.size(); ++i)
    object["within"][std::to_string(Headroom::kReaches[i])] = meanCount(room.within[i]);
  return object;
}

Json toJson(const ExplainedSpan& span) {
  const Profile& profile = *span.profile;
  const Explanation& result = span.explanation;
  Json sentences = Json::array();
  for (const SentenceEffect& other : result.others) {
    sentences.push_back({{"sentence", other.sentence + 1},
                         {"without", other.without},
                         {"only", other.only},
                         {"effect", result.effectOf(other)},
                         {"same_words", !sharedWords(profile, result.tokens, other.sentence).empty()}});
  }
  const std::vector<SentenceEffect> strongest = result.strongest(result.isRaised());
  return {{"text", wordsAt(profile.corpus(), profile.text(), result.tokens)},
          {"label", result.label},

          {"with_context", result.withContext},
          {"alone", result.alone},
          {"strongest", strongest.empty() ? Json() : Json(strongest.front().sentence + 1)},
          {"in_train", labelsInTrain(span)},
          {"sentences", sentences}};
}

Json toJson(const ExplainedGain& gain) {
  return {{"corpus", gain.pairing->profile->corpus().name},
          {"fixed", sourcesJson(gain.fixed)},
          {"broken", sourcesJson(gain.broken)}};
}

Json toJson(const Review& review) {
  const auto suspects =
      mapped<Json>(review.suspects, [&](const Suspect& each) { return suspectJson(*review.corpus, each); });
  return {
      {"corpus", review.corpus->name}, {"systems", review.systems}, {"count", suspects.size()}, {"suspects", suspects}};
}

}  // namespace tagscope
