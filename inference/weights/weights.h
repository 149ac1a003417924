#pragma once

#include <ATen/core/Tensor.h>

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "inference/runtime.h"
#include "inference/weights/lora.h"

namespace restage::inference {

/// The tensors of a checkpoint under one name prefix. Each is taken once, by the layer that it belongs to.
class Weights {
 public:
  /// Opens the safetensors in `folder`, one file or shards as transformers and diffusers name them, for the
  /// GPU if there is one.
  Weights(const std::filesystem::path& folder, Precision precision);
  /// Tensors that were read from the file at `path`.
  Weights(std::filesystem::path path, std::map<std::string, at::Tensor> tensors, Precision precision);
  /// Tensors that are being trained in fp32, which `maker` gives.
  using Maker = std::function<at::Tensor(const std::string& name, at::IntArrayRef shape)>;
  explicit Weights(Maker maker);

  Weights operator/(const std::string& name) const;
  Weights operator/(int64_t index) const { return *this / std::to_string(index); }

  /// The same tensors, for layers that compute in fp32 whatever the precision.
  Weights exact() const;
  /// The same, for layers that are never worth int8.
  Weights unquantised() const;
  /// The same, for a network too large to hold: its matrices stay in the file until they are used.
  Weights streamed() const;
  Weights adapted(std::shared_ptr<Lora> lora) const;

  /// Whether a tensor is left whose name is `name` or goes on from it.
  bool holds(const std::string& name) const;
  /// A tensor in its stored type, on device(). Throws CheckpointError if it is absent or has another shape.
  at::Tensor take(const std::string& name, at::IntArrayRef shape) const;
  /// The same for "weight", which stays in the file if these are streamed.
  at::Tensor takeMatrix(int64_t rows, int64_t columns) const;
  /// What the LoRA, if any, adds to that matrix.
  std::optional<LowRank> takeUpdate(int64_t rows, int64_t columns) const;

  /// Throws CheckpointError if a tensor has not been taken and its name starts with none of `unused`.
  void finish(const std::vector<std::string>& unused = {}) const;

  at::Device device() const { return device_; }
  at::ScalarType computeType() const { return computeType_; }
  /// Whether products in fp32 may be made in 16-bit fixed point.
  bool fixedPoint() const { return fixedPoint_; }
  bool quantises() const { return quantises_; }
  bool streams() const { return streams_; }

 private:
  at::Tensor takeInPlace(const std::string& name, at::IntArrayRef shape) const;

  std::filesystem::path path_;
  std::shared_ptr<std::map<std::string, at::Tensor>> left_;
  Maker maker_;
  std::shared_ptr<Lora> lora_;
  std::string prefix_;
  at::Device device_;
  at::ScalarType computeType_;
  bool fixedPoint_;
  bool quantises_;
  bool streams_ = false;
};

}  // namespace restage::inference
