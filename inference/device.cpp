#include "inference/device.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/cpu/Utils.h>
#include <ATen/ops/ones.h>

namespace restage::inference {
namespace {

/// A card that is newer than the build is listed like any other, and fails only when a kernel is launched.
bool gpuComputes() {
  try {
    const at::Tensor ones = at::ones({2, 2}, at::kCUDA);
    return ones.mm(ones).sum().item<float>() == 8;
  } catch (const std::exception&) {
    return false;
  }
}

}  // namespace

bool usesGpu() {
  static const bool works = at::hasCUDA() && gpuComputes();
  return works;
}

bool usesBf16() {
  // Emulated bf16 is slower than fp32.
  return !usesGpu() && at::cpu::is_avx512_bf16_supported();
}

std::string describeDevice() {
  if (usesGpu()) return "GPU (CUDA), fp32";
  return c10::str("CPU, ", at::get_num_threads(), " threads, ", usesBf16() ? "bf16" : "fp32",
                  at::hasCUDA() ? "; the GPU fails to compute, so it is full or too new for this build" : "");
}

}  // namespace restage::inference
