#include "corpus/corpus_check.h"

#include <unicode/normalizer2.h>

#include <algorithm>
#include <map>

#include "base/strings.h"
#include "corpus/overlap.h"

namespace tagscope {
namespace {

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

  const std::string repeats = describeRepeats(corpus.test.text, corpus.task, {"train", SentenceSet(corpus.train.text)});
  if (!repeats.empty()) warnings.push_back(repeats);
  return warnings;
}

}  // namespace tagscope
