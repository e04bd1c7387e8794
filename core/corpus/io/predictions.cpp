#include "corpus/io/predictions.h"

#include <algorithm>
#include <functional>

#include "base/strings.h"
#include "corpus/alignment.h"
#include "corpus/corpus_check.h"
#include "corpus/io/answers/document_pairs.h"
#include "corpus/io/layout/keys.h"
#include "corpus/io/row_spans.h"
#include "corpus/label_map.h"

namespace tagscope {
namespace {

std::string placeInCorpus(const Text& text, int token) {
  const int sentence = text.sentenceOf(token);
  const Range tokens = text.tokensOf(sentence);
  return fmt::format("sentence {}, token {}, in {}", sentence + 1, token - tokens.begin + 1,
                     inQuotes(text.joined({std::max(tokens.begin, token - 3), std::min(tokens.end, token + 4)})));
}

/// Lower-cased, with digits zeroed, or replaced by a tagger's unknown-word symbol.
bool isRespelling(const std::string& found, const std::string& expected) {
  const std::string normal = normalisedWord(found);
  const std::size_t begin = normal.find_first_not_of("<[_*/"), end = normal.find_last_not_of(">]_*") + 1;
  const std::string core = begin < end ? normal.substr(begin, end - begin) : "";
  const bool isSymbol = core == "unk" || (core != normal && (core == "unknown" || core == "oov" || core == "num"));
  return isSymbol || normal == normalisedWord(expected) || foldCase(found) == foldCase(expected);
}

[[noreturn]] void refuseAlignment(const TaggedRows& rows, const Text& text, CharacterAlignment::Difference at) {
  const auto [found, token] = at;
  std::string message;
  if (found >= rows.text.tokenCount() && token >= text.tokenCount()) {
    message = "the file ends here";
  } else if (found >= rows.text.tokenCount()) {
    message = fmt::format("the file ends here, but the corpus goes on with {} at {}", inQuotes(text.token(token)),
                          placeInCorpus(text, token));
  } else if (token >= text.tokenCount()) {
    message = fmt::format("found {}, but the corpus has ended at {}", inQuotes(rows.text.token(found)),
                          placeInCorpus(text, token - 1));
  } else {
    message = fmt::format("found {}, but the corpus has {} at {}", inQuotes(rows.text.token(found)),
                          inQuotes(text.token(token)), placeInCorpus(text, token));
  }
  if (rows.text.tokenCount() != text.tokenCount()) {
    message += fmt::format("; the file has {} and the corpus {}", counted(rows.text.tokenCount(), "token"),
                           withCommas(text.tokenCount()));
  }
  throw InputError(rows.placeOf(std::min(found, rows.text.tokenCount() - 1)), message);
}

/// Without tokens, only the lengths of sentences can show that the tags belong to this text.
void checkLengths(const TaggedRows& rows, const Text& text) {
  const bool unbroken = rows.text.sentenceCount() == 1 && rows.text.tokenCount() == text.tokenCount();
  for (int sentence = 0; !unbroken && sentence < std::min(rows.text.sentenceCount(), text.sentenceCount());
       ++sentence) {
    const Range found = rows.text.tokensOf(sentence), expected = text.tokensOf(sentence);
    if (found == expected) continue;
    throw InputError(rows.placeOf(found.begin),
                     fmt::format("found {}, but the corpus has {} at {}", counted(found.size(), "tag"),
                                 counted(expected.size(), "token"), placeInCorpus(text, expected.begin)));
  }
  if (rows.text.tokenCount() != text.tokenCount()) {
    throw InputError({rows.file},
                     fmt::format("has tags for {}, but the corpus has {}",
                                 counted(rows.text.sentenceCount(), "sentence"), withCommas(text.sentenceCount())));
  }
}

/// `byCharacters` is where the characters first differ, if they do.
void checkTokens(TaggedRows& rows, const Text& text, std::optional<CharacterAlignment::Difference> byCharacters) {
  // Before that place, the tokens may only be cut in another way.
  const auto refuseAt = [&](int token) {
    refuseAlignment(
        rows, text,
        byCharacters && byCharacters->to > token ? *byCharacters : CharacterAlignment::Difference{token, token});
  };
  if (!rows.hasTokens) return checkLengths(rows, text);
  const int shared = std::min(rows.text.tokenCount(), text.tokenCount());
  std::vector<int> differing, unexplained;
  for (int i = 0; i < shared; ++i) {
    if (rows.text.token(i) == text.token(i)) continue;
    differing.push_back(i);
    if (!isRespelling(rows.text.token(i), text.token(i))) unexplained.push_back(i);
  }
  // A few scattered differences are escapes such as -LRB-. A run of them means that the tokens have shifted.
  constexpr int kRun = 4;
  for (std::size_t i = 0; i + kRun <= unexplained.size(); ++i) {
    if (unexplained[i + kRun - 1] - unexplained[i] == kRun - 1) refuseAt(unexplained[i]);
  }
  if (rows.text.tokenCount() != text.tokenCount() || std::ssize(unexplained) * 20 > shared) {
    refuseAt(unexplained.empty() ? shared : unexplained.front());
  }
  if (!differing.empty()) {
    const int first = differing.front();
    rows.warnings.push_back(fmt::format("{}: {} spelled differently in the corpus, the first here ({} for {})",
                                        rows.placeOf(first).text(),
                                        counted(std::ssize(differing), "token is", "tokens are"),
                                        inQuotes(rows.text.token(first)), inQuotes(text.token(first))));
  }
  for (int sentence = 0; sentence < text.sentenceCount(); ++sentence) {
    if (rows.text.tokensOf(sentence) == text.tokensOf(sentence)) continue;
    rows.warnings.push_back(rows.placeOf(text.tokensOf(sentence).begin).text() +
                            ": the sentence breaks differ from here on; those of the corpus are used");
    break;
  }
}

/// A file of predictions, lined up with a text.
struct AlignedRows {
  TaggedRows rows;
  std::optional<CharacterAlignment> alignment;  ///< Only if its tokens are others.

