#include "context/command_tagger.h"

#include <algorithm>

#include "base/json.h"
#include "base/strings.h"
#include "corpus/alignment.h"
#include "corpus/io/tag_spelling.h"

namespace tagscope {
namespace {

int numberOf(const Window& window) { return window.targetSentences().front() + 1; }

std::string outOfStep(const std::string& surplus) {
  return fmt::format("printed more than one line for a window, so its answers are out of step; it went on with {}",
                     inQuotes(isValidUtf8(surplus) ? surplus.substr(0, surplus.find('\n')) : "…"));
}

void addTags(const nlohmann::json& lists, const Text& text, const Window& window, Task task, Prediction& prediction) {
  if (!lists.is_array() || lists.size() != window.sentences.size())
    throw InputError(fmt::format("has {}, but the window has {}",
                                 counted(std::ssize(lists), "list of tags", "lists of tags"),
                                 counted(std::ssize(window.sentences), "sentence")));
  Text targets;
  TagColumn tags;
  std::vector<int> tokens;
  for (int i = 0; i < std::ssize(lists); ++i) {
    const Range own = text.tokensOf(window.sentences[i]);
    if (!lists[i].is_array() || std::ssize(lists[i]) != own.size())
      throw InputError(fmt::format("has {} for sentence {}, which has {}", counted(std::ssize(lists[i]), "tag"),
                                   window.sentences[i] + 1, counted(own.size(), "token")));
    for (int token = own.begin; window.targets.contains(i) && token < own.end; ++token) {
      tags.add(trimTag(lists[i][token - own.begin].get_ref<const std::string&>()));
      targets.addToken(text.token(token));
      tokens.push_back(token);
    }
    targets.endSentence();
  }
  const RespelledTags respelled = task == Task::Pos ? RespelledTags{tags} : respellSpanTags(tags);
  tags = respelled.column;
  for (const std::string& tag : tags.tags.strings()) {
    if (tag.empty() || tag.find_first_of("\t\n\r") != std::string::npos)
      throw InputError("has the tag " + inQuotes(tag));
  }
  std::vector<TagColumn> layers = respelled.inner;
  layers.push_back(std::move(tags));
  for (const TagColumn& layer : layers) {
    for (const Span& span : decodeTags(targets, layer, task == Task::Pos ? Scheme::Plain : Scheme::Bio)
                                .tagging.spansIn(prediction.tagging.labels))
      prediction.tagging.spans.push_back({tokens[span.begin], tokens[span.end - 1] + 1, span.label});
  }
}

void addSpans(const nlohmann::json& list, const Text& text, const Window& window, Task task, Prediction& prediction) {
  const Passage passage = passageOf(text, window.sentences, task, ' ');
  const OffsetMap map(passage.text);
  std::vector<std::pair<Range, const nlohmann::json*>> found;
  for (const nlohmann::json& entry : list.get_ref<const nlohmann::json::array_t&>()) {
    const std::optional<int> begin = map.byteAt(entry.at("start")), end = map.byteAt(entry.at("end"));
    if (!begin || !end || *begin > *end)
      throw InputError(fmt::format("has the span {}, but the text has {}", inQuotes(entry.dump()),
                                   counted(map.length(), "code point")));
    found.emplace_back(Range{*begin, *end}, &entry);
  }
  std::vector<int> tokens;
  for (const int sentence : window.sentences) {
    for (int token = text.tokensOf(sentence).begin; token < text.tokensOf(sentence).end; ++token)
      tokens.push_back(token);
  }
  for (const auto& [bytes, entry] : found) {
    const std::optional<Span> span = spanAt(bytes, passage);
    if (!span) continue;
    const int begin = tokens[span->begin], sentence = text.sentenceOf(begin),
              room = text.tokensOf(sentence).end - begin;
    if (std::ranges::count(window.targetSentences(), sentence) == 0) continue;
    const std::string label = task == Task::Cws ? "" : entry->at("label").get<std::string>();
    if (task != Task::Cws && (label.empty() || label.find_first_of("\t\n\r") != std::string::npos))
      throw InputError("has the label " + inQuotes(label));
    prediction.tagging.spans.push_back({begin, begin + std::min(span->size(), room),
                                        prediction.tagging.labels.add(label), span->lead,
                                        span->size() > room ? std::int16_t{-1} : span->trail});
    if (const auto score = entry->find("score"); score != entry->end() && score->is_number())
      prediction.probabilities.push_back(static_cast<float>(std::clamp(score->get<double>(), 0.0, 1.0)));
  }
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

void addAnswer(std::string_view line, const Text& text, const Window& window, Task task, Prediction& prediction) {
  try {
    const nlohmann::json answer = parseJson(line);
    if (answer.contains("window") && answer["window"] != numberOf(window))
      throw InputError(fmt::format("is for window {}, and not for {}", answer["window"].dump(), numberOf(window)));
    if (answer.contains("tags")) return addTags(answer["tags"], text, window, task, prediction);
    if (task == Task::Pos || !answer.contains("spans"))
      throw InputError(task == Task::Pos ? "has no \"tags\"" : "has neither \"tags\" nor \"spans\"");
    addSpans(answer["spans"], text, window, task, prediction);
  } catch (const nlohmann::json::exception& error) {
    throw InputError("is not as expected: " + causeOf(error));
  }
}

Prediction CommandTagger::tagWindows(const Text& text, const Windows& windows, const Progress& progress) const {
  const std::scoped_lock lock(mutex_);
  // Any failure ends the program, since its answers would no longer be in step.
  std::unique_ptr<Subprocess> program = program_ ? std::move(program_) : std::make_unique<Subprocess>(command_);
  Prediction prediction;
  for (std::size_t i = 0; i < windows.size(); ++i) {
    progress.report(static_cast<double>(i) / static_cast<double>(windows.size()), "tagging");
    const auto fail = [&](const std::string& cause) {
      const int sentence = windows[i].targetSentences().front();
      const std::string errors = program->recentErrors();
      throw InputError(fmt::format("at window {} of {}, from sentence {} ({}), the command {}{}", i + 1, windows.size(),
                                   sentence + 1, inQuotes(text.joined(text.tokensOf(sentence))), cause,
                                   errors.empty() ? "" : "\nIts last messages were:\n" + errors));
    };
    std::string answer;
    try {
      answer = program->ask(requestFor(text, windows[i], task_), timeout_, progress);
      addAnswer(answer, text, windows[i], task_, prediction);
      if (const std::string more = program->surplus(false); !more.empty()) throw Subprocess::Broken(outOfStep(more));
    } catch (const Subprocess::Broken& error) {
      fail(error.what());
    } catch (const InputError& error) {
      fail(fmt::format("gave the answer {}, which {}", inQuotes(isValidUtf8(answer) ? answer : "…"), error.what()));
    }
  }
  program_ = std::move(program);
  prediction.sortSpans();
  return prediction;
}

void CommandTagger::finish() const {
  const std::scoped_lock lock(mutex_);
  const std::unique_ptr<Subprocess> program = std::move(program_);
  if (const std::string more = program ? program->surplus(true) : ""; !more.empty())
    throw InputError("the command " + outOfStep(more));
}

}  // namespace tagscope
