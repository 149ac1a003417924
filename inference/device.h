#pragma once

#include <cstdint>
#include <string>

namespace restage::inference {

/// Keeps all networks that are loaded from now on off the GPU.
void forgoGpu();

/// Whether the networks run on a GPU: there is one, and this build's kernels work on it.
bool usesGpu();

/// Whether the CPU computes, and has instructions for bf16.
bool usesBf16();

/// Whether the CPU computes, and has instructions for int8 whose products come out right.
bool usesInt8();

/// Whether the CPU computes, and its fastest products are those in 16-bit fixed point: it has AVX2 and no
/// wider vectors.
bool usesFixedPoint();

/// In bytes; zero without a GPU.
int64_t spareGpuMemory();

/// Where and how the networks run, in one line, with the reason if a GPU is passed over.
std::string describeDevice();

}  // namespace restage::inference
