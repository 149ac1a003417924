#pragma once

#include "inference/weights/config.h"
#include "inference/weights/weights.h"

namespace restage::inference {

/// A checkpoint that torch.save wrote: a zip of one pickle and the tensors' bytes.
struct TorchFile {
  Config config;  ///< All but the tensors.
  Weights weights;
};

/// Throws CheckpointError for a damaged file, and for one that holds anything but plain values and tensors.
TorchFile readTorchFile(const std::filesystem::path& path, Precision precision);

}  // namespace restage::inference
