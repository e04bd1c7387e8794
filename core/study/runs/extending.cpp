#include "study/runs/extending.h"

#include <algorithm>
#include <set>

#include "base/strings.h"
#include "corpus/copies.h"
#include "corpus/overlap.h"
#include "corpus/particles.h"
#include "store/store.h"

namespace tagscope {

namespace {

/// The first few, and how many more there are.
std::string someOf(std::vector<std::string> names) {
  constexpr std::ptrdiff_t kMostNamed = 5;
  if (const std::ptrdiff_t more = std::ssize(names) - kMostNamed; more > 1) {
    names.resize(kMostNamed);
    names.push_back(withCommas(more) + " more");
  }
  return listed(names);
}

void checkLabels(const Split& split, const CorpusRecord& corpus, const std::string& file) {
  std::vector<std::string> unknown = split.gold.labels.strings();
  std::erase_if(
      unknown, [&](const std::string& label) { return label.empty() || std::ranges::count(corpus.labels, label) > 0; });
  if (unknown.empty()) return;
  const auto foreign = std::ranges::count_if(split.gold.spans, [&](const Span& span) {
    return std::ranges::count(unknown, split.gold.labels[span.label]) > 0;
  });
  throw InputError(
      {file},
      fmt::format("has the {} {}, but {} has {}{}", unknown.size() == 1 ? "label" : "labels", someOf(unknown),
                  inQuotes(corpus.name), corpus.labels.empty() ? "none" : someOf(corpus.labels),
                  2 * foreign > std::ssize(split.gold.spans)
                      ? ", so it seems to be for another task than " + describe(corpus.task).name
                      : ""),
      {{"rename them with", "map"}, {"to add them, use", "new-label"}});
}

/// Tells which documents of a text another one has: as they are, or in most of their sentences.
class KnownText {
 public:
  explicit KnownText(const Text& text) : sentences_(text), documents_(DistinctDocuments(text).hashes) {
    std::ranges::sort(documents_);
  }

  std::vector<bool> has(const Text& text) const {
    const DistinctDocuments distinct(text);
    const std::vector<std::uint64_t> hashes = sentenceHashes(text);
    std::vector<bool> known;
    for (int document = 0; document < text.documentCount(); ++document) {
      const Range sentences = text.sentencesOf(document);
      int shared = 0;
      for (int i = sentences.begin; i < sentences.end; ++i) {
        if (const int tokens = text.tokensOf(i).size();
            tokens >= kShortestCopiedSentence && sentences_.contains(hashes[i]))
          shared += tokens;
      }
      known.push_back(2 * shared > text.tokensOf(sentences).size() ||
                      std::ranges::binary_search(documents_, distinct.hashes[distinct.numbers[document]]));
    }
    return known;
  }

 private:
  SentenceSet sentences_;
  std::vector<std::uint64_t> documents_;
};

/// Gathers the documents that are new to the corpus.
class NewDocuments {
 public:
  NewDocuments(const Corpus& corpus, const ExtensionRequest& request) : corpus_(corpus), request_(request) {
    const std::vector<std::uint64_t> hashes = DistinctDocuments(corpus.train.text).hashes;
    inTrain_.insert(hashes.begin(), hashes.end());
  }

  void add(const Split& split, const std::string& file) {
    const std::vector<bool> isHeldOut = heldOutAmong(split.text, file);
    const DistinctDocuments distinct(split.text);
    for (int document = 0; document < split.text.documentCount(); ++document) {
      if (isHeldOut[document]) {
        ++heldOut_;
      } else if (!inTrain_.insert(distinct.hashes[distinct.numbers[document]]).second) {
        ++repeated_;
      } else {
        added_.append(split, split.text.sentencesOf(document));
      }
    }
  }

  Split finish(ReadReport& report) {
    if (added_.empty()) throw InputError(fmt::format("{} has all these documents already", inQuotes(corpus_.name)));
    if (added_.gold.spans.empty())
      throw InputError(
          "the new documents have no spans; have they been annotated, and was the right column or field read?");
    const NamedSentences sentences{"the new documents", SentenceSet(added_.text)};
    for (const SplitName name : {SplitName::Dev, SplitName::Test}) {
      if (!request_.allowOverlap) checkApart("the " + nameOf(name) + " split", corpus_.split(name).text, {sentences});
    }
    if (std::string repeats = describeRepeats(corpus_.test.text, corpus_.task, sentences); !repeats.empty())
      report.warnings.push_back(std::move(repeats));
    if (repeated_ > 0)
      report.warnings.push_back(fmt::format("left out {} that train has already, with the labels that it has there",
                                            counted(repeated_, "document")));
    if (heldOut_ > 0) report.notes.push_back(fmt::format("Left out {} of dev or test.", counted(heldOut_, "document")));

    const Text& train = corpus_.train.text;
    const int addition = train.document(train.documentCount() - 1).addition + 1;
    for (int document = 0; document < added_.text.documentCount(); ++document)
      added_.text.documents()[document].addition = addition;
    return std::move(added_);
  }

