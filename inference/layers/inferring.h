#pragma once

#include <c10/core/InferenceMode.h>

namespace restage::inference {

/// Held by the calling thread while it runs a network. It turns off gradients, and OpenMP's freedom to use
/// fewer threads on a busy machine. OpenCV grants that freedom as it loads, and oneDNN, which divides its
/// work beforehand, then leaves the missing threads' shares of a result unwritten.
class Inferring {
 public:
  Inferring();
  ~Inferring();

 private:
  c10::InferenceMode mode_;
  int wasDynamic_ = 0;
  int spinTime_ = 0;
};

}  // namespace restage::inference
