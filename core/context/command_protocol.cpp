#include "context/command_protocol.h"

#include <algorithm>
#include <utility>

#include "base/json.h"
#include "base/strings.h"
#include "corpus/alignment.h"
#include "corpus/io/answers/answer.h"
#include "corpus/io/tag_spelling.h"

namespace tagscope {
namespace {

int numberOf(const Window& window) { return window.targetSentences().front() + 1; }

bool isListOfTags(const JsonValue& list, int tokens) {
  return list.is_array() && std::ssize(list) == tokens && std::ranges::all_of(list, [](const JsonValue& tag) {
           return tag.is_string() && isValidLabel(trimTag(tag.get_ref<const std::string&>()));
         });
}

/// A sentence whose list does not fit has no mentions. Throws an InputError if none fits, or a part of speech is
/// missing.
void addTags(const JsonValue& lists, const Text& text, const Window& window, Task task, Prediction& prediction) {
  Text targets;
  TagColumn tags;
  std::vector<int> tokens;
  std::vector<std::string> misfits;
  for (int i = 0; i < std::ssize(window.sentences); ++i) {
    const Range own = text.tokensOf(window.sentences[i]);
    const JsonValue& list = lists.is_array() && i < std::ssize(lists) ? lists[i] : memberOf(lists, {});
    if (!isListOfTags(list, own.size())) {
      misfits.push_back(
          fmt::format("has {} for sentence {}, which has {}",
                      std::ssize(list) == own.size() ? "an invalid tag" : counted(std::ssize(list), "tag"),
                      window.sentences[i] + 1, counted(own.size(), "token")));
      continue;
    }
    for (int token = own.begin; window.targets.contains(i) && token < own.end; ++token) {
      tags.add(trimTag(list[token - own.begin].get_ref<const std::string&>()));
      targets.addToken(text.token(token));
      tokens.push_back(token);
    }
    targets.endSentence();
  }
  if (lists.size() > window.sentences.size())
    throw InputError(fmt::format("has {}, but the window has {}",
                                 counted(std::ssize(lists), "list of tags", "lists of tags"),
                                 counted(std::ssize(window.sentences), "sentence")));
  if (misfits.size() == window.sentences.size() || (task == Task::Pos && !misfits.empty()))
    throw InputError(misfits[0]);
  prediction.effort.flaws[Flaw::Untagged] = static_cast<int>(misfits.size());
  const RespelledTags respelled = task == Task::Pos ? RespelledTags{tags} : respellSpanTags(tags);
  std::vector<TagColumn> layers = respelled.inner;
  layers.push_back(respelled.column);
  for (const TagColumn& layer : layers) {
    for (const Span& span : decodeTags(targets, layer, task == Task::Pos ? Scheme::Plain : Scheme::Bio)
                                .tagging.spansIn(prediction.tagging.labels))
      prediction.tagging.spans.push_back({tokens[span.begin], tokens[span.end - 1] + 1, span.label});
  }
}

std::vector<Mark> marksOf(const JsonValue& answer, std::string_view text, Task task, Flaws& flaws) {
  SpanFinder finder;
  std::vector<Mark> marks = mentionsInAnswer(answer, text, finder, task != Task::Cws, flaws);
  followQuotes(marks, text, OffsetMap(text), flaws);
  if (std::ranges::all_of(marks, [](const Mark& mark) { return mark.label == "O" || isLabelledTag(mark.label); }))
    joinTaggedMarks(marks, text);
  return marks;
}

void addMentions(const JsonValue& answer, const Text& text, const Window& window, Task task, bool scored,
                 Prediction& prediction) {
  const Passage passage = passageOf(text, window.sentences, task, ' ');
  std::vector<int> tokens;
  for (const int sentence : window.sentences) {
    for (int token = text.tokensOf(sentence).begin; token < text.tokensOf(sentence).end; ++token)
      tokens.push_back(token);
  }
  const auto firstTarget =
      std::ranges::find(tokens, text.tokensOf(window.targetSentences().front()).begin) - tokens.begin();
  const Range targets{static_cast<int>(firstTarget), static_cast<int>(firstTarget) + window.targetTokens};
  Flaws& flaws = prediction.effort.flaws;
  std::vector<Range> fragments;
  for (const Mark& mark : marksOf(answer, passage.text, task, flaws)) {
    fragments.push_back(mark.bytes());
    if (mark.goesOn) continue;
    std::optional<Span> span = spanOfFragments(std::exchange(fragments, {}), passage);
    if (mark.origin == Mark::Origin::Nowhere && scored) span = inventedSpan(flaws[Flaw::Invented]++, targets);
    if (!span || !targets.contains(span->begin) || mark.label == "O") continue;
    const int label = prediction.tagging.labels.add(task == Task::Cws ? "" : mark.label);
    prediction.tagging.spans.push_back(
        withinItsSentence(text, span->shifted(tokens[span->begin] - span->begin, label)));
    if (const std::optional<float> score = parseNumber<float>(mark.confidence))
      prediction.probabilities.push_back(std::clamp(*score, 0.0F, 1.0F));
  }
}

/// The member with the mentions, or else the line itself if it is a list, or has one for each label.
JsonValue mentionsIn(JsonValue line) {
  if (line.is_array()) return line;
  const std::string key =
      firstNamed(keysInOrder(line), {"spans answer", kPredictedNames[0], kSpanNames[0], kPredictedNames[2]});
  if (!key.empty()) return line[key].is_null() ? JsonValue("") : line[key];
  for (const char* other : {"window", "cost", "text"}) line.erase(other);
  if (!std::ranges::all_of(line, &JsonValue::is_array)) throw InputError(R"(has no "tags", "spans" or "answer")");
  return line;
}

}  // namespace

std::string requestFor(const Text& text, const Window& window, Task task) {
  Json request{{"window", numberOf(window)},
               {"sentences", Json::array()},
               {"text", passageOf(text, window.sentences, task, ' ').text}};
  for (const int sentence : window.sentences) {
    Json& tokens = request["sentences"].emplace_back();
    for (int token = text.tokensOf(sentence).begin; token < text.tokensOf(sentence).end; ++token)
      tokens.push_back(text.token(token));
  }
  return request.dump(-1, ' ', true);  // ASCII, whatever the program's locale.
}

WindowAnswer readAnswer(std::string_view line, const Text& text, const Window& window, Task task, bool scored) {
  WindowAnswer answer;
  JsonValue value;
  try {
    value = parseJson(line);
    if (value.contains("tags")) {
      addTags(value["tags"], text, window, task, answer.prediction);
    } else if (task == Task::Pos) {
      throw InputError("has no \"tags\"");
    } else {
      addMentions(mentionsIn(value), text, window, task, scored, answer.prediction);
    }
  } catch (const InputError& error) {
    answer = {.fault = error.what()};
    answer.prediction.effort.flaws[Flaw::NoList] = 1;
  }
  if (value.contains("window") && value["window"] != numberOf(window))
    throw InputError(fmt::format("is for window {}, and not for {}", value["window"].dump(), numberOf(window)));
  // A server that is busy or down says nothing about the tagger, so that window is asked again.
  if (!answer.fault.empty() && value.contains("error")) throw InputError("reports an error");
  if (!answer.fault.empty() && task == Task::Pos) throw InputError(answer.fault);
  if (const JsonValue& cost = memberOf(value, "cost"); cost.is_number() && cost >= 0)
    answer.prediction.effort.cost = cost.get<double>();
  return answer;
}

}  // namespace tagscope
