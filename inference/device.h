#pragma once

#include <string>

namespace restage::inference {

/// Whether the networks run on a GPU: there is one, and this build's kernels work on it.
bool usesGpu();

/// Whether Precision::automatic means bf16.
bool usesBf16();

/// Where and how the networks run, in one line, with the reason if a GPU is passed over.
std::string describeDevice();

}  // namespace restage::inference
