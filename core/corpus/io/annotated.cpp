#include "corpus/io/annotated.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/strings.h"
#include "corpus/alignment.h"
#include "corpus/io/answers/answer.h"
#include "corpus/label_map.h"
#include "corpus/particles.h"
#include "corpus/tokenising.h"

namespace tagscope {
namespace {

bool isSpace(char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r'; }

bool isTokenised(const std::vector<AnnotatedDocument>& documents) {
  std::int64_t evidence = 0;
  for (const AnnotatedDocument& document : documents) evidence += evidenceOfTokenising(document.about.text);
  return evidence > 0;
}

class DocumentCutter {
 public:
  DocumentCutter(AnnotatedDocument& document, const ReadRequest& request, const Particles& particles, TaggedRows& rows)
      : document_(document),
        text_(document.about.text),
        options_(request.options),
        particles_(particles),
        isTokenised_(*request.layout.tokenising == Tokenising::Spaces),
        wantsTags_(request.purpose != Purpose::TokensOnly),
        isPredicted_(request.purpose == Purpose::Predicted),
        rows_(rows),
        tags_(options_.task == Task::Pos ? 1 : std::max<std::size_t>(rows.mentions.size(), 1), "O") {}

  /// Returns how many mentions had an edge within a token.
  int cut(const LabelMap& map) {
    const bool hasOneColumn = options_.task == Task::Pos || options_.task == Task::Cws;
    std::erase_if(document_.mentions,
                  [&](const Mark& mark) { return !wantsTags_ || (hasOneColumn && mark.column > 0); });
    if (options_.task == Task::Cws && wantsTags_) takeMentionsForWords();
    std::erase_if(document_.mentions,
                  [&](const Mark& mark) { return options_.task != Task::Pos && map.drops(mark.label); });
    trimMentions();
    if (options_.task == Task::Pos) {
      flattenMentions();
      addTokens(cutAtMentions(tokens()), {});
    } else {
      const Passage passage{std::string(text_), tokens()};
      addTokens(passage.tokens, addMentions(passage));
    }
    return cutMentions_;
  }

 private:
  void count(const Mark& mention, std::string_view what) { rows_.count(document_.placeOf(mention), "mention", what); }

  void takeMentionsForWords() {
    if (!document_.mentions.empty()) document_.tokens = std::exchange(document_.mentions, {});
    if (document_.tokens.empty()) document_.fail({}, "found no words, which word segmentation needs");
    wantsTags_ = false;
    int covered = 0;
    const auto checkCoveredTo = [&](int byte) {
      if (const Range left = withoutBlankEnds(text_, {covered, std::max(byte, covered)}); left.size() > 0)
        document_.fail({}, fmt::format("no word covers {}", inQuotes(partOf(text_, left))),
                       {{"if the spans are mentions, use", "task", "ner"}});
    };
    std::ranges::stable_sort(document_.tokens, {}, &Mark::begin);
    for (const Mark& word : document_.tokens) {
      checkCoveredTo(word.bytes().begin);
      covered = word.bytes().end;
    }
    checkCoveredTo(static_cast<int>(text_.size()));
  }

  void trimMentions() {
    Mark* previous = nullptr;
    for (Mark& mention : document_.mentions) {
      if (!isValidLabel(mention.label))
        document_.fail(mention, fmt::format("found the label {}, but expected a name", inQuotes(mention.label)));
      if (mention.origin == Mark::Origin::Nowhere) continue;
      const Range trimmed = withoutBlankEnds(text_, mention.bytes());
      if (trimmed.size() == 0) {
        count(mention, "had no text, and had to be left out");
      } else if (trimmed != mention.bytes()) {
        count(mention, "began or ended with blanks, which were left out");
      }
      mention.begin = trimmed.begin;
      mention.end = trimmed.end;
      if (trimmed.size() == 0 && !mention.goesOn && previous) previous->goesOn = false;
      if (trimmed.size() > 0) previous = &mention;
    }
    std::erase_if(document_.mentions, [&](const Mark& mention) {
      return mention.begin == mention.end && (mention.origin != Mark::Origin::Nowhere || options_.task == Task::Pos);
    });
  }

  /// Returns, for each token, whether a mention goes on into it.
  std::vector<bool> addMentions(const Passage& passage) {
    std::vector<bool> continues(passage.tokens.size());
    std::vector<Range> fragments;
    int stray = 0;  // The token for the next mention that the text lacks, which stays near the one before it.
    for (const Mark& mention : document_.mentions) {
      fragments.push_back(mention.bytes());
      if (mention.goesOn) continue;
      Prediction& all = rows_.mentionsOf(mention.column);
      std::optional<Span> span = spanOfFragments(std::exchange(fragments, {}), passage);
      if (mention.origin == Mark::Origin::Nowhere && !passage.tokens.empty()) {
        rows_.count(document_.placeOf(mention), Flaw::Invented);
        span = inventedSpan(stray++, {0, static_cast<int>(passage.tokens.size())});
      }
      if (!span) {
        count(mention, "lay between the tokens, and had to be left out");
        continue;
      }
      stray = std::max(stray, span->end);
      if (span->lead + span->trail > 0) {
        count(mention, "had an edge inside a token, where no tagger of whole tokens can put one");
        ++cutMentions_;
      }
      std::fill(continues.begin() + span->begin + 1, continues.begin() + span->end, true);
      all.tagging.spans.push_back(span->shifted(rows_.text.tokenCount(), all.tagging.labels.add(mention.label)));
      if (all.tagging.labels.size() > TaggedRows::kMostLabels)
        document_.fail(mention, inQuotes(mention.label) + " makes more than 2,000 labels");
      if (const float sure = parseNumber<float>(mention.confidence).value_or(-1); sure >= 0 && sure <= 1)
        all.probabilities.push_back(sure);
    }
    document_.mentions.clear();
    return continues;
  }

  /// A token has one part of speech. The longest mention wins, and among equals the first in the file.
  void flattenMentions() {
    std::ranges::stable_sort(document_.mentions, {}, [](const Mark& mark) { return mark.begin - mark.end; });
    std::map<std::int64_t, Mark> byEnd;
    for (Mark& mention : document_.mentions) {
      const auto next = byEnd.upper_bound(mention.begin);
      if (next == byEnd.end() || next->second.begin >= mention.end) {
        const std::int64_t end = mention.end;
        byEnd.emplace(end, std::move(mention));
      } else {
        count(mention, "overlapped a longer one, and had to be left out");
      }
    }
    document_.mentions.clear();
    for (auto& [end, mention] : byEnd) document_.mentions.push_back(std::move(mention));
  }

  std::vector<Range> tokens() const {
    if (document_.tokens.empty())
      return withParticlesApart(text_,
                                isTokenised_ ? wordsBetweenBlanks(text_)
                                             : unicodeTokensIn(text_, {.splitsCharacters = options_.task == Task::Cws}),
                                particles_);
    std::vector<Range> tokens;
    const auto add = [&](Range bytes) {
      if (const Range trimmed = withoutBlankEnds(text_, bytes); trimmed.size() > 0) tokens.push_back(trimmed);
    };
    for (const Mark& token : document_.tokens) {
      if (!tokens.empty() && token.begin < tokens.back().end)
        document_.fail(token,
                       fmt::format("the token {} starts before the token {} has ended",
                                   inQuotes(partOf(text_, token.bytes())), inQuotes(partOf(text_, tokens.back()))));
      add(token.bytes());
    }
    return tokens;
  }

  std::vector<Range> cutAtMentions(const std::vector<Range>& tokens) {
    std::set<std::int64_t> edges;
    const auto isWithinToken = [&](std::int64_t byte) {
      const auto token = std::ranges::upper_bound(tokens, byte, {}, &Range::end);
      return token != tokens.end() && token->begin < byte;
    };
    for (const Mark& mention : document_.mentions) {
      if (!isWithinToken(mention.begin) && !isWithinToken(mention.end)) continue;
      count(mention, "had an edge inside a token, so the token was cut there");
      ++cutMentions_;
      edges.insert({mention.begin, mention.end});
    }
    std::vector<Range> pieces;
    for (Range token : tokens) {
      for (auto edge = edges.upper_bound(token.begin); edge != edges.end() && *edge < token.end; ++edge) {
        pieces.push_back(withoutBlankEnds(text_, {token.begin, static_cast<int>(*edge)}));
        token.begin = static_cast<int>(*edge);
      }
      pieces.push_back(withoutBlankEnds(text_, token));
    }
    std::erase_if(pieces, [](Range piece) { return piece.size() == 0; });
    return pieces;
  }

  std::vector<int> sentenceBreaks() const {
    std::vector<int> breaks = document_.breaks;
    for (const Mark& sentence : document_.sentences) breaks.push_back(sentence.bytes().begin);
    const Range all = withoutBlankEnds(text_, {0, static_cast<int>(text_.size())});
    if (document_.sentences.empty() && isTokenised_ && partOf(text_, all).find('\n') != std::string_view::npos) {
      for (int byte = all.begin; byte < all.end; ++byte) {
        if (text_[byte] == '\n') breaks.push_back(byte);
      }
    } else if (document_.sentences.empty()) {
      std::ranges::copy(sentenceBreaksIn(text_), std::back_inserter(breaks));
    }
    std::ranges::sort(breaks);
    return breaks;
  }

  /// No sentence starts at a token into which a mention `continues`.
  void addTokens(const std::vector<Range>& tokens, const std::vector<bool>& continues) {
    if (tokens.empty()) return rows_.count(document_.place, "document", "had no text, and had to be left out");
    rows_.startDocument();
    const std::vector<int> breaks = sentenceBreaks();
    auto nextBreak = breaks.begin();
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      for (; nextBreak != breaks.end() && *nextBreak <= tokens[i].begin; ++nextBreak) {
        if (continues.empty() || !continues[i]) rows_.text.endSentence();
      }
      std::string word(partOf(text_, tokens[i]));
      std::ranges::replace_if(word, isSpace, ' ');
      const Mark* own = options_.task == Task::Pos && wantsTags_ ? &partOfSpeechAt(tokens[i]) : nullptr;
      if (own) tags_[0] = own->label;
      rows_.add(own ? document_.placeOf(*own) : document_.place, word, tokens[i],
                std::span(tags_).first(wantsTags_ ? tags_.size() : 0), options_);
      if (own && isPredicted_) rows_.text.fillColumn(TaggedRows::kConfidence, own->confidence, rows_.text.tokenCount());
    }
    rows_.text.openDocument() = std::move(document_.about);
    rows_.text.endDocument();
  }

  const Mark& partOfSpeechAt(Range token) const {
    const auto mention = std::ranges::upper_bound(document_.mentions, token.begin, {}, &Mark::end);
    if (mention == document_.mentions.end() || mention->begin > token.begin)
      document_.fail({}, fmt::format("found no part of speech for {}", inQuotes(partOf(text_, token))),
                     {{"for spans use", "task", "ner"}});
    return *mention;
  }

  AnnotatedDocument& document_;
  std::string_view text_;
  const ReadOptions& options_;
  const Particles& particles_;
  bool isTokenised_;
  bool wantsTags_;
  bool isPredicted_;
  TaggedRows& rows_;
  std::vector<std::string_view> tags_;  ///< A tag for each column.
  int cutMentions_ = 0;
};

}  // namespace

void AnnotatedDocument::fail(const Mark& mark, const std::string& cause, std::vector<Remedy> remedies) const {
  throw InputError(placeOf(mark), record > 0 ? fmt::format("in record {}, {}", record, cause) : cause,
                   std::move(remedies));
}

void AnnotatedDocument::append(AnnotatedDocument part, std::int64_t gap) {
  about.text.append(gap, ' ');
  const auto shift = static_cast<int>(about.text.size());
  about.text += part.about.text;
  breaks.push_back(shift);
  for (const auto marks : {&AnnotatedDocument::mentions, &AnnotatedDocument::tokens, &AnnotatedDocument::sentences}) {
    // Tokens or sentences for some of the text would lose the rest.
    if (marks != &AnnotatedDocument::mentions && !part.about.text.empty() &&
        ((this->*marks).empty() || (part.*marks).empty())) {
      (this->*marks).clear();
      continue;
    }
    for (Mark& mark : part.*marks) {
      mark.begin += shift;
      mark.end += shift;
      mark.line = static_cast<int>(part.placeOf(mark).line);
      (this->*marks).push_back(std::move(mark));
    }
  }
}

void AnnotatedDocuments::add(AnnotatedDocument document) {
  const std::string& text = document.about.text;
  if (text.find('\0') != std::string::npos) document.fail({}, "found a zero byte, but text was expected");
  if (text.size() > LineReader::kLongestRecord) document.fail({}, "this document is longer than 16 MiB");
  for (std::size_t i = 0; i < text.size(); ++i) words_ += !isSpace(text[i]) && (i == 0 || isSpace(text[i - 1])) ? 1 : 0;
  if (words_ > TaggedRows::kMostTokens) document.fail({}, TaggedRows::kTooManyTokens);
  push_back(std::move(document));
}

TaggedRows toRows(std::vector<AnnotatedDocument> documents, ReadRequest& request, TaggedRows rows) {
  request.layout.tokenising.proposeBy(
      [&] { return isTokenised(documents) ? Tokenising::Spaces : Tokenising::Unicode; });
  ReadRequest limited = request;
  limited.options.splitSentences = false;
  const bool tokenised = *request.layout.tokenising == Tokenising::Spaces;
  const Choice<std::vector<std::string>>& given = request.layout.particles;
  const bool ofMentions = request.options.task == Task::Ner || request.options.task == Task::Chunk;
  const Particles particles = !given.isOpen() ? Particles(given->begin(), given->end())
                              : ofMentions    ? usualParticles()
                                              : Particles();
  const bool hasOwnTokens = std::ranges::any_of(documents, [](const auto& each) { return !each.tokens.empty(); });
  rows.description += hasOwnTokens       ? ", its own tokens"
                      : request.takeText ? ""
                      : tokenised        ? ", tokens between spaces"
                                         : ", tokens by Unicode's rules";
  rows.hasOffsets = true;
  const LabelMap map(request.options.labelMap);
  std::set<std::string> ids;
  std::size_t mentions = 0, cut = 0;
  for (AnnotatedDocument& document : documents) {
    if (request.takeText && document.tokens.empty()) {
      request.takeText(std::move(document.about));
      continue;
    }
    if (!document.about.id.empty() && !ids.insert(document.about.id).second)
      rows.count(document.place, "document", "had the id of an earlier one");
    rows.enterFile(document.place.file);
    mentions += document.mentions.size();
    cut += DocumentCutter(document, limited, particles, rows).cut(map);
    document = {};
  }
  if (cut > 2 && 2 * cut > mentions)
    rows.warnings.push_back(
        rows.placeOf(0).file +
        ": most mentions cut through words; do its offsets count characters from 0, and end after the last?");
  return rows;
}

TaggedRows toRows(std::vector<AnnotatedDocument> documents, OffsetUnit documented, ReadRequest& request,
                  TaggedRows rows) {
  rows.description += ", offsets in " + resolveOffsets(documents, documented, request, rows).describe();
  return toRows(std::move(documents), request, std::move(rows));
}

}  // namespace tagscope
