#include "nn/compute/ops/quantised_product.h"

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <oneapi/dnnl/dnnl.hpp>
#include <utility>

#include "nn/compute/compute_scope.h"
#include "nn/compute/kernels/kernels.h"

namespace tagscope {
namespace {

/// oneDNN compiles code for each number of rows, so they come in few sizes. A block stays in the cache.
constexpr std::int64_t kQuantisedRows = 128, kRowStep = 16;

const dnnl::engine& processor() {
  static const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
  return engine;
}

}  // namespace

/// Bytes times weights, through oneDNN, which takes AMX or VNNI where the processor has them.
class QuantisedLinear::Products {
 public:
  /// `weight` is [out, in], in bytes.
  explicit Products(const Tensor& weight) : depth_(weight.size(1)), width_(weight.size(0)) {
    const dnnl::memory::desc any({depth_, width_}, Type::s8, Layout::any);
    weights_ = {describe(kQuantisedRows, any).weights_desc(), processor()};
    dnnl::memory given({{depth_, width_}, Type::s8, Layout::ba}, processor(), weight.data_ptr());
    dnnl::stream stream(processor());
    dnnl::reorder(given, weights_).execute(stream, given, weights_);
    stream.wait();
  }

  void multiply(std::int64_t rows, std::uint8_t* in, float* out) {
    const Compiled& compiled = compiledFor(rows);
    thread_local dnnl::stream stream(processor());
    thread_local std::vector<char> scratch;
    scratch.resize(std::max(scratch.size(), compiled.description.scratchpad_desc().get_size()));
    compiled.product.execute(
        stream, {{DNNL_ARG_SRC, {compiled.description.src_desc(), processor(), in}},
                 {DNNL_ARG_WEIGHTS, weights_},
                 {DNNL_ARG_DST, {compiled.description.dst_desc(), processor(), out}},
                 {DNNL_ARG_SCRATCHPAD, {compiled.description.scratchpad_desc(), processor(), scratch.data()}}});
    stream.wait();
  }

 private:
  using Type = dnnl::memory::data_type;
  using Layout = dnnl::memory::format_tag;

  struct Compiled {
    dnnl::matmul::primitive_desc description;
    dnnl::matmul product;
  };

  dnnl::matmul::primitive_desc describe(std::int64_t rows, const dnnl::memory::desc& weights) const {
    dnnl::primitive_attr attributes;
    attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);  // So that threads can share the product.
    return {processor(),
            {{rows, depth_}, Type::u8, Layout::ab},
            weights,
            {{rows, width_}, Type::f32, Layout::ab},
            attributes};
  }

  const Compiled& compiledFor(std::int64_t rows) {
    const std::scoped_lock lock(mutex_);
    if (!compiled_.contains(rows)) {
      const dnnl::matmul::primitive_desc description = describe(rows, weights_.get_desc());
      compiled_[rows] = {description, dnnl::matmul(description)};
    }
    return compiled_.at(rows);
  }

  std::int64_t depth_;
  std::int64_t width_;
  dnnl::memory weights_;
  std::mutex mutex_;
  std::map<std::int64_t, Compiled> compiled_;
};

int QuantisedLinear::largestInput() {
  using enum dnnl::cpu_isa;
  static const bool overflows =
      std::ranges::count(std::array{sse41, avx, avx2, avx512_core}, dnnl::get_effective_cpu_isa()) > 0;
  return overflows ? 127 : 255;
}

QuantisedLinear::QuantisedLinear(const Tensor& weight, Tensor bias)
    : steps_(weight.abs().amax(1).div(127).clamp_min(1e-30)),
      whole_(weight.div(steps_.unsqueeze(1)).round()),
      sums_(whole_.sum(1)),
      bias_(std::move(bias)) {
  if (ComputeScope::fused(weight))
    products_ = std::make_shared<Products>(std::exchange(whole_, {}).to(at::kChar).contiguous());
}

Tensor QuantisedLinear::plain(const Tensor& x) const {
  const Tensor least = x.amin(1, true).clamp_max(0);
  const Tensor step = x.amax(1, true).clamp_min(0).sub(least).div(largestInput()).clamp_min(1e-30),
               zero = least.neg().div(step).round();
  return x.div(step)
      .add(zero)
      .round()
      .clamp(0, largestInput())
      .sub(zero)
      .mm(whole_.t())
      .mul(step)
      .mul(steps_)
      .add(bias_);
}

Tensor QuantisedLinear::operator()(const Tensor& x) const {
  if (!products_) return plain(x);
  const std::int64_t count = x.size(0), depth = x.size(1), width = bias_.size(0);
  const auto rounded = [](std::int64_t rows) { return (rows + kRowStep - 1) / kRowStep * kRowStep; };
  const Tensor input = x.contiguous(), result = x.new_empty({rounded(count), width});
  const Rows in(input), out(result);
  std::vector<std::uint8_t> bytes(kQuantisedRows * depth);
  std::array<kernels::Quantisation, kQuantisedRows> scales;
  for (std::int64_t first = 0; first < count; first += kQuantisedRows) {
    const std::int64_t rows = std::min(kQuantisedRows, count - first);
    for (std::int64_t i = 0; i < rows; ++i)
      scales[i] = kernels::quantise({in[first + i], in[first + i] + depth}, largestInput(), bytes.data() + i * depth);
    products_->multiply(rounded(rows), bytes.data(), out[first]);
    for (std::int64_t i = 0; i < rows; ++i)
      kernels::dequantise({out[first + i], out[first + i] + width}, scales[i], steps_.data_ptr<float>(),
                          sums_.data_ptr<float>(), bias_.data_ptr<float>());
  }
  return result.narrow(0, 0, count);
}

}  // namespace tagscope
