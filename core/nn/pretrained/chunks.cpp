#include "nn/pretrained/chunks.h"

#include <utility>

namespace tagscope {
namespace {

/// Consecutive words in pieces.
struct PieceRun {
  std::vector<int> pieces;
  std::vector<int> wordStarts;

  int size() const { return static_cast<int>(pieces.size()); }
  void append(const PieceRun& other) {
    for (const int start : other.wordStarts) wordStarts.push_back(size() + start);
    pieces.insert(pieces.end(), other.pieces.begin(), other.pieces.end());
  }
};

/// Parts overlap by at least a half, and each word is read where it is furthest from an edge.
void addParts(const PieceRun& run, const Tokenizer& tokenizer, int room, Chunks& chunks) {
  auto word = run.wordStarts.begin();
  for (int begin = 0; word != run.wordStarts.end();) {
    const int end = std::min(begin + room, run.size()), next = std::min(begin + room / 2, run.size() - room);
    const int ownedUpTo = end == run.size() ? end : (next + end) / 2;
    for (; word != run.wordStarts.end() && *word < ownedUpTo; ++word) {
      const int shift = chunks.sequences.rows() + 1 - begin,
                last = word + 1 == run.wordStarts.end() ? run.size() : word[1];
      chunks.words.push_back({*word + shift, std::min(last, end) + shift});
    }
    chunks.pieces.push_back(tokenizer.start());
    chunks.pieces.insert(chunks.pieces.end(), run.pieces.begin() + begin, run.pieces.begin() + end);
    chunks.pieces.push_back(tokenizer.end());
    chunks.sequences.add(end - begin + 2);
    begin = next;
  }
}

}  // namespace

Chunks::Chunks(const Batch& batch, const Tokenizer& tokenizer, int mostPieces) {
  const int room = mostPieces - 2;
  std::vector<PieceRun> types;
  types.reserve(batch.types.values.size());
  for (const int type : batch.types.values) types.push_back({tokenizer.split(batch.source.text->types()[type]), {0}});

  PieceRun run;
  for (int sentence = 0, window = 0; sentence < batch.sentences.count(); ++sentence) {
    const Range rows = batch.sentences[sentence];
    PieceRun next;
    for (int row = rows.begin; row < rows.end; ++row) next.append(types[batch.types.indexOf[row]]);
    if (run.size() + next.size() > room) addParts(std::exchange(run, {}), tokenizer, room, *this);
    run.append(next);
    if (rows.end < batch.windows[window].end) continue;
    addParts(std::exchange(run, {}), tokenizer, room, *this);
    ++window;
  }
}

}  // namespace tagscope
