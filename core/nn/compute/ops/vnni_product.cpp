#include "nn/compute/ops/vnni_product.h"

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <numeric>
#include <oneapi/dnnl/dnnl.hpp>

namespace tagscope {
namespace {

/// oneDNN compiles code for each number of rows, so they come in few sizes. A block stays in the cache.
constexpr std::int64_t kQuantisedRows = 288, kRowStep = 16;

const dnnl::engine& processor() {
  static const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
  return engine;
}

}  // namespace

class VnniProduct::Products {
 public:
  explicit Products(const kernels::Int8Weights& weights) : depth_(weights.depth), width_(std::ssize(weights.steps)) {
    const dnnl::memory::desc any({depth_, width_}, Type::s8, Layout::any);
    weights_ = {describe(kQuantisedRows, any).weights_desc(), processor()};
    dnnl::memory given({{depth_, width_}, Type::s8, Layout::ba}, processor(),
                       const_cast<std::int8_t*>(weights.bytes.data()));
    dnnl::stream stream(processor());
    dnnl::reorder(given, weights_).execute(stream, given, weights_);
    stream.wait();
  }

  void multiply(std::int64_t rows, const std::uint8_t* in, float* out) {
    const Compiled& compiled = compiledFor(rows);
    thread_local dnnl::stream stream(processor());
    thread_local std::vector<char> scratch;
    scratch.resize(std::max(scratch.size(), compiled.description.scratchpad_desc().get_size()));
    compiled.product.execute(
        stream, {{DNNL_ARG_SRC, {compiled.description.src_desc(), processor(), const_cast<std::uint8_t*>(in)}},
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

bool VnniProduct::isFast() {
  using enum dnnl::cpu_isa;
  return std::ranges::count(std::array{sse41, avx, avx2, avx512_core, avx512_core_vnni, avx512_core_bf16},
                            dnnl::get_effective_cpu_isa()) == 0;
}

VnniProduct::VnniProduct(const kernels::Int8Weights& weights)
    : steps_(weights.steps), products_(std::make_shared<Products>(weights)) {
  for (auto row = weights.bytes.begin(); offsets_.size() < steps_.size(); row += weights.depth)
    offsets_.push_back(static_cast<float>(kernels::kInt8Zero * std::accumulate(row, row + weights.depth, 0)));
}

Tensor VnniProduct::operator()(const kernels::Int8Inputs& in, const Tensor& bias) const {
  const auto rounded = [](std::int64_t rows) { return (rows + kRowStep - 1) / kRowStep * kRowStep; };
  const std::int64_t count = std::ssize(in.steps);
  const Tensor result = bias.new_empty({rounded(count), bias.size(0)});
  const Rows out(result);
  for (std::int64_t first = 0; first < count; first += kQuantisedRows) {
    const std::int64_t rows = std::min(kQuantisedRows, count - first);
    products_->multiply(rounded(rows), &in.bytes[first * in.depth], out[first]);
    for (std::int64_t row = first; row < first + rows; ++row)
      kernels::dequantise(out.span(row), in.steps[row], steps_.data(), offsets_.data(), bias.data_ptr<float>());
  }
  return result.narrow(0, 0, count);
}

}  // namespace tagscope
