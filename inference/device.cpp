#include "inference/device.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/ops/_int_mm.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/randint.h>
#include <dlfcn.h>

#include <atomic>

#include <ATen/Version.h>
#include "inference/layers/inferring.h"

namespace restage::inference {
namespace {

std::atomic<bool> gpuForgone = false;

/// A card that is newer than the build is listed like any other, and fails only when a kernel is launched.
bool gpuComputes() {
  try {
    const at::Tensor ones = at::ones({2, 2}, at::kCUDA);
    return ones.mm(ones).sum().item<float>() == 8;
  } catch (const std::exception&) {
    return false;
  }
}

/// The library that makes the products may have been told to use fewer instructions than the CPU has.
bool libraryHasBf16() {
  const auto ask = c10::Dispatcher::singleton().findSchema({"mkldnn::_is_mkldnn_bf16_supported", ""});
  return ask && ask->typed<bool()>().call();
}

/// Without VNNI instructions, sums of two large products saturate at 16 bits.
bool int8IsExact() {
  const Inferring inferring;
  const at::Tensor values = at::randint(-127, 128, {70, 384}, at::detail::createCPUGenerator(0), at::kChar);
  const at::Tensor exact = values.to(at::kFloat);
  return at::_int_mm(values, values.slice(0, 6).t()).to(at::kFloat).equal(exact.mm(exact.slice(0, 6).t()));
}

}  // namespace

void forgoGpu() {
  gpuForgone = true;
}

bool usesGpu() {
  if (gpuForgone) return false;
  static const bool works = at::hasCUDA() && gpuComputes();
  return works;
}

bool usesBf16() {
  if (usesGpu()) return false;
  static const bool fast = __builtin_cpu_supports("avx512bf16") && libraryHasBf16();
  return fast;
}

bool usesInt8() {
  if (usesGpu()) return false;
  static const bool good = __builtin_cpu_supports("avx512vnni") && int8IsExact();
  return good;
}

bool usesFixedPoint() {
  static const bool fastest =
      at::get_cpu_capability() == "AVX2" && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  return fastest && !usesGpu() && !usesBf16();
}

int64_t spareGpuMemory() {
  // Looked up, since the build needs no CUDA headers and libtorch 2.7 has no call for it.
  const auto ask = reinterpret_cast<int (*)(size_t*, size_t*)>(dlsym(RTLD_DEFAULT, "cudaMemGetInfo"));
  size_t spare = 0, total = 0;
  return usesGpu() && ask && ask(&spare, &total) == 0 ? static_cast<int64_t>(spare) : 0;
}

std::string describeDevice() {
  if (usesGpu()) return c10::str("GPU (CUDA), ", spareGpuMemory() / 1'000'000'000, " GB free");
  const char* products = usesBf16() ? "bf16" : usesFixedPoint() ? "16-bit fixed point" : "fp32";
  return c10::str("CPU, ", at::get_num_threads(), " threads, ", products, usesInt8() ? " and int8" : "",
                  at::hasCUDA() && !gpuForgone
                      ? "; the GPU fails to compute, so it is full or too new for this build"
                      : "");
}

}  // namespace restage::inference
