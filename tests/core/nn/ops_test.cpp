#include "nn/compute/ops/ops.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/linspace.h>
#include <ATen/ops/ones.h>
#include <c10/core/GradMode.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>

#include "nn/compute/compute_scope.h"
#include "nn/compute/ops/pretrained_linear.h"
#include "nn/compute/ops/product.h"
#include "tests/support/support.h"

namespace tagscope {
namespace {

using Operation = std::function<Tensor(const std::vector<Tensor>&)>;

double largestDifference(const Tensor& a, const Tensor& b) {
  return a.to(at::kDouble).sub(b).abs().max().item<double>();
}

/// Every test runs once for each instruction set that this processor has.
class Ops : public testing::TestWithParam<std::int64_t> {
 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  Tensor noise(at::IntArrayRef shape, double scale = 1) {
    Tensor tensor = at::empty(shape);
    for (float& value : valuesOf(tensor)) value = static_cast<float>(scale * random.normal());
    return tensor;
  }

  static Sequences sequencesOf(std::initializer_list<int> lengths) {
    Sequences sequences;
    for (const int length : lengths) sequences.add(length);
    return sequences;
  }

  /// Holds the fused kernel to its twin, which runs on doubles, and the twin's gradients to finite differences.
  void checkAgainstTwin(const Operation& operation, const std::vector<Tensor>& inputs, double tolerance = 2e-5) {
    std::vector<Tensor> fused, plain;
    for (const Tensor& input : inputs) {
      fused.push_back(input.clone().requires_grad_());
      plain.push_back(input.to(at::kDouble).requires_grad_());
    }
    const Tensor value = operation(fused), expected = operation(plain), upstream = noise(value.sizes());
    const auto relative = [&](const Tensor& reference) {
      return tolerance * std::max(1.0, reference.abs().max().item<double>());
    };
    EXPECT_LE(largestDifference(value, expected), relative(expected));
    value.backward(upstream);
    expected.backward(upstream.to(at::kDouble));

    const c10::NoGradGuard noGradients;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      EXPECT_LE(largestDifference(fused[i].grad(), plain[i].grad()), relative(plain[i].grad())) << "input " << i;
      constexpr double kStep = 1e-6;
      const Tensor direction = noise(inputs[i].sizes()).to(at::kDouble);
      const auto at = [&](double step) {
        std::vector<Tensor> moved = plain;
        moved[i] = plain[i].add(direction, step);
        return operation(moved).mul(upstream).sum().item<double>();
      };
      const double slope = (at(kStep) - at(-kStep)) / (2 * kStep);
      EXPECT_NEAR(plain[i].grad().mul(direction).sum().item<double>(), slope, 1e-6 * std::max(1.0, std::abs(slope)))
          << "input " << i;
    }
  }

