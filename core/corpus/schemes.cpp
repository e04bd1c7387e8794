#include "corpus/schemes.h"

#include <algorithm>
#include <array>

#include "base/errors.h"
#include "base/strings.h"

namespace tagscope {
namespace {

struct SchemeRules {
  std::string_view name;
  std::string_view marks;  ///< For a span's first, inner, last and only token.
};

constexpr std::array<SchemeRules, 9> kSchemes{{{"io", "IIII"},
                                               {"iob1", "BIIB"},
                                               {"bio", "BIIB"},
                                               {"ioe1", "IIEE"},
                                               {"ioe", "IIEE"},
                                               {"bioes", "BIES"},
                                               {"bilou", "BILU"},
                                               {"bmes", "BMES"},
                                               {"plain", ""}}};

const SchemeRules& rulesOf(Scheme scheme) { return kSchemes[static_cast<std::size_t>(scheme)]; }

/// Whether a span of the same label touches this one within its sentence.
struct Neighbours {
  bool before = false;
  bool after = false;
};

Neighbours neighboursOf(std::span<const Span> sentence, std::size_t i) {
  const auto touch = [](const Span& a, const Span& b) { return a.end == b.begin && a.label == b.label; };
  return {i > 0 && touch(sentence[i - 1], sentence[i]), i + 1 < sentence.size() && touch(sentence[i], sentence[i + 1])};
}

template <class Visit>
void forEachSpan(const Text& text, const Spans& spans, Visit visit) {
  for (int sentence = 0; sentence < text.sentenceCount(); ++sentence) {
    const std::span<const Span> inside = spansWithin(spans, text.tokensOf(sentence));
    for (std::size_t i = 0; i < inside.size(); ++i) visit(inside[i], neighboursOf(inside, i));
  }
}

char properMark(Scheme scheme, const Span& span, int token, Neighbours neighbours) {
  if ((scheme == Scheme::Iob1 && !neighbours.before) || (scheme == Scheme::Ioe1 && !neighbours.after)) return 'I';
  return rulesOf(scheme).marks[span.size() == 1 ? 3 : token == span.begin ? 0 : token == span.end - 1 ? 2 : 1];
}

std::vector<Tag> parsedTags(const Vocabulary& tags) {
  const bool bare = hasBareLabels(tags);
  std::vector<Tag> parsed;
  for (const std::string& tag : tags.strings()) {
    const Tag inside{'I', tag};
    parsed.push_back(bare && tag != "O" ? inside : parseTag(tag).value_or(inside));
  }
  return parsed;
}

Tagging readLeniently(const Text& text, const TagColumn& column, const std::vector<Tag>& parsed) {
  Tagging tagging;
  for (int sentence = 0; sentence < text.sentenceCount(); ++sentence) {
    const Range tokens = text.tokensOf(sentence);
    Tag previous;
    for (int i = tokens.begin; i < tokens.end; ++i) {
      const Tag& tag = parsed[column.tokens[i]];
      const bool continues = previous.mark != 'O' && !previous.closes() && !tag.opens() && tag.label == previous.label;
      if (tag.mark != 'O' && continues) {
        tagging.spans.back().end = i + 1;
      } else if (tag.mark != 'O') {
        tagging.spans.push_back({i, i + 1, tagging.labels.add(tag.label)});
      }
      previous = tag;
    }
  }
  return tagging;
}

}  // namespace

std::string nameOf(Scheme scheme) { return std::string(rulesOf(scheme).name); }

std::vector<std::string> schemeNames() {
  std::vector<std::string> names;
  for (const SchemeRules& rules : kSchemes) {
    if (!rules.marks.empty()) names.emplace_back(rules.name);
  }
  return names;
}

Scheme parseScheme(std::string_view name) {
  const std::string lower = lowerCase(name);
  if (lower == "iob2") return Scheme::Bio;
  if (lower == "ioe2") return Scheme::Ioe;
  if (lower == "iobes") return Scheme::Bioes;
  const std::vector<std::string> names = schemeNames();
  const auto found = std::ranges::find(names, lower);
  if (found == names.end()) throw InputError(unknownName("tag scheme", name, names));
  return static_cast<Scheme>(found - names.begin());
}

Scheme writtenScheme(Task task) {
  return task == Task::Pos ? Scheme::Plain : task == Task::Cws ? Scheme::Bmes : Scheme::Bio;
}

Scheme trainedScheme(Task task) { return writtenScheme(task) == Scheme::Bio ? Scheme::Bioes : writtenScheme(task); }

std::optional<Tag> parseTag(std::string_view tag) {
  if (tag == "O") return Tag{};
  if (tag.empty() || std::string_view("BIESLUM").find(tag[0]) == std::string_view::npos) return std::nullopt;
  if (tag.size() == 1) return Tag{tag[0], {}};
  if (tag.size() > 2 && (tag[1] == '-' || tag[1] == '_')) return Tag{tag[0], tag.substr(2)};
  return std::nullopt;
}

bool schemeAllows(Scheme scheme, char mark) {
  return mark == 'O' || rulesOf(scheme).marks.find(mark) != std::string_view::npos;
}

bool hasBareLabels(const Vocabulary& tags) {
  const auto prefixed = [](const std::string& tag) { return tag != "O" && (parseTag(tag) || tag.find('-') == 1); };
  return tags.contains("O") && tags.size() > 1 && std::ranges::none_of(tags.strings(), prefixed);
}

Scheme detectScheme(const Text& text, const TagColumn& column) {
  const std::vector<Tag> parsed = parsedTags(column.tags);
  const auto uses = [&](char mark) { return std::ranges::find(parsed, mark, &Tag::mark) != parsed.end(); };
  if (uses('L') || uses('U')) return Scheme::Bilou;
  if (uses('M')) return Scheme::Bmes;
  if (uses('S') || (uses('B') && uses('E'))) return Scheme::Bioes;
  if (!uses('B') && !uses('E')) return Scheme::Io;

  // BIO marks every start and IOB1 only those that need it; likewise IOE and IOE1 for ends. The majority decides.
  const bool marksEnds = uses('E');
  int balance = 0;
  forEachSpan(text, readLeniently(text, column, parsed).spans, [&](const Span& span, Neighbours neighbours) {
    if (marksEnds ? neighbours.after : neighbours.before) return;
    balance += parsed[column.tokens[marksEnds ? span.end - 1 : span.begin]].mark == 'I' ? -1 : 1;
  });
  if (marksEnds) return balance >= 0 ? Scheme::Ioe : Scheme::Ioe1;
  return balance >= 0 ? Scheme::Bio : Scheme::Iob1;
}

DecodedTags decodeTags(const Text& text, const TagColumn& column, Scheme scheme, bool strict) {
  DecodedTags decoded;
  if (scheme == Scheme::Plain) {
    decoded.tagging.labels = column.tags;
    for (int i = 0; i < text.tokenCount(); ++i) decoded.tagging.spans.push_back({i, i + 1, column.tokens[i]});
    return decoded;
  }
  const std::vector<Tag> parsed = parsedTags(column.tags);
  const Tagging lenient = readLeniently(text, column, parsed);
  forEachSpan(text, lenient.spans, [&](const Span& span, Neighbours neighbours) {
    bool valid = true;
    for (int i = span.begin; i < span.end; ++i) {
      valid = valid && parsed[column.tokens[i]].mark == properMark(scheme, span, i, neighbours);
    }
    if (!valid) decoded.invalid.push_back(span.begin);
    if (valid || !strict) {
      decoded.tagging.spans.push_back({span.begin, span.end, decoded.tagging.labels.add(lenient.labels[span.label])});
    }
  });
  return decoded;
}

std::vector<Tagging> layersOf(const Tagging& tagging, bool widens) {
  Prediction parts{{tagging.labels}};
  for (const Span& span : tagging.spans) {
    for (Span part : span.parts()) {
      if (widens) part.lead = part.trail = 0;
      if (!widens && !span.fragments.empty()) part.trail = -1;  // A fragment alone must stay wrong.
      parts.tagging.spans.push_back(part);
    }
  }
  parts.sortSpans();
  std::vector<Tagging> layers{{tagging.labels}};
  const std::vector<int> levels = levelsOf(parts.tagging.spans);
  for (std::size_t i = 0; i < levels.size(); ++i) {
    if (levels[i] >= std::ssize(layers)) layers.resize(levels[i] + 1, {tagging.labels});
    layers[levels[i]].spans.push_back(parts.tagging.spans[i]);
  }
  return layers;
}

TagColumn encodeStacks(const Text& text, const std::vector<Tagging>& layers, Scheme scheme) {
  if (layers.size() == 1) return encodeTags(text, layers.front(), scheme);
  const auto columns = mapped<TagColumn>(layers, [&](const Tagging& layer) { return encodeTags(text, layer, scheme); });
  TagColumn stacks;
  for (int token = 0; token < text.tokenCount(); ++token) {
    auto tags = mapped<std::string>(columns, [&](const TagColumn& column) { return column[token]; });
    while (tags.size() > 1 && tags.back() == "O") tags.pop_back();
    stacks.add(join(tags, "|"));
  }
  return stacks;
}

TagColumn encodeTags(const Text& text, const Tagging& tagging, Scheme scheme) {
  if (!isFlat(tagging.spans)) return encodeTags(text, layersOf(tagging, false).front(), scheme);
  TagColumn column;
  const auto fillOutside = [&](int end) {
    while (std::ssize(column.tokens) < end) column.add("O");
  };
  forEachSpan(text, tagging.spans, [&](const Span& span, Neighbours neighbours) {
    fillOutside(span.begin);
    const std::string label = tagging.labels[span.label] + (span.fitsTokens() ? "" : "(part)");
    for (auto i = static_cast<int>(column.tokens.size()); i < span.end; ++i) {
      column.add(scheme == Scheme::Plain
                     ? label
                     : properMark(scheme, span, i, neighbours) + (label.empty() ? "" : "-" + label));
    }
  });
  fillOutside(text.tokenCount());
  return column;
}

}  // namespace tagscope
