#include "report/why_tables.h"
#include "ui/charts/charts.h"
#include "ui/charts/tagged_text.h"
#include "ui/text.h"

namespace tagscope::ui {

Figure draw(const Result<"explanation">& result) {
  const auto& [profile, system, explanation] = result.value;
  constexpr std::size_t kMostHelpers = 3;
  const auto sentenceOf = [&](int sentence) {
    TaggedText content{{profile, &profile->text()}, profile->task(), {sentence, sentence + 1}, profile->labels()};
    const std::span<const Span> gold = spansWithin(profile->gold(), profile->text().tokensOf(sentence));
    content.lanes = {{"gold", {gold.begin(), gold.end()}}};
    content.notesOmissions = false;
    return content;
  };
  TaggedText own = sentenceOf(explanation.sentence);
  own.focus = explanation.tokens;
  std::map<int, std::pair<QString, Figure>> parts;
  parts[explanation.sentence] = {qformat("Sentence {}: probability {:.2f} with its context, {:.2f} alone",
                                         explanation.sentence + 1, explanation.withContext, explanation.alone),
                                 taggedText(own)};
  std::vector<SentenceEffect> strongest = explanation.strongest(explanation.isRaised());
  // Those that add little beside the strongest only take up room.
  std::erase_if(strongest,
                [&, first = strongest.empty() ? SentenceEffect() : strongest.front()](const SentenceEffect& other) {
                  return explanation.effectOf(other) / explanation.effectOf(first) < 0.3;
                });
  strongest.resize(std::min(strongest.size(), kMostHelpers));
  for (const SentenceEffect& other : strongest) {
    TaggedText helper = sentenceOf(other.sentence);
    helper.effects[other.sentence] = explanation.effectOf(other);
    helper.underlined = sharedWords(*profile, explanation.tokens, other.sentence);
    parts[other.sentence] = {
        qformat("{}: {:.2f} without it, {:.2f} with it only", capitalised(placeOfHelper(explanation, other.sentence)),
                other.without, other.only),
        taggedText(helper)};
  }
  const auto body = [parts](Canvas& canvas, double top, double width) {
    for (const auto& [sentence, part] : parts) {
      top = canvas.paragraph({0, top}, width, part.first, canvas.muted());
      top = part.second.body(canvas, top, width - 8) + 2;
    }
    return top;
  };
  const QString title =
      qformat("“{}”{} in {}, by {}", wordsAt(profile->corpus(), profile->text(), explanation.tokens),
              explanation.label.empty() ? "" : " as " + explanation.label, profile->corpus().name, system);
  return {
      title,
      tr("Yellow marks the span, and the labels are the gold ones. A blue sentence raises its probability, and a red "
         "one lowers it."),
      body,
      640,
      280,
      tr("this span for one in a shorter sentence (--sentence)")};
}

}  // namespace tagscope::ui
