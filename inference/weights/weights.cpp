#include "inference/weights/weights.h"

#include <ATen/Context.h>
#include <ATen/cpu/Utils.h>

#include <algorithm>

#include "inference/weights/safetensors.h"

namespace restage::inference {
namespace {

at::ScalarType typeFor(Precision precision, at::Device device) {
  // Emulated bf16 is slower than fp32.
  const bool pays = device.is_cpu() && at::cpu::is_avx512_bf16_supported();
  return precision == Precision::bf16 || (precision == Precision::automatic && pays) ? at::kBFloat16
                                                                                     : at::kFloat;
}

}  // namespace

Weights::Weights(const std::filesystem::path& folder, Precision precision)
    : path_(folder / "model.safetensors"),
      left_(std::make_shared<std::map<std::string, at::Tensor>>(mapSafetensors(path_))),
      device_(at::hasCUDA() ? at::kCUDA : at::kCPU),
      computeType_(typeFor(precision, device_)) {}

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
  return tensor.to(device_);
}

void Weights::finish(const std::vector<std::string>& unused) const {
  for (const auto& [name, tensor] : *left_) {
    if (std::ranges::none_of(unused, [&](const std::string& start) { return name.starts_with(start); })) {
      throw CheckpointError(path_.string() + " holds " + name + ", which the network has no place for");
    }
  }
}

}  // namespace restage::inference