  Random random{1};
};

TEST_P(Ops, RowProductsMatchBlasAtEverySize) {
  for (const int width : {1, 5, 16, 17, 63, 100, 400}) {
    EXPECT_NO_FATAL_FAILURE(kernels::multiplyRows(
        {}, kernels::PackedMatrix(noise({23, width}).data_ptr<float>(), 23, width), nullptr, false));
    for (int count = 1; count <= 14; ++count) {
      const bool transposed = count % 2 == 0, accumulate = count % 3 == 0;
      const Tensor a = noise({count, 23}), b = noise({23, width}), out = noise({count, width}),
                   expected = accumulate ? out.addmm(a, b) : a.mm(b);
      const Tensor stored = transposed ? b.t().contiguous() : b;
      std::vector<const float*> from(count);
      std::vector<float*> to(count);
      for (int i = 0; i < count; ++i) std::tie(from[i], to[i]) = std::pair(Rows(a)[i], Rows(out)[i]);
      kernels::multiplyRows(from, kernels::PackedMatrix(stored.data_ptr<float>(), 23, width, transposed), to.data(),
                            accumulate);
      EXPECT_LT(largestDifference(out, expected), 2e-5) << count << " × " << width;
    }
  }
}

TEST_P(Ops, BlockedProductsMatchBlasInEveryLayout) {
  for (const auto& [rows, depth, width] : {std::tuple(1, 1, 1), {7, 385, 70}, {250, 9, 33}, {481, 800, 17}}) {
    for (const bool transposed : {false, true}) {
      const Tensor a = transposed ? noise({depth, rows + 2}).slice(1, 2).t() : noise({rows, depth}),
                   b = noise({depth, width}), out = noise({rows, width});
      const Tensor expected = out.to(at::kDouble).addmm(a.to(at::kDouble), b.to(at::kDouble));
      kernels::multiplyMatrix({a.data_ptr<float>(), rows, depth, a.stride(0), a.stride(1)},
                              kernels::PackedMatrix(b.data_ptr<float>(), depth, width), out.data_ptr<float>(), true);
      EXPECT_LT(largestDifference(out, expected), 2e-4) << rows << " × " << depth;
    }
  }
}

TEST_P(Ops, SparseAndFewRowProductsGiveTheBitsOfTheDenseOne) {
  for (const auto& [rows, depth, width] :
       {std::tuple(1, 1, 1), {1, 100, 400}, {2, 400, 100}, {9, 81, 101}, {70, 900, 7}}) {
    for (const bool transposed : {false, true}) {
      const Tensor a = transposed ? noise({depth, rows}).relu().t() : noise({rows, depth}).relu(),
                   b = transposed ? noise({width, depth}).t() : noise({depth, width});
      const auto viewOf = [](const Tensor& matrix) {
        return kernels::MatrixView{matrix.data_ptr<float>(), static_cast<int>(matrix.size(0)),
                                   static_cast<int>(matrix.size(1)), matrix.stride(0), matrix.stride(1)};
      };
      const Tensor sparse = noise({rows, width}), dense = sparse.clone(), tall = sparse.repeat({6, 1});
      kernels::multiplySparse(kernels::SparseRows(viewOf(a)), viewOf(b), sparse.data_ptr<float>(), transposed);
      kernels::multiplyMatrix(viewOf(a), kernels::PackedMatrix(viewOf(b)), dense.data_ptr<float>(), transposed);
      kernels::multiplyMatrix(viewOf(a.repeat({6, 1})), kernels::PackedMatrix(viewOf(b)), tall.data_ptr<float>(),
                              transposed);
      EXPECT_TRUE(sparse.equal(dense)) << rows << " × " << depth << " × " << width;
      EXPECT_TRUE(tall.narrow(0, 0, rows).equal(dense)) << rows << " × " << depth << " × " << width;
    }
  }
}

TEST_P(Ops, TheMeanOfOthersMatchesItsDefinitionAndItsTwin) {
  const RowGroups members{{4, 0, 7, 1, 2, 6, 8}, sequencesOf({2, 5})};
  const Tensor x = noise({9, 21}), weights = noise({9, 1}).tanh().mul(3).exp(),
               means = meanOfOthers(x, weights, members);
  for (int i = 0; i < 7; ++i) {
    const Range group = members.groups[i < 2 ? 0 : 1];
    std::vector<int> others(members.rows.begin() + group.begin, members.rows.begin() + group.end);
    std::erase(others, members.rows[i]);
    const Tensor w = gatherRows(weights, others);
    EXPECT_LT(largestDifference(means[i], gatherRows(x, others).mul(w).sum(0).div(w.sum())), 1e-4) << i;
  }
  checkAgainstTwin([&](const std::vector<Tensor>& in) { return meanOfOthers(in[0], in[1], members); }, {x, weights},
                   1e-4);
}

TEST_P(Ops, Int16ProductsStayCloseEvenWithOutliers) {
  for (const auto& [rows, in, out] : {std::tuple(1, 1, 1), {7, 33, 19}, {400, 768, 40}}) {
    const Tensor x = at::linspace(0, 5000, std::int64_t{rows} * in).sin().view({rows, in}),
                 weight = at::linspace(1, 7000, std::int64_t{out} * in).cos().view({out, in});
    x.select(1, 0).fill_(60);
    weight[0].copy_(x[0]);  // The largest sum that there can be.
    const Tensor bias = at::linspace(0, 1, out), scale = x.norm(2, 1, true).mul(weight.norm(2, 1));
    const Tensor error = PretrainedLinear(weight, bias, Precision::Int16)(x).sub(bias.addmm(x, weight.t()));
    EXPECT_LT(error.abs().div(scale).max().item<double>(), 1e-4) << in;
  }
}

TEST_P(Ops, Int8ProductsStayCloseEvenWithOutliers) {
  for (const auto& [rows, in, out] : {std::tuple(1, 1, 1), {7, 33, 19}, {50, 192, 16}, {9, 384, 5}, {400, 768, 40}}) {
    const Tensor x = noise({rows, in}), weight = noise({out, in}), bias = noise({out});
    x.select(1, 0).fill_(60);
    x[rows / 2].zero_();
    const kernels::Int8Inputs inputs(x.data_ptr<float>(), rows, in);
    const kernels::Int8Weights weights(weight.data_ptr<float>(), out, in);
    const Tensor own = x.new_empty({rows, out}),
                 scale = x.norm(2, 1, true).mul(weight.norm(2, 1)).div(std::sqrt(in)).add(1e-3);
    kernels::multiplyInt8(inputs, kernels::Int8Matrix(weights), bias.data_ptr<float>(), own.data_ptr<float>());
    EXPECT_LT(own.sub(bias.addmm(x, weight.t())).div(scale).square().mean().sqrt().item<double>(), 0.02) << in;
    EXPECT_LT(VnniProduct(weights)(inputs, bias).sub(own).div(scale).abs().max().item<double>(), 1e-4) << in;
  }
}

TEST_P(Ops, Int8SumsCannotOverflow) {
  // A row times itself makes every partial sum as large as it can be. The rows of `back` rotate into single spikes.
  constexpr int kSize = 256;
  const Tensor identity = at::eye(kSize);
  const kernels::Int8Weights rotation(identity.data_ptr<float>(), kSize, kSize);
  const Tensor back = identity.clone();
  for (int i = 0; i < kSize * kSize; ++i)
    valuesOf(back)[i % kSize * kSize + i / kSize] = rotation.bytes[i] > 0 ? 1 : -1;
  for (const int together : {1, 2, 4, 8, 32, 256}) {
    const Tensor x = at::cat({back.view({-1, together, kSize}).sum(1), noise({20, kSize})});
    const auto rows = static_cast<int>(x.size(0));
    const Tensor out = x.new_empty({rows, rows});
    kernels::multiplyInt8({x.data_ptr<float>(), rows, kSize}, kernels::Int8Matrix({x.data_ptr<float>(), rows, kSize}),
                          nullptr, out.data_ptr<float>());
    EXPECT_LT(out.diag().div(x.square().sum(1)).sub(1).abs().max().item<double>(), 0.03) << together;
  }
}

TEST_P(Ops, FineTunedMapsHaveTheGradientsOfTheirTwins) {
  checkAgainstTwin([](const std::vector<Tensor>& in) { return PretrainedLinear(in[1], in[2])(in[0]); },
                   {noise({19, 35}), noise({21, 35}), noise({21})}, 2e-3);
  checkAgainstTwin([](const std::vector<Tensor>& in) { return PretrainedLinear(in[1], {})(in[0]); },
                   {noise({1, 6}), noise({3, 6})}, 2e-3);
}

TEST_P(Ops, LocalAttentionMatchesItsTwin) {
  const Sequences sequences = sequencesOf({3, 130, 49});
  const Tensor q = noise({182, 12}), k = noise({182, 12}), v = noise({182, 12});
  for (const std::optional<int> reach : {std::optional(0), {5}, {64}, {}}) {
    EXPECT_LT(
        largestDifference(selfAttention(q, k, v, sequences, 2, reach),
                          selfAttention(q.to(at::kDouble), k.to(at::kDouble), v.to(at::kDouble), sequences, 2, reach)),
        1e-5);
  }
}

TEST_P(Ops, AffineMapsAndGeluMatchTheirTwins) {
  checkAgainstTwin([](const std::vector<Tensor>& in) { return affine(in[0], in[1], in[2]); },
                   {noise({9, 5}), noise({5, 18}), noise({18})});
  checkAgainstTwin([](const std::vector<Tensor>& in) { return affine(in[0].slice(1, 1), in[1].t(), {}); },
                   {noise({9, 6}), noise({18, 5})});
  checkAgainstTwin([](const std::vector<Tensor>& in) { return tagscope::gelu(in[0]); }, {noise({7, 37}, 3)}, 1e-6);
}

TEST_P(Ops, SumsOverPairsMatchTheirTwins) {
  const Sequences sequences = sequencesOf({3, 1, 19, 2});
  const auto input = [&] { return noise({sequences.rows(), 36}, 0.5); };
  checkAgainstTwin(
      [&](const std::vector<Tensor>& in) { return relativeAttention(in[0], in[1], in[2], in[3], sequences, 2); },
      {input(), input(), input(), input()});
  checkAgainstTwin([&](const std::vector<Tensor>& in) { return gatedRelation(in[0], in[1], in[2], sequences); },
                   {input(), input(), input()});
  const Tensor q = input(), k = input(), v = input();
  EXPECT_LT(largestDifference(selfAttention(q, k, v, sequences, 2),
                              selfAttention(q.to(at::kDouble), k.to(at::kDouble), v.to(at::kDouble), sequences, 2)),
            1e-5);
}

TEST_P(Ops, ExponentialsAreAccurateAndKeepNaN) {
  std::vector<float> values;
  for (int i = -8700; i <= 8700; i += 7) values.push_back(static_cast<float>(i) / 100);
  std::vector<float> results = values;
  results.insert(results.end(), {-1e30F, NAN});
  kernels::exponentiate(results);
  for (std::size_t i = 0; i < values.size(); ++i)
    ASSERT_NEAR(results[i] / std::exp(static_cast<double>(values[i])), 1, 4e-7) << values[i];
  EXPECT_LT(results[values.size()], 1e-37);
  EXPECT_TRUE(std::isnan(results.back()));
}

TEST_P(Ops, LstmMatchesItsTwin) {
  const Sequences sequences = sequencesOf({3, 1, 7, 7, 2, 5, 1, 4});
  for (const auto& [units, directions, biases] : {std::tuple(19, 2, 1), {16, 1, 1}, {3, 2, sequences.count()}}) {
    checkAgainstTwin([&](const std::vector<Tensor>& in) { return lstm(in[0], in[1], in[2], in[3], sequences); },
                     {noise({sequences.rows(), 6}), noise({directions, 6, 4L * units}, 0.5),
                      noise({directions, units, 4L * units}, 0.3), noise({directions, biases, 4L * units})});
  }
}

TEST_P(Ops, LstmFollowsItsFormula) {
  const auto sigmoid = [](double x) { return 1 / (1 + std::exp(-x)); };
  const double firstCell = sigmoid(1) * std::tanh(1), first = sigmoid(1) * std::tanh(firstCell), sum = 1 + first;
  const double second = sigmoid(sum) * std::tanh(sigmoid(sum) * (firstCell + std::tanh(sum)));
  const Tensor ones = at::ones({2, 1, 4}), states = lstm(at::ones({2, 1}), ones, ones, ones.mul(0), sequencesOf({2}));
  EXPECT_THAT(valuesOf(states), testing::Pointwise(testing::FloatNear(1e-6), {first, second, second, first}));
}

TEST_P(Ops, CrfMatchesItsTwin) {
  const Sequences sentences = sequencesOf({4, 1, 60, 2, 9, 9, 3});
  for (const auto& [count, scale] : {std::pair(17, 1.0), {5, 30.0}}) {
    std::vector<int> tags(sentences.rows());
    for (int& tag : tags) tag = random.below(count);
    checkAgainstTwin(
        [&](const std::vector<Tensor>& in) { return crfLoss(in[0], {in[1], in[2], in[3]}, tags, sentences); },
        {noise({sentences.rows(), count}, scale), noise({count, count}, 2), noise({count}), noise({count})});
  }
}

TEST_P(Ops, CrfProbabilitiesSumToOne) {
  const Tensor scores = noise({3, 3});
  const Transitions transitions{noise({3, 3}), noise({3}), noise({3})};
  double total = 0;
  for (int path = 0; path < 27; ++path)
    total += std::exp(
        -crfLoss(scores, transitions, std::vector{path % 3, path / 3 % 3, path / 9}, sequencesOf({3})).item<double>());
  EXPECT_NEAR(total, 1, 1e-5);
}

TEST_P(Ops, PoolingMatchesItsTwin) {
  const Sequences words = sequencesOf({1, 5, 2, 3});
  const std::vector characters{0, 1, 2, 3, 4, 0, 4, 4, 2, 1, 3};
  checkAgainstTwin([&](const std::vector<Tensor>& in) { return convolveAndPool(in[0], characters, words); },
                   {noise({5, 3L * 21})});

  const Tensor table = at::empty({2, 3});
  std::ranges::copy(std::vector{1, 2, 4, 10, 20, 40}, valuesOf(table).begin());
  EXPECT_EQ(convolveAndPool(table, std::vector{0, 1}, sequencesOf({2})).item<float>(), 2 + 40);
}

TEST_P(Ops, RowMixesMatchTheirTwins) {
  const RowMix mix{{0, 2, 2, 1}, {1, 1, 0, 1}, {0.5, 2, -1, 3}};
  checkAgainstTwin([&](const std::vector<Tensor>& in) { return mixRows(in[0], mix, 3); }, {noise({3, 21})});
  checkAgainstTwin([&](const std::vector<Tensor>& in) { return gatherRows(in[0], mix.from); }, {noise({4, 21})});
}

TEST_P(Ops, DropoutMatchesItsTwinAndItsRate) {
  checkAgainstTwin([](const std::vector<Tensor>& in) { return dropout(in[0], 0.3, 42); }, {noise({7, 11})});
  const Tensor ones = at::ones({100'000}), first = dropout(ones, 0.25, random.next()),
               second = dropout(ones, 0.25, random.next());
  const auto share = [](const Tensor& mask) { return mask.to(at::kDouble).mean().item<double>(); };
  EXPECT_NEAR(share(first), 1, 0.01);
  EXPECT_NEAR(share(first.eq(0)), 0.25, 0.005);
  EXPECT_NEAR(share(first.add(second).eq(0)), 0.0625, 0.003);
  EXPECT_NEAR(share(first.slice(0, 1).add(first.slice(0, 0, -1)).eq(0)), 0.0625, 0.003);
}

std::vector<std::int64_t> instructionSets() {
  std::vector<std::int64_t> sets;
  for (const std::int64_t set : {HWY_AVX3, HWY_AVX2, HWY_SSE2, HWY_NEON}) {
    if (hwy::SupportedTargets() & set) sets.push_back(set);
  }
  return sets;
}

INSTANTIATE_TEST_SUITE_P(On, Ops, testing::ValuesIn(instructionSets()),
                         [](const auto& each) { return hwy::TargetName(each.param); });

}  // namespace
}  // namespace tagscope
