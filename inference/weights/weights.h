#pragma once

#include <ATen/core/Tensor.h>

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "inference/runtime.h"

namespace restage::inference {

/// The tensors of a checkpoint under one name prefix. Each is taken once, by the layer that it belongs to.
class Weights {
 public:
  /// Opens model.safetensors in `folder`, for the GPU if there is one.
  Weights(const std::filesystem::path& folder, Precision precision);
  /// Tensors that were read from the file at `path`.
  Weights(std::filesystem::path path, std::map<std::string, at::Tensor> tensors, Precision precision);

  Weights operator/(const std::string& name) const;
  Weights operator/(int64_t index) const { return *this / std::to_string(index); }

  /// The same tensors, for layers that compute in fp32 whatever the precision.
  Weights exact() const;

  /// A tensor in its stored type, on device(). Throws CheckpointError if it is absent or has another shape.
  at::Tensor take(const std::string& name, at::IntArrayRef shape) const;

  /// Throws CheckpointError if a tensor has not been taken and its name starts with none of `unused`.
  void finish(const std::vector<std::string>& unused = {}) const;

  at::Device device() const { return device_; }
  at::ScalarType computeType() const { return computeType_; }

 private:
  std::filesystem::path path_;
  std::shared_ptr<std::map<std::string, at::Tensor>> left_;
  std::string prefix_;
  at::Device device_;
  at::ScalarType computeType_;
};

}  // namespace restage::inference
