#include "corpus/particles.h"

#include <unicode/uchar.h>

#include <algorithm>

#include "base/strings.h"
#include "corpus/offsets.h"

namespace tagscope {

namespace {

constexpr int kSyllableBytes = 3;
constexpr int kLongestParticle = 6 * kSyllableBytes;

bool startsWithHangul(std::string_view text) {
  return !text.empty() && static_cast<unsigned char>(text[0]) >= 0xEA &&
         ublock_getCode(firstCodePoint(text)) == UBLOCK_HANGUL_SYLLABLES;
}

/// Whether the token is in Hangul, and has no space before it.
bool touchesPrevious(const Text& text, int token) {
  if (!startsWithHangul(text.token(token)) || text.tokensOf(text.sentenceOf(token)).begin == token) return false;
  return !text.document(text.documentOf(text.sentenceOf(token))).text.empty() &&
         text.offsetsOf(token - 1).end == text.offsetsOf(token).begin &&
         u_isalnum(firstCodePoint(characters(text.token(token - 1)).back()));
}

}  // namespace

const Particles& usualParticles() {
  static const Particles all = [] {
    const std::vector<std::string_view> cases =
        splitAt("에 에서 에게 한테 께 로 으로 와 과 부터 까지 보다 처럼 만", ' ');
    const std::vector<std::string_view> others = splitAt(
        "이 가 은 는 을 를 의 도 께서 랑 이랑 하고 나 이나 마다 밖에 조차 마저 라고 이라고 라는 이라는 이다 이며 이고 "
        "인 였다 이었다 입니다 예요 이에요",
        ' ');
    Particles particles(others.begin(), others.end());
    for (const std::string_view particle : cases) {
      for (const char* further : {"", "는", "은", "도", "의", "만", "부터"})
        particles.insert(std::string(particle) + further);
    }
    return particles;
  }();
  return all;
}

Particles particlesAfterMentions(const Split& split) {
  Particles found;
  for (const Span& span : split.gold.spans) {
    if (span.trail <= 0) continue;
    const std::string& token = split.text.token(span.end - 1);
    const std::vector<std::string_view> all = characters(token);
    if (span.trail >= std::ssize(all)) continue;
    std::string ending = token.substr(all[all.size() - span.trail].data() - token.data());
    // Any particles that were cut off the word belong to its ending.
    for (int next = span.end; next < split.text.tokenCount() && touchesPrevious(split.text, next); ++next)
      ending += split.text.token(next);
    if (startsWithHangul(ending) && ending.size() <= kLongestParticle) found.insert(ending);
  }
  return found;
}

Particles particlesOf(const Corpus& corpus) {
  const Text& text = (corpus.train.empty() ? corpus.test : corpus.train).text;
  Particles found;
  std::string ending;
  for (int token = text.tokenCount() - 1; token > 0; --token) {
    touchesPrevious(text, token) ? ending.insert(0, text.token(token)) : ending.erase();
    if (!ending.empty() && ending.size() <= kLongestParticle) found.insert(ending);
  }
  if (!found.empty()) found.insert(usualParticles().begin(), usualParticles().end());
  return found;
}

std::vector<Range> withParticlesApart(std::string_view text, std::vector<Range> tokens, const Particles& particles) {
  if (particles.empty()) return tokens;
  std::vector<Range> cut;
  for (const Range token : tokens) {
    cut.push_back(token);
    if (static_cast<unsigned char>(text[token.end - 1]) < 0x80) continue;
    for (int at = std::max(token.begin + 1, token.end - kLongestParticle); at < token.end; ++at) {
      if (particles.contains(partOf(text, {at, token.end}))) cut.push_back({cut.back().end = at, token.end});
    }
  }
  return cut;
}

}  // namespace tagscope
