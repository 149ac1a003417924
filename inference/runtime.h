#pragma once

#include <functional>
#include <stdexcept>

/// The networks. The headers at the top of this folder are free of libtorch; those in subfolders are not.
namespace restage::inference {

/// A checkpoint that cannot be loaded. Its message is one line that names the file and the cause.
class CheckpointError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The type that matrix products are made in. Sums between blocks and results are always fp32.
enum class Precision {
  automatic,  ///< bf16 on a CPU that has instructions for it, otherwise fp32.
  fp32,
  bf16,
};

/// Called between blocks with the share of the work that is done. It cancels the work by throwing.
using Pulse = std::function<void(double fraction)>;

}  // namespace restage::inference
