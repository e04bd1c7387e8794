#pragma once

// Korean joins its particles to the word before, so that a name ends within a word.

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "corpus/corpus.h"

namespace tagscope {

/// Endings in Hangul.
using Particles = std::set<std::string, std::less<>>;

/// Those that any grammar lists. They depend on nobody's gold.
const Particles& usualParticles();
/// What follows a mention within its last token.
Particles particlesAfterMentions(const Split& split);
/// The usual ones, and those that have been cut off in its train split. None unless it is Korean, and has its offsets.
Particles particlesOf(const Corpus& corpus);

/// Cuts each token before every one of the particles that it ends in. A cut too many does no harm, since a mention can
/// have several tokens.
std::vector<Range> withParticlesApart(std::string_view text, std::vector<Range> tokens, const Particles& particles);

}  // namespace tagscope
