#include "inference/weights/weights.h"

#include <algorithm>

#include "inference/device.h"
#include "inference/weights/safetensors.h"

namespace restage::inference {

Weights::Weights(const std::filesystem::path& folder, Precision precision)
    : Weights(folder / "model.safetensors", mapSafetensors(folder / "model.safetensors"), precision) {}

Weights::Weights(std::filesystem::path path, std::map<std::string, at::Tensor> tensors, Precision precision)
    : path_(std::move(path)),
      left_(std::make_shared<std::map<std::string, at::Tensor>>(std::move(tensors))),
      device_(usesGpu() ? at::kCUDA : at::kCPU),
      computeType_(precision == Precision::bf16 || (precision == Precision::automatic && usesBf16())
                       ? at::kBFloat16
                       : at::kFloat) {}

Weights Weights::operator/(const std::string& name) const {
  Weights inner = *this;
  inner.prefix_ += name + ".";
  return inner;
}

Weights Weights::exact() const {
  Weights same = *this;
  same.computeType_ = at::kFloat;
  return same;
}

at::Tensor Weights::take(const std::string& name, at::IntArrayRef shape) const {
  const auto entry = left_->extract(prefix_ + name);
  if (!entry) throw CheckpointError(path_.string() + " lacks " + prefix_ + name);
  const at::Tensor& tensor = entry.mapped();
  if (tensor.sizes() != shape) {
    throw CheckpointError(c10::str(path_.string(), ": ", entry.key(), " is ", tensor.sizes(),
                                   " where the config asks for ", shape));
  }
  return tensor.contiguous().to(device_);
}

void Weights::finish(const std::vector<std::string>& unused) const {
  for (const auto& [name, tensor] : *left_) {
    if (std::ranges::none_of(unused, [&](const std::string& start) { return name.starts_with(start); })) {
      throw CheckpointError(path_.string() + " holds " + name + ", which the network has no place for");
    }
  }
}

}  // namespace restage::inference
