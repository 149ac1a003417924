#pragma once

#include <functional>
#include <stdexcept>

/// The networks. The headers at the top of this folder are free of libtorch; those in subfolders are not.
namespace restage::inference {

/// What keeps a network from giving a result. Its message is one line that names the cause.
class Failure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A checkpoint that cannot be loaded. Its message also names the file.
class CheckpointError : public Failure {
 public:
  using Failure::Failure;
};

/// The type that matrix products are made in. Sums between blocks and results are always fp32.
enum class Precision {
  automatic,  ///< The fastest on this machine of those that are known to do the network no harm.
  fp32,
  bf16,
  int8,  ///< For each large layer that passes a check on its first input; the others as `automatic`.
};

/// Called between blocks with the share of the work that is done. It cancels the work by throwing.
using Pulse = std::function<void(double fraction)>;

/// The pulse for the part of the work from `from` to `to`. It refers to `whole`.
inline Pulse partOf(const Pulse& whole, double from, double to) {
  return [&whole, from, to](double fraction) { whole(from + (to - from) * fraction); };
}

}  // namespace restage::inference
