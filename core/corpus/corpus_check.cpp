#include "corpus/corpus_check.h"

#include <unicode/normalizer2.h>

#include <algorithm>
#include <map>

#include "base/strings.h"

namespace tagscope {
namespace {

std::vector<int> testSentencesInTrain(const Corpus& corpus) {
  const Text &train = corpus.train.text, &test = corpus.test.text;
  Vocabulary sentences;
  std::vector<int> kinds(test.sentenceCount()), repeated;
  for (int sentence = 0; sentence < test.sentenceCount(); ++sentence)
    kinds[sentence] = sentences.add(test.joined(test.tokensOf(sentence), "\t"));
  std::vector<bool> trained(sentences.size());
  for (int sentence = 0; sentence < train.sentenceCount(); ++sentence) {
    if (const int kind = sentences.find(train.joined(train.tokensOf(sentence), "\t")); kind != Vocabulary::kMissing)
      trained[kind] = true;
  }
  for (int sentence = 0; sentence < test.sentenceCount(); ++sentence) {
    if (trained[kinds[sentence]]) repeated.push_back(sentence);
  }
  return repeated;
}

icu::UnicodeString lookOf(std::string_view label) {
  if (label.size() > 1 && label.ends_with('.')) label.remove_suffix(1);
  UErrorCode status = U_ZERO_ERROR;
  return icu::Normalizer2::getNFKCCasefoldInstance(status)->normalize(icu::UnicodeString::fromUTF8(label), status);
}

}  // namespace

std::vector<std::string> lookAlikeLabels(const std::vector<std::string>& labels, const LabelMap& map) {
  std::map<icu::UnicodeString, std::vector<std::string>> groups;
  for (const std::string& label : labels) groups[lookOf(label)].push_back(label);
  std::vector<std::string> warnings;
  for (const auto& [from, to] : map.names()) {
    for (const std::string& label : groups[lookOf(from)]) {
      if (!map.mentions(label))
        warnings.push_back(fmt::format("the label map has {}, but not {}; to treat them alike, add {}={}",
                                       inQuotes(from), inQuotes(label), label, to));
    }
  }
  for (const auto& [folded, alike] : groups) {
    if (alike.size() > 1)
      warnings.push_back(fmt::format(
          "the labels {} differ only in case, Unicode form or a full stop; this label map would merge them: {}={}",
          listed(mapped<std::string>(alike, inQuotes)), alike.back(), alike.front()));
  }
  return warnings;
}

std::vector<std::string> checkCorpus(const Corpus& corpus) {
  if (corpus.train.empty()) return {};
  std::vector<std::string> missing = corpus.labels(), warnings;
  std::erase_if(missing, [&](const std::string& label) { return corpus.train.gold.labels.contains(label); });
  if (!missing.empty())
    warnings.push_back("train has no example of " + listed(missing, "or") + ", so no trained system can find one");

  const Text& test = corpus.test.text;
  if (const std::vector<int> repeated = testSentencesInTrain(corpus); !repeated.empty()) {
    const int longest = std::ranges::max(repeated, {}, [&](int sentence) { return test.tokensOf(sentence).size(); });
    warnings.push_back(
        fmt::format("{} of {} also in train; the longest is sentence {}, {}", withCommas(std::ssize(repeated)),
                    counted(test.sentenceCount(), "test sentence") + (repeated.size() == 1 ? " is" : " are"),
                    longest + 1, inQuotes(test.joined(test.tokensOf(longest), corpus.task == Task::Cws ? "" : " "))));
  }
  return warnings;
}

}  // namespace tagscope
