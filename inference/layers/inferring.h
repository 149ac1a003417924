#pragma once

#include <c10/core/InferenceMode.h>

namespace restage::inference {

/// Held by the calling thread while it computes. It takes away OpenMP's freedom to use fewer threads on a
/// busy machine. OpenCV grants that freedom as it loads, and oneDNN, which divides its work beforehand, then
/// leaves the missing threads' shares of a result unwritten.
class AllThreads {
 public:
  AllThreads();
  ~AllThreads();

 private:
  int wasDynamic_ = 0;
  int spinTime_ = 0;
};

/// The same for running a network, without gradients.
class Inferring {
  AllThreads threads_;
  c10::InferenceMode mode_;
};

}  // namespace restage::inference
