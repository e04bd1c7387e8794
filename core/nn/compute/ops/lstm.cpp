#include <ATen/ops/addmm.h>
#include <ATen/ops/cat.h>
#include <c10/core/GradMode.h>

#include <memory>
#include <optional>

#include "nn/compute/compute_scope.h"
#include "nn/compute/kernels/kernels.h"
#include "nn/compute/ops/ops.h"
#include "nn/compute/ops/product.h"

namespace tagscope {
namespace {

Tensor plainLstm(const Tensor& x, const Tensor& input, const Tensor& recurrent, const Tensor& bias,
                 const Sequences& sequences) {
  const Schedule schedule(sequences);
  std::vector<int> biasRows(sequences.count());
  for (int rank = 0; rank < sequences.count(); ++rank) biasRows[rank] = bias.size(1) == 1 ? 0 : schedule.sequence(rank);

  std::vector<Tensor> directions;
  for (int direction = 0; direction < input.size(0); ++direction) {
    const Tensor order = indexTensor(schedule.rowsInStepOrder(direction == 1), x);
    const Tensor biases = bias[direction].index_select(0, indexTensor(biasRows, x)), weights = recurrent[direction];
    Tensor state = x.new_zeros({sequences.count(), recurrent.size(1)}), cell = state;
    std::vector<Tensor> states;
    for (const Tensor& step : x.index_select(0, order).mm(input[direction]).split_with_sizes(schedule.stepSizes())) {
      const auto active = [&](const Tensor& all) { return all.narrow(0, 0, step.size(0)); };
      const std::vector<Tensor> gates = step.add(active(biases)).addmm(active(state), weights).chunk(4, 1);
      cell = gates[1].sigmoid().mul(active(cell)).add(gates[0].sigmoid().mul(gates[2].tanh()));
      state = gates[3].sigmoid().mul(cell.tanh());
      states.push_back(state);
    }
    directions.push_back(at::cat(states).index_select(0, order.argsort()));
  }
  return at::cat(directions, 1);
}

/// One direction, with what its backward pass needs. Rows stay in text order; the kernels take pointers to them.
class LstmDirection {
 public:
  LstmDirection(const Tensor& x, const Tensor& input, const Tensor& recurrent, const Tensor& bias,
                const Schedule& schedule, int direction)
      : x_(x),
        input_(input[direction]),
        recurrent_(recurrent[direction]),
        bias_(bias[direction]),
        schedule_(schedule),
        reversed_(direction == 1),
        units_(static_cast<int>(recurrent.size(1))),
        zeros_(units_) {}

  void forward(const LeftFactor& x, const Tensor& output) {
    gates_ = x_.new_empty({x_.size(0), 4L * units_});
    x.multiplyInto(gates_, input_);
    cells_ = x_.new_empty({x_.size(0), units_});
    previousStates_ = x_.new_empty({x_.size(0), units_});
    const Rows gates(gates_), cells(cells_), previousStates(previousStates_), biases(bias_), states(output);
    const kernels::PackedMatrix weights(recurrent_.data_ptr<float>(), units_, 4 * units_);

    std::vector<kernels::LstmRow> rows;
    for (int step = 0; step < schedule_.steps(); ++step) {
      const int active = schedule_.activeAt(step), continuing = schedule_.activeAt(step + 1);
      rows.resize(active);
      productIn_.resize(active);
      productOut_.resize(active);
      for (int rank = 0; rank < active; ++rank) {
        const int row = schedule_.row(rank, step, reversed_);
        if (step == 0) std::ranges::fill(previousStates.span(row), 0.0F);
        productIn_[rank] = previousStates[row];
        productOut_[rank] = gates[row];
        float* const state = states[row] + column();
        rows[rank] = {gates[row],
                      biases[biasRow(rank)],
                      previousCell(cells, row, step),
                      cells[row],
                      state,
                      rank < continuing ? previousStates[row + stride()] : state};
      }
      if (step > 0) kernels::multiplyRows(productIn_, weights, productOut_.data(), true);
      kernels::lstmForward(rows, units_);
    }
  }