  /// The text that its tags are one to a token with.
  const Text& textFor(const Text* corpus) const { return alignment ? rows.text : *corpus; }
  Tagging over(Tagging own) const { return alignment ? alignment->project({std::move(own)}).tagging : std::move(own); }
};

void checkGoldColumn(const AlignedRows& aligned, const Split& split, const std::vector<Tagging>& earlier,
                     const ReadOptions& options) {
  const TaggedRows& rows = aligned.rows;
  const Text& own = aligned.textFor(&split.text);
  const TagColumn& column = rows.columns.front();
  const Scheme scheme = schemeOf(rows, own, column, options), common = writtenScheme(options.task);
  const auto outerTags = [&](const Tagging& gold) {
    return encodeTags(split.text, layersOf(gold, /*widens=*/true).front(), common);
  };
  const TagColumn expected = outerTags(split.gold);
  const auto before = mapped<TagColumn>(earlier, outerTags);
  const auto read = [&](bool strict) {
    return encodeTags(
        split.text,
        aligned.over(LabelMap(options.labelMap).applied(decodeTags(own, column, scheme, strict).tagging, options.task)),
        common);
  };
  // The corpus may have been read strictly, and the map may be for the predictions alone.
  const TagColumn found = read(false), valid = read(true);
  const TagColumn unmapped = encodeTags(split.text, aligned.over(decodeTags(own, column, scheme).tagging), common);
  for (int i = 0; i < split.text.tokenCount(); ++i) {
    if (found[i] == expected[i] || valid[i] == expected[i] || unmapped[i] == expected[i]) continue;
    if (std::ranges::any_of(before,
                            [&](const TagColumn& tags) { return tags[i] == found[i] || tags[i] == unmapped[i]; }))
      continue;
    throw InputError(aligned.alignment ? Place{rows.file} : rows.placeOf(i),
                     fmt::format("the gold column has {} for {}, but the corpus has {} at {}",
                                 inQuotes(aligned.alignment ? found[i] : column[i]), inQuotes(split.text.token(i)),
                                 inQuotes(expected[i]), placeInCorpus(split.text, i)),
                     {{"if that column holds the predictions, name it with", "tag-column"}});
  }
}

/// Errors can make a few BIO predictions look like IO or IOB1, so the gold tags' scheme is the better guess.
Scheme predictedScheme(const TaggedRows& rows, const Text& text, const ReadOptions& options, Scheme gold) {
  constexpr std::size_t kEnoughSpans = 20;
  const TagColumn& column = rows.columns.back();
  const Scheme own = schemeOf(rows, text, column, options);
  const auto fitsGold = [&](const std::string& tag) { return parseTag(tag) && schemeAllows(gold, tag[0]); };
  if (own == gold || rows.hasOffsets || !options.layout.scheme.isOpen() ||
      !std::ranges::all_of(column.tags.strings(), fitsGold))
    return own;
  if (own == Scheme::Bio && gold != Scheme::Iob1) return own;
  return decodeTags(text, column, own).tagging.spans.size() < kEnoughSpans ? gold : own;
}

bool isPerfect(const Tagging& gold, const Tagging& predicted) {
  const auto same = [&](const Span& a, const Span& b) {
    return a.hasBoundsOf(b) && gold.labels[a.label] == predicted.labels[b.label];
  };
  return !gold.spans.empty() && std::ranges::equal(gold.spans, predicted.spans, same);
}

/// A file may keep the gold as tags and a system's output as spans, or the other way round. But many have one thing
/// in both forms, so only reading the rivals can tell.
void refuseIfRivalDiffers(const TaggedRows& rows, const Split& split, ReadOptions options) {
  if (std::error_code ignored; std::filesystem::is_other(rows.file, ignored)) return;  // A pipe cannot be read again.
  for (std::size_t i = 1; i < rows.likelyFields.size(); ++i) {
    options.layout.tags = rows.likelyFields[i];
    try {
      if (ReadReport unseen; isPerfect(split.gold, readPredictions(rows.file, split, options, unseen).tagging))
        continue;
    } catch (const InputError&) {
      continue;
    }
    const InputError tie({rows.file},
                         fmt::format("the predictions could be in {}, which equals the gold, or in {}",
                                     inQuotes(rows.likelyFields[0]), inQuotes(rows.likelyFields[i])),
                         {{"choose one with", "tag-field"}});
    Layout common = rows.layout;
    common.row = {};
    throw withRivalLayouts(tie, common, "tag-field", {{rows.likelyFields[0]}, {rows.likelyFields[i]}});
  }
}

/// Whether the tokens are the same, but for their case.
bool isCutAlike(const Text& a, const Text& b) {
  if (a.tokenCount() != b.tokenCount()) return false;
  for (int i = 0; i < a.tokenCount(); ++i) {
    if (a.token(i) != b.token(i) && foldCase(a.token(i)) != foldCase(b.token(i))) return false;
  }
  return true;
}

AlignedRows readAligned(const std::filesystem::path& path, const Split& split, ReadOptions options,
                        const Progress& progress, const std::vector<Tagging>& otherGold = {}) {
  options.splitSentences = true;  // The corpus has the sentences.
  options.attributeColumns.clear();
  const KnownDocuments corpus(split.text, options.task);
  AlignedRows aligned{readRows(path, {options, Purpose::Predicted, split.gold.labels, &corpus}, progress)};
  TaggedRows& rows = aligned.rows;
  std::optional<CharacterAlignment::Difference> difference;
  if (rows.hasTokens && options.task != Task::Pos && (rows.hasOffsets || !isCutAlike(rows.text, split.text))) {
    difference = aligned.alignment.emplace(rows.text, split.text).difference();
    if (difference) aligned.alignment.reset();
    if (difference && rows.hasOffsets && options.task != Task::Cws) {
      if (auto paired = pairDocuments(rows, corpus, split.gold, options.skipFlawed))
        aligned.alignment.emplace(*std::move(paired));
    }
  }
  if (aligned.alignment) {
    rows.description += ", aligned by characters";
  } else {
    checkTokens(rows, split.text, difference);
  }
  if (rows.columns.size() == 2) checkGoldColumn(aligned, split, otherGold, options);
  return aligned;
}

/// With warnings about whatever is odd in them.
Prediction predictedSpans(AlignedRows& aligned, const Split& split, Scheme scheme, const ReadOptions& options) {
  TaggedRows& rows = aligned.rows;
  Prediction prediction = spansOf(rows, aligned.textFor(&split.text), rows.columns.size() - 1, scheme, options);
  refuseIfMostlyFlawed(rows, prediction.tagging.spans.size());
  if (!prediction.probabilities.empty()) rows.description += ", with probabilities";
  if (aligned.alignment) prediction = aligned.alignment->project(prediction);
  const Tagging& predicted = prediction.tagging;
  const auto isMisfit = [&](const Span& span) {
    return (span.lead != 0 || span.trail != 0) &&
           std::ranges::none_of(spansAt(split.gold.spans, span.tokens()), std::bind_front(&Span::hasBoundsOf, span));
  };
  prediction.effort.flaws = rows.flaws;
  const auto misfits = std::ranges::count_if(predicted.spans, isMisfit);
  if (rows.lacksText && isMost(misfits, std::ssize(predicted.spans)))
    throw InputError({rows.file},
                     "has no texts, and most of its offsets cut through the words of the corpus; is it for another "
                     "corpus, or for another version of its texts?");
  if (misfits > rows.flaws[Flaw::Invented]) {
    const auto misfit = std::ranges::find_if(predicted.spans, isMisfit);
    rows.warnings.push_back(fmt::format(
        "{}: counted {} as wrong, for an edge inside a token or beyond a sentence of the corpus; the first is at {}",
        rows.file, counted(misfits, "span"), placeInCorpus(split.text, misfit->begin)));
  }
  if (const std::string warning = foreignLabelsWarning(split.gold, predicted); !warning.empty())
    rows.warnings.push_back(rows.file + ": " + warning);
  if (isPerfect(split.gold, predicted)) {
    refuseIfRivalDiffers(rows, split, options);
    rows.warnings.push_back(rows.file + ": its predictions equal the gold tags; was the right column read?");
  }
  return prediction;
}

}  // namespace

Prediction readPredictions(const std::filesystem::path& path, const Split& split, const ReadOptions& options,
                           ReadReport& report, const Progress& progress, const std::vector<Tagging>& otherGold) {
  AlignedRows aligned = readAligned(path, split, options, progress, otherGold);
  const TaggedRows& rows = aligned.rows;
  const Text& text = aligned.textFor(&split.text);
  const Scheme scheme = predictedScheme(rows, text, options, schemeOf(rows, text, rows.columns.front(), options));
  Prediction predicted = predictedSpans(aligned, split, scheme, options);
  report.add(rows, scheme);
  return predicted;
}

ScoredText readScoredText(const std::filesystem::path& gold, const std::filesystem::path& predicted,
                          const ReadOptions& options, ReadReport& report) {
  const bool oneFile = predicted.empty();
  AlignedRows goldFile{readRows(gold, {options, oneFile ? Purpose::GoldAndPredicted : Purpose::Tags})};
  TaggedRows& goldRows = goldFile.rows;
  ScoredText scored{.split = {.text = goldRows.text}};
  const Text& text = scored.split.text;
  const Scheme goldScheme = schemeOf(goldRows, text, goldRows.columns.front(), options);
  scored.split.gold = spansOf(goldRows, text, 0, goldScheme, options).tagging;

  AlignedRows otherFile = oneFile ? AlignedRows() : readAligned(predicted, scored.split, options, {});
  AlignedRows& aligned = oneFile ? goldFile : otherFile;
  const Scheme scheme = predictedScheme(aligned.rows, aligned.textFor(&text), options, goldScheme);
  scored.predicted = predictedSpans(aligned, scored.split, scheme, options).tagging;
  scored.flaws = aligned.rows.flaws;

  // Like conlleval, compare the tags as they are written, where they can be.
  const auto isRespelt = [&](const TaggedRows& rows) {
    return !options.labelMap.empty() ||
           std::ranges::any_of(rows.mentions, [](const Prediction& more) { return !more.tagging.spans.empty(); });
  };
  const bool mapped = isRespelt(goldRows),
             asWritten = scheme == goldScheme && !aligned.alignment && !mapped && !isRespelt(aligned.rows);
  const TagColumn goldTags = mapped ? encodeTags(text, scored.split.gold, goldScheme) : goldRows.columns.front();
  const TagColumn tags = asWritten ? aligned.rows.columns.back() : encodeTags(text, scored.predicted, goldScheme);
  for (int i = 0; i < text.tokenCount(); ++i) scored.equalTags += tags[i] == goldTags[i] ? 1 : 0;

  if (options.splitSentences) cutIntoSentences(scored.split, goldRows, options.task);
  report.add(goldRows, goldScheme);
  report.layouts.push_back({SplitName::Test, gold.filename().string(), goldRows.layout});
  std::ranges::move(lookAlikeLabels(scored.split.gold.labels.strings(), LabelMap(options.labelMap)),
                    std::back_inserter(report.warnings));
  if (!oneFile) report.add(otherFile.rows, scheme);
  return scored;
}

}  // namespace tagscope
