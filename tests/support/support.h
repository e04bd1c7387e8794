#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <functional>
#include <string>

#include "base/files.h"
#include "base/random.h"
#include "corpus/corpus.h"

namespace tagscope {

/// A folder that is removed when the test ends.
class Scratch : public TemporaryFolder {
 public:
  Scratch() : TemporaryFolder("tagscope test") {}
  /// Makes the file's folder if need be.
  std::filesystem::path write(const std::string& name, const std::string& bytes) const;
};

/// Sets an environment variable while it lives.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value);
  ~ScopedVariable();
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;

 private:
  const char* name_;
  std::string old_;
};

/// Root may write anywhere, so a test of permissions runs as another user while this lives.
class WithoutRoot {
 public:
  WithoutRoot();
  ~WithoutRoot();
  WithoutRoot(const WithoutRoot&) = delete;
  WithoutRoot& operator=(const WithoutRoot&) = delete;

 private:
  bool wasRoot_;
};

/// With every `from` changed to `to`.
std::string replaced(std::string text, const std::string& from, const std::string& to);

/// From "Ann/B-PER runs | next sentence || next document". A token without a tag is O.
Split splitFrom(const std::string& text, Task task = Task::Ner);
/// The reverse, with tags in the task's written scheme.
std::string spell(const Text& text, const Tagging& tagging, Task task = Task::Ner);
inline std::string spell(const Split& split, Task task = Task::Ner) { return spell(split.text, split.gold, task); }

/// Sentences of random words, with random spans that often touch.
Split randomSplit(Random& random, int documents, int sentencesEach);

/// A corpus that any model can learn in a few epochs: each word always has the same tag.
Corpus easyCorpus(Task task = Task::Ner, const std::string& name = "easy", int seed = 7);

/// The message of the InputError that `action` throws, as the command line words it.
std::string refusalOf(const std::function<void()>& action);

/// The folder of real corpora that TAGSCOPE_DATA names, or an empty path.
std::filesystem::path realData();
/// One folder with the corpora of that folder and of those beside it.
std::filesystem::path mirrorOfRealData(const Scratch& scratch);

}  // namespace tagscope
