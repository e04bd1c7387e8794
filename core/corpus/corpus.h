#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/range.h"
#include "base/vocabulary.h"
#include "corpus/flaws.h"
#include "corpus/spans.h"

namespace tagscope {

enum class Task : std::uint8_t { Ner, Chunk, Pos, Cws };
inline constexpr std::array kTasks{Task::Ner, Task::Chunk, Task::Pos, Task::Cws};

struct TaskInfo {
  std::string name;  ///< On the command line and in the study file.
  std::string title;
  std::string score;  ///< "F1" or "accuracy".
  std::string unit;   ///< What the score counts.
  std::string token;  ///< What a token is called.
};

const TaskInfo& describe(Task task);
Task parseTask(std::string_view name);

/// What a file said about a document. Any of it may be empty.
struct Document {
  std::string id;
  std::string text;  ///< As it was written, where the format has more than tokens.
  std::map<std::string, std::string> metadata;
  int fold = 0;          ///< From 1, in a corpus with folds.
  int addition = 0;      ///< From 1, if it was added to train later: which time that was.
  std::string standoff;  ///< Its .ann file, if it came from brat, with offsets in code points.

  bool operator==(const Document&) const = default;
};

/// One string a token, such as the tags as a file spelled them.
struct TagColumn {
  Vocabulary tags;
  std::vector<int> tokens;

  void add(std::string_view tag) { tokens.push_back(tags.add(tag)); }
  const std::string& operator[](int token) const { return tags[tokens[token]]; }
};

/// Tokens, in sentences, in documents. Tokens and sentences are numbered through the whole text.
class Text {
 public:
  static constexpr int kLongestSentence = 10'000;  ///< In tokens. Readers refuse longer ones.

  void addToken(std::string_view token) { tokens_.push_back(types_.add(token)); }
  /// With its bytes in the document's text.
  void addToken(std::string_view token, Range offsets);
  /// Both do nothing where the sentence or document would be empty.
  void endSentence();
  void endDocument();
  /// The document that is being added to.
  Document& openDocument() { return documents_[documentCount()]; }
  /// Gives the tokens before `end` this value in a column of the user's own, unless they have one.
  void fillColumn(const std::string& name, std::string_view value, int end);
  /// Adds sentences of another text, as documents of their own.
  void append(const Text& other, Range sentences);
  void respell(const std::function<std::string(std::string_view)>& spelling);
  void respell(Range tokens, const std::function<std::string(std::string_view)>& spelling);
  /// Each of these tokens, which are in order, then starts a sentence.
  void startSentencesAt(const std::vector<int>& tokens);

  int tokenCount() const { return static_cast<int>(tokens_.size()); }
  int sentenceCount() const { return static_cast<int>(sentenceStarts_.size()) - 1; }
  int documentCount() const { return static_cast<int>(documentStarts_.size()) - 1; }
  /// False for a file that is one document only since nothing in it says where documents begin.
  bool hasDocumentMarks() const { return documentCount() > 1 || !document(0).id.empty(); }
  /// Tokens added since the last sentence ended.
  int openTokenCount() const { return tokenCount() - sentenceStarts_.back(); }

  const std::string& token(int index) const { return types_[tokens_[index]]; }
  /// The distinct spellings, and which of them a token has.
  const Vocabulary& types() const { return types_; }
  int typeOf(int token) const { return tokens_[token]; }

  Range tokensOf(int sentence) const { return {sentenceStarts_[sentence], sentenceStarts_[sentence + 1]}; }
  Range tokensOf(Range sentences) const { return {sentenceStarts_[sentences.begin], sentenceStarts_[sentences.end]}; }
  Range sentencesOf(int document) const { return {documentStarts_[document], documentStarts_[document + 1]}; }
  int sentenceOf(int token) const;
  int documentOf(int sentence) const;
  int foldOf(int sentence) const { return document(documentOf(sentence)).fold; }
  /// Zero for a text without folds.
  int foldCount() const;

  std::string joined(Range tokens, std::string_view separator = " ") const;

