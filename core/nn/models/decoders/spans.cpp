// Mentions that nest. A biaffine map scores every span (Yu, Bohnet and Poesio, 2020), and a CRF on the same states
// finds the outermost ones, at which it is better when few mentions nest. The two share the verdict on a span that lies
// in no other, and the biaffine map alone judges the rest.

#include <algorithm>
#include <ranges>
#include <set>

#include "base/strings.h"
#include "corpus/corrections.h"
#include "nn/models/decoders/decoder.h"
#include "nn/models/decoders/span_candidates.h"

namespace tagscope {
namespace {

/// What the train split's mentions are like. It is saved with the model.
struct MentionShapes {
  int widest = 1;  ///< In tokens, of all but the rarest. The CRF finds wider ones.
  bool nest = true;

  static MentionShapes of(const Blueprint& blueprint) {
    Parameters& parameters = blueprint.parameters;
    if (!parameters.loading()) {
      constexpr double kCovered = 0.99;
      constexpr int kLeast = 4, kMost = 64;
      const Spans none;
      const Spans& spans = blueprint.training ? blueprint.training->split.gold.spans : none;
      auto widths = mapped<int>(spans, &Span::size);
      std::ranges::sort(widths);
      const int width =
          widths.empty() ? 0 : widths[static_cast<std::size_t>(kCovered * static_cast<double>(widths.size()))];
      parameters.setExtra("decoder.widest", std::to_string(std::clamp(width, kLeast, kMost)));
      parameters.setExtra("decoder.nests", spans.empty() || isNested(spans) ? "true" : "false");
    }
    return {std::max(1, parseNumber<int>(parameters.extra("decoder.widest")).value_or(1)),
            parameters.extra("decoder.nests") == "true"};
  }

  bool allowBoth(const Span& a, const Span& b) const {
    const bool overlap = a.begin < b.end && b.begin < a.end;
    const bool oneHoldsTheOther = (a.begin - b.begin) * (a.end - b.end) <= 0 && a.tokens() != b.tokens();
    return !overlap || (nest && oneHoldsTheOther);
  }
};

/// What both scorers say of a batch's spans.
class SpanBeliefs {
 public:
  /// `biaffine` has a row for each candidate, with the probability of each label and then that of no span.
  SpanBeliefs(SpanCandidates candidates, Tensor biaffine, Decoded outer, Vocabulary labels, MentionShapes shapes)
      : candidates_(std::move(candidates)),
        storage_(std::move(biaffine)),
        biaffine_(storage_),
        outer_(std::move(outer)),
        labels_(std::move(labels)),
        outermost_(outer_.tagging.spansIn(labels_)),
        shapes_(shapes),
        enclosed_(candidates_.size()) {
    if (!shapes_.nest) return;
    std::vector<float> reaching(candidates_.starts());  // By last row: the mentions that begin earlier and reach it.
    for (int start = 0; start < candidates_.starts(); ++start) {
      const Range own = candidates_.from(start);
      float wider = 0;
      for (int i = own.end - 1; i >= own.begin; --i) {
        float& earlier = reaching[start + i - own.begin];
        enclosed_[i] = std::min(1.0F, earlier + wider);
        wider += 1 - biaffine_[i][labels_.size()];
        earlier += wider;
      }
    }
  }

  double probabilityOf(Range rows, const std::string& label) const {
    constexpr double kCrfShare = 0.4;
    const int i = candidates_.indexOf(rows);
    const double asOuter = outer_.probabilityOf(rows, label);
    if (i < 0 || !labels_.contains(label)) return asOuter;
    return std::min(1.0,
                    biaffine_[i][labels_.find(label)] * (1 - kCrfShare * (1 - enclosed_[i])) + kCrfShare * asOuter);
  }

  /// The likeliest first, and none that clashes with one that was taken.
  Spans mentionsIn(Range sentence) const {
    // F1 is highest where the threshold is about half of it.
    constexpr double kThreshold = 0.4;
    std::vector<std::pair<double, Span>> ranked;
    for (const Span& span : proposedIn(sentence)) {
      if (const double probability = probabilityOf(span.tokens(), labels_[span.label]); probability >= kThreshold)
        ranked.emplace_back(-probability, span);
    }
    std::ranges::sort(ranked);
    Spans taken;
    std::vector<Spans> takenAt(sentence.size());
    for (const Span& span : ranked | std::views::values) {
      const std::span under = std::span(takenAt).subspan(span.begin - sentence.begin, span.size());
      const auto allows = [&](const Span& other) { return shapes_.allowBoth(span, other); };
      if (!std::ranges::all_of(under | std::views::join, allows)) continue;
      taken.push_back(span);
      for (Spans& atToken : under) atToken.push_back(span);
    }
    std::ranges::sort(taken);
    return taken;

    return {taken.begin(), taken.end()};
  }

