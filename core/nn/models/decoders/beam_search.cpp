#include "nn/models/decoders/beam_search.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "nn/compute/kernels/kernels.h"

namespace tagscope {
namespace {

/// Hypotheses stepped together: enough for efficient products, and few enough for their gates to stay in the cache.
constexpr int kRowsTogether = 240;

struct Hypothesis {
  double score;
  int tag;
  int parent;  ///< Among the hypotheses of the same window at the previous token.
};

class BeamSearch {
 public:
  BeamSearch(const TagLstm& lstm, const TagSet& tags, const Targets& targets, int width)
      : lstm_(lstm),
        tags_(tags),
        width_(width),
        units_(static_cast<int>(lstm.recurrent.size(0))),
        together_(std::max(1, kRowsTogether / width)),
        weights_(lstm.recurrent.data_ptr<float>(), units_, 4 * units_),
        schedule_(targets.windows),
        endsSentence_(targets.size()),
        beams_(targets.size()),
        start_{{0, tags.size(), 0}},
        successors_(tags.size() + 1) {
    for (int sentence = 0; sentence < targets.sentences.count(); ++sentence)
      endsSentence_[targets.sentences[sentence].end - 1] = true;
    for (int previous = 0; previous <= tags.size(); ++previous) {
      for (int tag = 0; tag < tags.size(); ++tag) {
        if (previous == tags.size() ? tags.canStart(tag) : tags.canFollow(previous, tag))
          successors_[previous].push_back(tag);
      }
    }
    const std::int64_t rows = static_cast<std::int64_t>(together_) * width;
    gates_ = lstm.recurrent.new_empty({rows, 4L * units_});
    for (Tensor* buffer : {&states_, &cells_, &previousStates_, &previousCells_})
      *buffer = lstm.recurrent.new_empty({rows, units_});
  }

  void search(const Progress& progress) {
    for (int first = 0; first < schedule_.activeAt(0); first += together_) {
      states_.zero_();
      cells_.zero_();
      firstRows_.assign(together_, 0);
      for (int step = 0; schedule_.activeAt(step) > first; ++step) {
        progress.throwIfStopped();
        advance({first, std::min(first + together_, schedule_.activeAt(step))}, step);
      }
    }
  }

  void traceBack(Range window, std::vector<int>& path) const {
    for (int token = window.end - 1, index = 0; token >= window.begin; --token) {
      path[token] = beams_[token][index].tag;
      index = beams_[token][index].parent;
    }
  }

  /// It takes the beams, so it comes last.
  TagsProbability shares() && {
    return [beams = std::move(beams_), endsSentence = std::move(endsSentence_)](int first, std::span<const int> tags) {
      int last = first;
      while (!endsSentence[last]) ++last;
      double all = 0, agreeing = 0;
      for (const Hypothesis& whole : beams[last]) {
        bool agrees = true;
        const Hypothesis* step = &whole;
        for (int token = last; token >= first; --token) {
          agrees = agrees && (token - first >= std::ssize(tags) || step->tag == tags[token - first]);
          if (token > first) step = &beams[token - 1][step->parent];
        }
        const double mass = std::exp(whole.score - beams[last].front().score);
        all += mass;
        agreeing += agrees ? mass : 0;
      }
      return agreeing / all;
    };
  }

 private:
  const std::vector<Hypothesis>& beamBefore(int rank, int step) const {
    return step == 0 ? start_ : beams_[schedule_.row(rank, step) - 1];
  }

  void advance(Range ranks, int step) {
    std::swap(states_, previousStates_);
    std::swap(cells_, previousCells_);
    const Rows gates(gates_), states(states_), cells(cells_), oldStates(previousStates_), oldCells(previousCells_),
        fromToken(lstm_.fromToken), fromTag(lstm_.fromTag);
    rows_.clear();
    tokens_.clear();
    in_.clear();
    out_.clear();
    for (int rank = ranks.begin; rank < ranks.end; ++rank) {
      const int oldFirst = std::exchange(firstRows_[rank - ranks.begin], rows_.size());
      for (const Hypothesis& hypothesis : beamBefore(rank, step)) {
        const auto row = std::ssize(rows_);
        const int token = tokens_.emplace_back(schedule_.row(rank, step)), parent = oldFirst + hypothesis.parent;
        std::ranges::copy(fromTag.span(hypothesis.tag), gates[row]);
        in_.push_back(oldStates[parent]);
        out_.push_back(gates[row]);
        rows_.push_back({gates[row], fromToken[token], oldCells[parent], cells[row], states[row], states[row]});
      }
    }
    kernels::multiplyRows(in_, weights_, out_.data(), true);
    kernels::lstmForward(rows_, units_);

    const Tensor logProbabilities = lstm_.logProbabilities(states_.narrow(0, 0, std::ssize(rows_)), tokens_);
    for (int rank = ranks.begin; rank < ranks.end; ++rank) {
      extend(beamBefore(rank, step), Rows(logProbabilities), firstRows_[rank - ranks.begin], schedule_.row(rank, step));
    }
  }

  /// Keeps the best extensions, best first. Most fall short of the beam's last and cost one comparison.
  void extend(const std::vector<Hypothesis>& before, const Rows& logProbabilities, int firstRow, int token) {
    std::vector<Hypothesis>& beam = beams_[token];
    beam.reserve(width_);
    for (int parent = 0; parent < std::ssize(before); ++parent) {
      for (const int tag : successors_[before[parent].tag]) {
        if (endsSentence_[token] && !tags_.canEnd(tag)) continue;
        const double score = before[parent].score + logProbabilities[firstRow + parent][tag];
        if (std::ssize(beam) == width_) {
          if (!(score > beam.back().score)) continue;
          beam.pop_back();
        }
        beam.insert(std::ranges::upper_bound(beam, score, std::greater(), &Hypothesis::score), {score, tag, parent});
      }
    }
  }

  const TagLstm& lstm_;
  const TagSet& tags_;
  int width_;
  int units_;
  int together_;
  kernels::PackedMatrix weights_;
  Schedule schedule_;
  std::vector<bool> endsSentence_;
  std::vector<std::vector<Hypothesis>> beams_;  ///< By token.
  std::vector<Hypothesis> start_;
  std::vector<std::vector<int>> successors_;
  Tensor gates_, states_, cells_, previousStates_, previousCells_;
  std::vector<int> firstRows_;  ///< Where each window's hypotheses start in those buffers.
  std::vector<kernels::LstmRow> rows_;
  std::vector<int> tokens_;
  std::vector<const float*> in_;
  std::vector<float*> out_;
};

}  // namespace

DecodedRows beamSearch(const TagLstm& lstm, const TagSet& tags, const Targets& targets, int width,
                       const Progress& progress) {
  BeamSearch search(lstm, tags, targets, width);
  search.search(progress);
  std::vector<int> path(targets.size());
  for (int window = 0; window < targets.windows.count(); ++window) search.traceBack(targets.windows[window], path);
  return {std::move(path), {}, std::move(search).shares()};
}

}  // namespace tagscope
