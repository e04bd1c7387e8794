#pragma once

#include <map>
#include <memory>
#include <vector>

#include "corpus/corpus.h"
#include "corpus/io/corpus_reader.h"
#include "ui/charts/figure.h"

namespace tagscope::ui {

/// Sentences with the spans of one or more sources under them.
struct TaggedText {
  struct Lane {
    QString name;
    Spans spans;
  };

  std::shared_ptr<const Text> text;
  Task task = Task::Ner;
  Range sentences;
  Vocabulary labels;
  std::vector<Lane> lanes;
  /// Each lane gets its own copy of the text, with the spans marked that the other lacks. Otherwise the lanes are
  /// stacked, and merge on lines where they agree.
  bool sideBySide = false;

  Range focus;  ///< Tokens. Its first line is a hotspot with the key {kFocusKey}.
  std::vector<Range> mentions;
  std::vector<int> read;          ///< The sentences that get a bar beside them.
  std::map<int, double> effects;  ///< By sentence, from −1 to 1. Each is shaded.
  bool switchable = false;        ///< Whether those then have the key {kSentenceKey, number}.
  std::vector<int> off;           ///< The sentences that are struck out.
  std::vector<int> underlined;    ///< Tokens.
  /// Whether tokens have the key {kTokenKey, number}, spans {kSpanKey, begin, end}, and all sentences theirs.
  bool selectable = false;
  bool notesOmissions = true;  ///< Whether it says how much of the focus's document is not shown.
};

inline constexpr const char* kFocusKey = "focus";
inline constexpr const char* kSentenceKey = "sentence";
inline constexpr const char* kTokenKey = "token";
inline constexpr const char* kSpanKey = "span";

Figure taggedText(TaggedText content);
/// Its id and metadata. Empty if it has none.
QString documentHeading(const Text& text, int document);
/// Puts a heading, and what was said on reading a file, above the figure.
Figure underReport(Figure figure, const std::string& heading, const ReadReport& report);
/// Some sentences of one of the corpus's splits, with their gold spans, under their document's id and metadata.
Figure taggedSplit(const std::shared_ptr<const Corpus>& corpus, const Split& split, Range sentences);

}  // namespace tagscope::ui
