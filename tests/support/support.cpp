#include "tests/support/support.h"

#include <unistd.h>

#include <cstdlib>

#include "base/errors.h"
#include "base/files.h"
#include "base/strings.h"
#include "corpus/schemes.h"

namespace tagscope {

std::filesystem::path Scratch::write(const std::string& name, const std::string& bytes) const {
  makeFolder((*this / name).parent_path());
  writeFile(*this / name, bytes);
  return *this / name;
}

ScopedVariable::ScopedVariable(const char* name, const std::string& value)
    : name_(name), old_(environmentVariable(name)) {
  setenv(name, value.c_str(), 1);
}

ScopedVariable::~ScopedVariable() {
  if (old_.empty()) {
    unsetenv(name_);
  } else {
    setenv(name_, old_.c_str(), 1);
  }
}

WithoutRoot::WithoutRoot() : wasRoot_(geteuid() == 0) {
  constexpr uid_t kNobody = 65534;
  EXPECT_TRUE(!wasRoot_ || seteuid(kNobody) == 0);
}

WithoutRoot::~WithoutRoot() { EXPECT_TRUE(!wasRoot_ || seteuid(0) == 0); }

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

Split splitFrom(const std::string& text, Task task) {
  Split split;
  TagColumn tags;
  std::vector<std::string_view> words;
  splitAtBlanks(text, words);
  for (const std::string_view word : words) {
    if (word == "|") {
      split.text.endSentence();
    } else if (word == "||") {
      split.text.endDocument();
    } else {
      const std::size_t slash = word.rfind('/');
      split.text.addToken(word.substr(0, slash));
      tags.add(slash == std::string_view::npos ? "O" : word.substr(slash + 1));
    }
  }
  split.text.endDocument();
  split.gold = decodeTags(split.text, tags, writtenScheme(task)).tagging;
  return split;
}

std::string spell(const Text& text, const Tagging& tagging, Task task) {
  const TagColumn tags = encodeTags(text, tagging, writtenScheme(task));
  std::vector<std::string> words;
  for (int sentence = 0; sentence < text.sentenceCount(); ++sentence) {
    if (sentence > 0) words.emplace_back(text.documentOf(sentence) == text.documentOf(sentence - 1) ? "|" : "||");
    for (int i = text.tokensOf(sentence).begin; i < text.tokensOf(sentence).end; ++i)
      words.push_back(text.token(i) + (tags[i] == "O" ? "" : "/" + tags[i]));
  }
  return join(words, " ");
}

Split randomSplit(Random& random, int documents, int sentencesEach) {
  Split split{.gold = {Vocabulary({"A", "B-b"})}};
  for (int sentence = 1; sentence <= documents * sentencesEach; ++sentence) {
    for (int piece = random.between(1, 6); piece > 0; --piece) {
      const int begin = split.text.tokenCount();
      for (int token = random.between(1, 3); token > 0; --token)
        split.text.addToken(fmt::format("w{}", random.below(random.between(1, 200))));
      if (random.chance(0.6)) split.gold.spans.push_back({begin, split.text.tokenCount(), random.below(2)});
    }
    split.text.endSentence();
    if (sentence % sentencesEach == 0) split.text.endDocument();
  }
  return split;
}

Corpus easyCorpus(Task task, const std::string& name, int seed) {
  const std::vector<std::string> phrases =
      task == Task::Pos ? std::vector<std::string>{"the/DET", "a/DET", "cat/NOUN", "dog/NOUN", "sees/VERB", "ran/VERB"}
      : task == Task::Cws
          ? std::vector<std::string>{"我/S", "的/S", "北/B 京/E", "大/B 学/M 生/E", "喜/B 欢/E"}
          : std::vector<std::string>{
                "Ann/B-PER", "Bob/B-PER Lee/I-PER", "New/B-LOC Port/I-LOC Bay/I-LOC", "Oslo/B-LOC", "saw", "in", "the",
                "left"};
  Random random(seed);
  const auto make = [&](int documents) {
    std::string text;
    for (int sentence = 1; sentence <= 4 * documents; ++sentence) {
      for (int i = random.between(2, 6); i > 0; --i) text += random.pick(phrases) + " ";
      text += sentence % 4 == 0 ? "|| " : "| ";
    }
    return splitFrom(text, task);
  };
  return {name, task, "", make(30), make(6), make(6)};
}

std::string refusalOf(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.worded(asFlag);
  }
  return "(accepted)";
}

std::filesystem::path realData() {
  const std::string folder = environmentVariable("TAGSCOPE_DATA");
  return std::filesystem::is_directory(folder) ? folder : "";
}

std::filesystem::path mirrorOfRealData(const Scratch& scratch) {
  std::filesystem::path mirror = scratch / "mirror";
  makeFolder(mirror);
  for (const char* part : {".", "../offset-data", "../more-data"}) {
    for (const auto& entry : std::filesystem::directory_iterator(realData() / part)) {
      if (entry.is_directory()) create_directory_symlink(absolute(entry.path()), mirror / entry.path().filename());
    }
  }
  return mirror;
}

}  // namespace tagscope
