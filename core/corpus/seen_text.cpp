#include "corpus/seen_text.h"

#include "base/base64.h"
#include "base/json.h"
#include "base/strings.h"

namespace tagscope {

SeenText SeenText::parse(std::string_view json, const std::string& file) {
  return namingFile(file, [&] {
    const nlohmann::json splits = parseJson(json);
    const auto setOf = [&](const char* split) {
      return SentenceSet::fromBytes(fromBase64(splits.at(split).get<std::string>()));
    };
    return SeenText{setOf("train"), setOf("dev")};
  });
}

std::string SeenText::toJson() const {
  return Json{{"train", toBase64(train.bytes())}, {"dev", toBase64(dev.bytes())}}.dump() + '\n';
}

void SeenText::checkApartFrom(const Corpus& corpus) const {
  // The splits of its own corpus were checked when that was added.
  if (const SeenText own = of(corpus);
      !corpus.hasFolds() && own.train.bytes() == train.bytes() && own.dev.bytes() == dev.bytes())
    return;
  const NamedSentences learnt{"the model's train split", train};
  checkApart("the dev split of " + inQuotes(corpus.name), corpus.dev.text, {learnt});
  checkApart("the test split of " + inQuotes(corpus.name), corpus.test.text,
             {learnt, {"the dev split that chose its epoch", dev}});
}

std::string SeenText::warningFor(const Corpus& corpus) const {
  return describeRepeats(corpus.test.text, corpus.task, {"the model's train split", train});
}

}  // namespace tagscope