 private:
  std::set<Span> proposedIn(Range sentence) const {
    constexpr float kWorthAsking = 0.05F;
    std::set<Span> proposed;
    for (const Span& span : spansWithin(outermost_, sentence)) proposed.insert(span);
    for (int start = sentence.begin; start < sentence.end; ++start) {
      const Range own = candidates_.from(start);
      for (int i = own.begin; i < own.end; ++i) {
        for (int label = 0; label < labels_.size(); ++label)
          if (biaffine_[i][label] > kWorthAsking) proposed.insert({start, start + i - own.begin + 1, label});
      }
    }
    return proposed;
  }

  SpanCandidates candidates_;
  Tensor storage_;
  Rows biaffine_;
  Decoded outer_;
  Vocabulary labels_;
  Spans outermost_;
  MentionShapes shapes_;
  std::vector<float> enclosed_;  ///< How likely a wider mention is to lie around each candidate.
};

class SpanDecoder : public Decoder {
 public:
  explicit SpanDecoder(const Blueprint& blueprint)
      : labels_(blueprint.labels),
        shapes_(MentionShapes::of(blueprint)),
        outer_(makeCrf(blueprint)),
        ends_(blueprint.parameters, "decoder.ends", blueprint.stateSize, 2 * kUnits + classes()),
        biaffine_(blueprint.parameters, "decoder.biaffine", kUnits, classes() * kUnits),
        widths_(blueprint.parameters.uniform("decoder.widths", {shapes_.widest, classes()}, 0)) {}

  Tensor loss(const Features& features, const Targets& targets, const Tagging& gold, Dropout& drop) const override {
    const SpanCandidates candidates(targets.sentences, shapes_.widest);
    std::vector<int> wanted(candidates.size(), labels_.size());
    for (const Span& span : gold.spans) {
      const int i = span.fragments.empty() ? candidates.indexOf(span.tokens()) : -1;
      if (i >= 0 && wanted[i] == labels_.size()) wanted[i] = labels_.find(gold.labels[span.label]);
    }
    const Tensor all = logProbabilities(features.h, candidates);
    return outer_->loss(features, targets, gold, drop).sub(all.gather(1, indexTensor(wanted, all).unsqueeze(1)).sum());
  }

  Decoded decode(const Features& features, const Targets& targets, const Progress& progress) const override {
    const SpanCandidates candidates(targets.sentences, shapes_.widest);
    const auto beliefs = std::make_shared<const SpanBeliefs>(
        candidates, logProbabilities(features.h, candidates).exp().to(at::kCPU, at::kFloat).contiguous(),
        outer_->decode(features, targets, progress), labels_, shapes_);
    Decoded decoded{
        {labels_}, {}, [beliefs](Range rows, const std::string& label) { return beliefs->probabilityOf(rows, label); }};
    for (int sentence = 0; sentence < targets.sentences.count(); ++sentence)
      std::ranges::copy(beliefs->mentionsIn(targets.sentences[sentence]), std::back_inserter(decoded.tagging.spans));
    return decoded;
  }

 private:
  static constexpr int kUnits = 64;

  int classes() const { return labels_.size() + 1; }

  /// [candidates, classes]. A span's score adds a term for its two ends, one for each of its tokens, and one for its
  /// width.
  Tensor logProbabilities(const Tensor& h, const SpanCandidates& candidates) const {
    const std::int64_t rows = h.size(0), width = candidates.width();
    const std::vector<Tensor> parts = ends_(h).split_with_sizes({kUnits, kUnits, classes()}, 1);
    const Tensor starts = biaffine_(gelu(parts[0].contiguous())).view({rows, classes(), kUnits});
    const Tensor ends = gatherRows(gelu(parts[1].contiguous()), candidates.lasts()).view({rows, width, kUnits});
    const Tensor inside = gatherRows(parts[2], candidates.lasts()).view({rows, width, classes()}).cumsum(1);
    const Tensor scores = inside.add(widths_.narrow(0, 0, width)).baddbmm(ends, starts.transpose(1, 2));
    return gatherRows(scores.view({rows * width, classes()}), candidates.cells()).log_softmax(1);
  }

  Vocabulary labels_;
  MentionShapes shapes_;
  std::unique_ptr<Decoder> outer_;
  Linear ends_;
  Linear biaffine_;
  Tensor widths_;
};

}  // namespace

std::unique_ptr<Decoder> makeSpans(const Blueprint& blueprint) { return std::make_unique<SpanDecoder>(blueprint); }

}  // namespace tagscope
