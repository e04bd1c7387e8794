#include "analysis/error_analysis.h"

#include <algorithm>
#include <functional>

#include "analysis/mention_index.h"
#include "base/strings.h"

namespace tagscope {
namespace {

ErrorKind kindOfError(const Spans& gold, const Spans& found) {
  if (found.empty()) return ErrorKind::Missed;
  if (gold.empty()) return ErrorKind::Spurious;
  const auto haveBoundsIn = [](const Spans& some, const Spans& others) {
    return std::ranges::all_of(
        some, [&](const Span& span) { return std::ranges::any_of(others, std::bind_front(&Span::hasBoundsOf, span)); });
  };
  if (haveBoundsIn(gold, found) && haveBoundsIn(found, gold)) return ErrorKind::WrongLabel;
  const auto isOfOneLabel = [&](const Spans& spans) {
    return std::ranges::count(spans, gold.front().label, &Span::label) == std::ssize(spans);
  };
  return isOfOneLabel(gold) && isOfOneLabel(found) ? ErrorKind::WrongBoundary : ErrorKind::Both;
}

void addTo(SystemErrors::Score& mean, const Counts& counts, int seeds) {
  mean.precision += counts.precision() / seeds;
  mean.recall += counts.recall() / seeds;
  mean.f1 += counts.f1() / seeds;
}

void addErrorsAndGains(SystemErrors& result) {
  const Spans& gold = result.profile().gold();
  std::map<std::pair<Spans, Spans>, TaggingError> distinct;
  for (int seed = 0; seed < result.seeds(); ++seed) {
    const Spans& found = result.pairing->candidate[seed];
    Counts counts{std::ssize(gold), std::ssize(found), std::ssize(gold)};
    std::array<std::pair<std::int64_t, std::int64_t>, kErrorNames.size()> wonAndDropped{};
    for (TaggingError& error : errorsBetween(gold, found)) {
      counts.correct -= std::ssize(error.gold);
      wonAndDropped[static_cast<std::size_t>(error.kind)].first += std::ssize(error.gold);
      wonAndDropped[static_cast<std::size_t>(error.kind)].second += std::ssize(error.found);
      error.firstSeed = seed;
      ++distinct.try_emplace({error.gold, error.found}, error).first->second.seeds;
    }
    addTo(result.overall, counts, result.seeds());
    for (std::size_t kind = 0; kind < result.kinds.size(); ++kind) {
      const auto [won, dropped] = wonAndDropped[kind];
      const Counts fixed{counts.gold, counts.found + won - dropped, counts.correct + won};
      result.kinds[kind].gainIfFixed += (fixed.f1() - counts.f1()) / result.seeds();
    }
  }
  for (auto& [spans, error] : distinct) result.errors.push_back(std::move(error));
  std::ranges::stable_sort(result.errors, {},
                           [](const TaggingError& error) { return std::pair(-error.seeds, error.tokens.begin); });
}

void addLabelScores(SystemErrors& result) {
  const Pairing& pairing = *result.pairing;
  const Tagging gold{pairing.labels, result.profile().gold()};
  const Confusions confused = confusions(gold.spans, pairing.candidate, pairing.labels);
  const auto seeds =
      mapped<Scores>(pairing.candidate, [&](const Spans& found) { return score(gold, {pairing.labels, found}); });
  for (int number = 0; number < pairing.labels.size(); ++number) {
    SystemErrors::Label& label = result.labels[number];
    label.name = pairing.labels[number];
    if (label.name.empty()) continue;
    for (const Scores& scores : seeds) addTo(label, scores.labels.at(label.name), result.seeds());
    label.support = seeds.front().labels.at(label.name).gold;
    for (int other = 0; other <= pairing.labels.size(); ++other) {
      if (other != number && confused.counts[number][other] > 0)
        label.confusions.emplace_back(confused.nameOf(other), confused.counts[number][other]);
    }
    std::ranges::stable_sort(label.confusions, std::greater(), &std::pair<std::string, double>::second);
  }
  std::erase_if(result.labels, [](const SystemErrors::Label& label) {
    return label.name.empty() || (label.support == 0 && label.count == 0);
  });
}

void addTrainLabels(SystemErrors& result) {
  const Profile& profile = result.profile();
  std::map<const Split*, MentionIndex> indexes;
  for (SystemErrors::String& string : result.strings) {
    const Range tokens = result.errors[string.errors.front()].string();
    string.text = wordsAt(profile.corpus(), profile.text(), tokens);
    if (!profile.hasTraining()) continue;
    const Split& train = profile.trainSplitAt(tokens.begin);
    string.inTrain = indexes.try_emplace(&train, train).first->second.labelsOf(profile.text(), tokens);
  }
}

void addGroups(SystemErrors& result) {
  const Profile& profile = result.profile();
  const Text& text = profile.text();
  std::map<std::vector<int>, std::size_t> stringOfWords;
  result.labels.resize(result.pairing->labels.size());
  result.documents.resize(text.documentCount());
  for (int index = 0; index < std::ssize(result.errors); ++index) {
    const TaggingError& error = result.errors[index];
    const auto add = [&](SystemErrors::Group& group) {
      if (!group.errors.empty() && group.errors.back() == index) return;
      group.count += error.seeds;
      group.errors.push_back(index);
    };
    add(result.kinds[static_cast<std::size_t>(error.kind)]);
    for (const Span& span : error.gold.empty() ? error.found : error.gold) add(result.labels[span.label]);
    add(result.documents[text.documentOf(profile.sentenceOf(error.tokens.begin))]);
    const std::span<const int> words = profile.wordsOf(error.string());
    const auto [entry, isNew] = stringOfWords.try_emplace({words.begin(), words.end()}, result.strings.size());
    add(isNew ? result.strings.emplace_back() : result.strings[entry->second]);
  }
  for (int index = 0; SystemErrors::Document& document : result.documents) {
    document.index = index++;
    document.gold =
        static_cast<int>(spansWithin(profile.gold(), text.tokensOf(text.sentencesOf(document.index))).size());
  }
  std::erase_if(result.documents, [](const SystemErrors::Document& document) { return document.errors.empty(); });
  addLabelScores(result);
  addTrainLabels(result);

  const auto finish = [&](auto& groups) {
    for (SystemErrors::Group& group : groups) group.count /= result.seeds();
    std::ranges::stable_sort(groups, std::greater(), &SystemErrors::Group::count);
  };
  finish(result.labels);
  finish(result.strings);
  finish(result.documents);
  for (SystemErrors::Kind& kind : result.kinds) kind.count /= result.seeds();
}

}  // namespace

Range TaggingError::string() const { return std::ranges::max(gold.empty() ? found : gold, {}, &Span::size).tokens(); }

std::vector<TaggingError> errorsBetween(const Spans& gold, const Spans& found) {
  std::array<Spans, 2> sides;
  std::ranges::set_difference(gold, found, std::back_inserter(sides[0]));
  std::ranges::set_difference(found, gold, std::back_inserter(sides[1]));

  // Spans meet only those of their own layer, so that a long one does not swallow the errors within it. Two with the
  // same bounds are a layer by themselves.
  std::map<std::pair<int, Span>, Spans> layers;
  for (std::size_t side = 0; side < sides.size(); ++side) {
    Spans rest;
    for (const Span& span : sides[side]) {
      const bool hasTwin =
          std::ranges::any_of(spansAt(sides[1 - side], span.tokens()), std::bind_front(&Span::hasBoundsOf, span));
      (hasTwin ? layers[{-1, span.shifted(0, 0)}] : rest).push_back(span);
    }
    for (std::size_t i = 0; const int depth : depthsOf(rest)) layers[{depth, {}}].push_back(rest[i++]);
  }

  std::vector<TaggingError> errors;
  for (auto& [key, layer] : layers) {
    std::ranges::sort(layer);
    for (const Span& span : layer) {
      if (&span == layer.data() || span.begin >= errors.back().tokens.end) errors.push_back({.tokens = span.tokens()});
      TaggingError& error = errors.back();
      error.tokens.end = std::max(error.tokens.end, span.end);
      (containsSpan(gold, span) ? error.gold : error.found).push_back(span);
    }
  }
  for (TaggingError& error : errors) error.kind = kindOfError(error.gold, error.found);
  std::ranges::stable_sort(errors, {},
                           [](const TaggingError& error) { return std::pair(error.tokens.begin, -error.tokens.end); });
  return errors;
}

std::vector<int> SystemErrors::errorsIn(const WeakBucket& bucket) const {
  const Bucketing bucketing(profile(), *bucket.attribute, bucketOptions);
  const auto wanted =
      std::ranges::find(bucketing.buckets(), bucket.cell.bucket.name, &Bucket::name) - bucketing.buckets().begin();
  const auto reaches = [&](const Spans& spans) {
    return std::ranges::any_of(bucket.attribute->unitsOf(spans, profile().task()),
                               [&](const Span& unit) { return bucketing.bucketOf(unit) == wanted; });
  };
  std::vector<int> found;
  for (int index = 0; index < std::ssize(errors); ++index) {
    if (reaches(errors[index].gold) || reaches(errors[index].found)) found.push_back(index);
  }
  return found;
}

SystemErrors analyseErrors(std::shared_ptr<const Profile> profile, const std::vector<Tagging>& seeds,
                           const BucketOptions& buckets, const Progress& progress,
                           const std::optional<WindowRule>& windows) {
  // The gain over a tagger that finds nothing is the score itself, so a comparison gives its interval.
  const auto pairing = std::make_shared<Pairing>(std::move(profile), std::vector<Tagging>(1), seeds);
  pairing->windows = windows;
  SystemErrors result{.pairing = pairing, .bucketOptions = buckets};
  addErrorsAndGains(result);
  addGroups(result);
  for (const Panel& panel : compareOnCorpus(result.pairing, {.buckets = buckets, .fixed = true}, progress).panels) {
    for (Cell cell : panel.cells) {
      cell.low = std::max(cell.low, 0.0);
      if (!cell.tooSmall() && !panel.attribute->extra && panel.cells.size() > 1)
        result.buckets.push_back({panel.attribute, cell});
    }
  }
  std::ranges::stable_sort(result.buckets, {},
                           [](const SystemErrors::WeakBucket& bucket) { return bucket.cell.candidate; });
  return result;
}

}  // namespace tagscope
