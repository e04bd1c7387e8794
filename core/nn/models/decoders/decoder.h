#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/progress.h"
#include "nn/input/batch.h"
#include "nn/models/encoders/encoder.h"
#include "nn/models/modules.h"

namespace tagscope {

/// The probability that some rows of one sentence are a span with this label. It does its work only when it is called.
using SpanProbability = std::function<double(Range rows, const std::string& label)>;

struct Decoded {
  Tagging tagging;          ///< In the targets' rows.
  std::vector<Gate> gates;  ///< Empty unless the decoder has a gate.
  SpanProbability probabilityOf;
};

/// It sees the features of the targets only, and all its spans count their rows.
class Decoder {
 public:
  virtual ~Decoder() = default;

  /// The negative log likelihood of the gold, summed over the targets.
  virtual Tensor loss(const Features& features, const Targets& targets, const Tagging& gold, Dropout& drop) const = 0;
  virtual Decoded decode(const Features& features, const Targets& targets, const Progress& progress) const = 0;
  /// Whether a span depends on the spans of earlier sentences.
  virtual bool readsHistory() const { return false; }
};

std::unique_ptr<Decoder> makeCrf(const Blueprint& blueprint);
std::unique_ptr<Decoder> makeMlp(const Blueprint& blueprint);
std::unique_ptr<Decoder> makeShared(const Blueprint& blueprint);
std::unique_ptr<Decoder> makeFip(const Blueprint& blueprint);
std::unique_ptr<Decoder> makeJtd(const Blueprint& blueprint);
std::unique_ptr<Decoder> makeSpans(const Blueprint& blueprint);

}  // namespace tagscope