 private:
  std::vector<bool> heldOutAmong(const Text& text, const std::string& file) const {
    std::vector<bool> all(text.documentCount());
    for (const SplitName name : {SplitName::Dev, SplitName::Test}) {
      if (request_.allowOverlap && !request_.skipsKnown) break;
      const Text& held = corpus_.split(name).text;
      const std::string where = corpus_.hasFolds() ? "the folds" : "the " + nameOf(name) + " split";
      std::vector<std::string> names;
      for (int document = 0; const bool isKnown : KnownText(held).has(text)) {
        if (isKnown) names.push_back(nameOfDocument(text, document));
        all[document] = all[document] || isKnown;
        ++document;
      }
      if (!names.empty() && !request_.skipsKnown)
        throw InputError({file},
                         fmt::format("{} {} in {} of {}, so a model would be scored on what it learnt from",
                                     someOf(names), names.size() == 1 ? "is" : "are", where, inQuotes(corpus_.name)),
                         {{"to leave such documents out, use", "skip-known"}});
      if (text.hasDocumentMarks() || !names.empty() || request_.allowOverlap) continue;
      // A file without document marks may hold some of them among its other text.
      for (int document = 0; const bool isKnown : KnownText(text).has(held)) {
        if (isKnown) names.push_back(nameOfDocument(held, document));
        ++document;
      }
      if (!names.empty())
        throw InputError(
            {file},
            fmt::format("has the text of {} in {} of {}, so a model would be scored on what it learnt from",
                        someOf(names), where, inQuotes(corpus_.name)),
            {{"take that out or, if you mean it, use", "allow-overlap"}});
    }
    return all;
  }

  const Corpus& corpus_;
  const ExtensionRequest& request_;
  std::set<std::uint64_t> inTrain_;
  Split added_;
  int repeated_ = 0;
  int heldOut_ = 0;
};

}  // namespace

Extension readExtension(const Study& study, const ExtensionRequest& request, const Progress& progress) {
  const CorpusRecord record = study.contents().corpus(request.corpus);
  if (request.files.empty()) throw InputError("name at least one file with the new documents");
  if (request.task && request.task != record.task)
    throw InputError({request.files.front().string()},
                     fmt::format("is for {}, but the corpus {} is for {}", describe(*request.task).name,
                                 inQuotes(record.name), describe(record.task).name));
  if (record.sizeForModel(SplitName::Dev).tokens == 0)
    throw InputError(
        fmt::format("{} has no dev split, so nothing could be trained on it; add a new corpus with these "
                    "files as its train split",
                    inQuotes(record.name)));
  const std::shared_ptr<const Corpus> corpus = study.corpus(record);
  CorpusSource source{.options = request.options};
  source.options.task = record.task;
  source.options.layer = record.layer;
  if (const Particles particles = particlesOf(*corpus); !particles.empty() && record.task != Task::Pos)
    source.options.layout.particles.propose({particles.begin(), particles.end()});

  Extension extension;
  NewDocuments documents(*corpus, request);
  for (std::size_t i = 0; i < request.files.size(); ++i) {
    source.train = request.files[i];
    const Split split = readSplit(source, SplitName::Train, extension.report, progress.part(i, request.files.size()));
    if (!request.allowsNewLabels) checkLabels(split, record, source.train.string());
    documents.add(split, source.train.string());
  }
  extension.added = documents.finish(extension.report);
  return extension;
}

Extension extendCorpus(Study& study, const ExtensionRequest& request, const Progress& progress) {
  const CorpusRecord before = study.contents().corpus(request.corpus);
  const std::shared_ptr<const Corpus> corpus = study.corpus(before);
  Extension extension = readExtension(study, request, progress);
  const Text& added = extension.added.text;
  extension.report.notes.push_back(fmt::format("Added {} with {} to {}.", counted(added.documentCount(), "document"),
                                               counted(added.tokenCount(), describe(before.task).token),
                                               before.folds > 0 ? "the train split of every fold" : "train"));
  study.write([&](Store& store) {
    const CorpusRecord now = Contents::of(store.records()).corpus(request.corpus);
    if (now.id != before.id || now.fingerprints != before.fingerprints)
      throw std::runtime_error("another program has just changed the corpus; try again");
    store.extendTrain(now, *corpus, extension.added, extension.report.notesAndWarnings());
    store.addLayouts(now.id, extension.report.layouts);
  });
  return extension;
}

}  // namespace tagscope
