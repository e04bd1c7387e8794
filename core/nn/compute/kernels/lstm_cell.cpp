#include "nn/compute/kernels/kernels.h"

// clang-format off: Highway needs this order.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nn/compute/kernels/lstm_cell.cpp"
#include <hwy/foreach_target.h>

#include "nn/compute/kernels/vector_math-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace tagscope::kernels::HWY_NAMESPACE {

void forwardRows(std::span<const LstmRow> rows, std::size_t units) {
  // Two passes keep each chain of dependent operations short enough for the processor to overlap them.
  for (const LstmRow row : rows) {
    forEachSlice(units, [&](auto slice) HWY_ATTR {
      const auto sum = [&](std::size_t gate) HWY_ATTR {
        return hn::Add(slice.load(row.gates + gate * units), slice.load(row.bias + gate * units));
      };
      const Vector input = sigmoid(sum(0)), forget = sigmoid(sum(1)), candidate = tanh(sum(2)),
                   output = sigmoid(sum(3));
      slice.store(input, row.gates);
      slice.store(forget, row.gates + units);
      slice.store(candidate, row.gates + 2 * units);
      slice.store(output, row.gates + 3 * units);
      slice.store(hn::MulAdd(forget, slice.load(row.previousCell), hn::Mul(input, candidate)), row.cell);
    });
    forEachSlice(units, [&](auto slice) HWY_ATTR {
      const Vector state = hn::Mul(slice.load(row.gates + 3 * units), tanh(slice.load(row.cell)));
      slice.store(state, row.state);
      slice.store(state, row.stateCopy);
    });
  }
}

void backwardRows(std::span<const LstmGradientRow> rows, std::size_t units) {
  const auto sigmoidSlope = [](Vector y) HWY_ATTR { return hn::NegMulAdd(y, y, y); };
  const auto tanhSlope = [](Vector y) HWY_ATTR { return hn::NegMulAdd(y, y, splat(1)); };
  for (const LstmGradientRow row : rows) {
    forEachSlice(units, [&](auto slice) HWY_ATTR {
      const Vector input = slice.load(row.gates), forget = slice.load(row.gates + units);
      const Vector candidate = slice.load(row.gates + 2 * units), output = slice.load(row.gates + 3 * units);
      const Vector squashed = tanh(slice.load(row.cell));
      const Vector state = hn::Add(slice.load(row.outputGradient), slice.load(row.stateGradient));
      const Vector cell = hn::MulAdd(hn::Mul(state, output), tanhSlope(squashed), slice.load(row.cellGradient));
      const auto write = [&](std::size_t gate, Vector upstream, Vector partner, Vector slope) HWY_ATTR {
        const Vector gradient = hn::Mul(hn::Mul(upstream, partner), slope);
        slice.store(gradient, row.gates + gate * units);
        slice.store(hn::Add(gradient, slice.load(row.biasGradient + gate * units)), row.biasGradient + gate * units);
      };
      write(0, cell, candidate, sigmoidSlope(input));
      write(1, cell, slice.load(row.previousCell), sigmoidSlope(forget));
      write(2, cell, input, tanhSlope(candidate));
      write(3, state, squashed, sigmoidSlope(output));
      slice.store(hn::Mul(cell, forget), row.cellGradient);
    });
  }
}

}  // namespace tagscope::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tagscope::kernels {

void lstmForward(std::span<const LstmRow> rows, int units) { TAGSCOPE_DISPATCH(forwardRows)(rows, units); }
void lstmBackward(std::span<const LstmGradientRow> rows, int units) { TAGSCOPE_DISPATCH(backwardRows)(rows, units); }

}  // namespace tagscope::kernels
#endif