  const Document& document(int index) const;
  /// Those that anything is known about, by number.
  const std::map<int, Document>& documents() const { return documents_; }
  std::map<int, Document>& documents() { return documents_; }
  /// The token's bytes in its document's text. Empty if that has none.
  Range offsetsOf(int token) const { return token < std::ssize(offsets_) ? offsets_[token] : Range(); }
  const std::map<std::string, TagColumn>& columns() const { return columns_; }

 private:
  Vocabulary types_;
  std::vector<int> tokens_;
  std::vector<int> sentenceStarts_{0};
  std::vector<int> documentStarts_{0};
  std::map<int, Document> documents_;
  std::vector<Range> offsets_;
  std::map<std::string, TagColumn> columns_;
};

/// Each token's number in `folded`, after case folding. The vocabulary grows as needed.
std::vector<int> foldedWords(const Text& text, Vocabulary& folded);

/// The spans whose bounds share a token with a range of one sentence.
Spans overlapping(const Text& text, const Spans& spans, Range tokens);

/// Gold or predicted spans over a text. In POS every token is a span; in CWS the spans are words with an empty label.
struct Tagging {
  Vocabulary labels;
  Spans spans;

  /// The spans, with their labels numbered by another vocabulary, which grows as needed.
  Spans spansIn(Vocabulary& other) const;
};

struct Split {
  Text text;
  Tagging gold;

  bool empty() const { return text.tokenCount() == 0; }
  Split slice(Range sentences) const;
  /// Adds sentences of another split, as documents of their own.
  void append(const Split& other, Range sentences);
};

/// A train split as it was first read.
Split withoutAdditions(const Split& train);

enum class SplitName : std::uint8_t { Train, Dev, Test };
inline constexpr std::array kSplitNames{SplitName::Train, SplitName::Dev, SplitName::Test};
std::string nameOf(SplitName split);
SplitName parseSplitName(std::string_view name);

struct Corpus {
  std::string name;
  Task task = Task::Ner;
  std::string description;
  Split train;
  Split dev;
  Split test;
  SpanLayer layer = SpanLayer::All;  ///< What was kept of its gold, and so is kept of predictions.

  const Split& split(SplitName which) const;
  Split& split(SplitName which);
  /// The one that predictions under this name are of. With folds, every test document is also a dev document.
  const Split& scored(SplitName which) const { return which == SplitName::Dev && hasFolds() ? test : split(which); }
  bool hasFolds() const { return test.text.document(0).fold > 0; }
  /// Of all splits, sorted.
  std::vector<std::string> labels() const;
};

/// How much one token's tag owed to the words and how much to the tags before it.
struct Gate {
  float lambda = 1;  ///< 1 if the word channel decided alone, 0 if the tag history did.
  int wordTag = 0;   ///< Each channel's own best tag and its probability.
  float wordProbability = 0;
  int historyTag = 0;
  float historyProbability = 0;

  bool operator==(const Gate&) const = default;
};

/// One gate a token, or none at all for a model without gates.
struct Gates {
  Vocabulary tags;
  std::vector<Gate> tokens;
};

/// What it took to get an outside system's answers for a split, and what was amiss in them.
struct Effort {
  std::optional<double> seconds;
  std::optional<double> cost;  ///< In the system's own unit, such as dollars or tokens.
  Flaws flaws;

  Effort& operator+=(const Effort& other);
  bool operator==(const Effort&) const = default;
};

struct Prediction {
  Tagging tagging;
  Gates gates;
  std::vector<float> probabilities;  ///< One a span, or none at all from a tagger that gives none.
  Effort effort;

  /// Into text order, with each span once. The probabilities go unless every span has one.
  void sortSpans();
  /// Leaves one flat layer, in which each fragment of a mention with gaps is a span. Returns how many spans went.
  int keepLayer(SpanLayer layer);
  /// Numbers the labels by another vocabulary, which grows as needed.
  void renumber(Vocabulary& other);
  /// Adds the other's spans among these tokens, so many tokens further on.
  void append(const Prediction& other, Range tokens, int shift);
};

}  // namespace tagscope
