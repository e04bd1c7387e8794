find_package(Torch REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(dnnl CONFIG REQUIRED)
find_package(Protobuf CONFIG REQUIRED)  # It comes with LibTorch.
find_package(ZLIB REQUIRED)

set(kernels elementwise.cpp int16_product.cpp int8_product.cpp lstm_cell.cpp pairwise.cpp product.cpp sparse_product.cpp)
list(TRANSFORM kernels PREPEND compute/kernels/)
tagscope_library(nn
  PUBLIC tagscope_analysis tagscope_net tagscope_settings
  PRIVATE torch hwy::hwy DNNL::dnnl ICU::uc ICU::i18n protobuf::libprotobuf ZLIB::ZLIB Threads::Threads)
# Optimising autograd's headers takes a minute, for code that runs a dozen times a batch.
set_source_files_properties(compute/ops/fused.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O0)

# Highway includes each of these files again for every instruction set. The kernels keep vectors in arrays, which
# the sizeless SVE and RVV types do not allow, and they use nothing newer than AVX-512F.
set_source_files_properties(${kernels} PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_OPTIONS "$<$<CONFIG:Release>:-O3>"
  COMPILE_DEFINITIONS
    "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2|HWY_ALL_SVE|HWY_RVV)")