  /// Fills in this direction's weight gradients, and returns its share of the input's.
  Tensor backward(const LeftFactor& xTransposed, const Tensor& outputGradient, Tensor inputGradient,
                  Tensor recurrentGradient, const Tensor& biasGradient, bool wantsInputGradient) {
    const Tensor carried = x_.new_zeros({2, schedule_.activeAt(0), units_});
    const Rows gates(gates_), cells(cells_), outputs(outputGradient), biases(biasGradient), stateCarry(carried[0]),
        cellCarry(carried[1]);
    const kernels::PackedMatrix weights(recurrent_.data_ptr<float>(), 4 * units_, units_, true);

    std::vector<kernels::LstmGradientRow> rows;
    for (int step = schedule_.steps() - 1; step >= 0; --step) {
      const int active = schedule_.activeAt(step);
      rows.resize(active);
      productIn_.resize(active);
      productOut_.resize(active);
      for (int rank = 0; rank < active; ++rank) {
        const int row = schedule_.row(rank, step, reversed_);
        productIn_[rank] = gates[row];
        productOut_[rank] = stateCarry[rank];
        rows[rank] = {
            gates[row],      previousCell(cells, row, step), cells[row], outputs[row] + column(), stateCarry[rank],
            cellCarry[rank], biases[biasRow(rank)]};
      }
      kernels::lstmBackward(rows, units_);
      if (step > 0) kernels::multiplyRows(productIn_, weights, productOut_.data(), false);
    }
    xTransposed.multiplyInto(std::move(inputGradient), gates_);
    multiplyInto(std::move(recurrentGradient), previousStates_.t(), gates_);
    return wantsInputGradient ? product(gates_, input_.t()) : Tensor();
  }

 private:
  int stride() const { return reversed_ ? -1 : 1; }
  int column() const { return reversed_ ? units_ : 0; }
  int biasRow(int rank) const { return bias_.size(0) == 1 ? 0 : schedule_.sequence(rank); }
  const float* previousCell(const Rows& cells, int row, int step) const {
    return step == 0 ? zeros_.data() : cells[row - stride()];
  }

  Tensor x_, input_, recurrent_, bias_;
  Schedule schedule_;
  bool reversed_;
  int units_;
  std::vector<float> zeros_;
  Tensor gates_, cells_, previousStates_;
  std::vector<const float*> productIn_;
  std::vector<float*> productOut_;
};

}  // namespace

Tensor lstm(const Tensor& x, const Tensor& input, const Tensor& recurrent, const Tensor& bias,
            const Sequences& sequences) {
  if (!ComputeScope::fused(x)) return plainLstm(x, input, recurrent, bias, sequences);
  const bool keepsState = c10::GradMode::is_enabled();
  // Training on a frozen encoder spends most of its time in these products, and its features are far less exact.
  constexpr std::int64_t kWideInput = 256;
  const bool mayRound = keepsState && !x.requires_grad() && x.size(1) >= kWideInput;
  return fusedOperation({x, input, recurrent, bias}, [&]() -> FusedResult {
    const int count = static_cast<int>(input.size(0));
    const Schedule schedule(sequences);
    const auto passes = std::make_shared<std::vector<std::optional<LstmDirection>>>(count);
    const Tensor output = x.new_empty({x.size(0), count * recurrent.size(1)});
    const LeftFactor rows(x.detach(), input.size(2), mayRound);
    ComputeScope::forEach(count, [&](int direction) {
      std::optional<LstmDirection>& pass = (*passes)[direction];
      pass.emplace(x.detach(), input.detach(), recurrent.detach().contiguous(), bias.detach().contiguous(), schedule,
                   direction)
          .forward(rows, output);
      if (!keepsState) pass.reset();  // The other direction then reuses these buffers while they are in the cache.
    });
    return {output, [=](const Tensor& gradient) {
              std::vector<Tensor> result{
                  {}, x.new_empty(input.sizes()), x.new_empty(recurrent.sizes()), x.new_zeros(bias.sizes())};
              std::vector<Tensor> shares(count);
              const LeftFactor columns(x.detach().t(), input.size(2), mayRound);
              ComputeScope::forEach(count, [&](int i) {
                const int direction = count - 1 - i;  // The last to run forwards is the likeliest to be in the cache.
                shares[direction] =
                    (*passes)[direction].value().backward(columns, gradient, result[1][direction], result[2][direction],
                                                          result[3][direction], x.requires_grad());
              });
              if (x.requires_grad()) result[0] = count == 2 ? shares[0].add_(shares[1]) : shares[0];
              return result;
            }};
  });
}

}  // namespace tagscope
