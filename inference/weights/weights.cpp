#include "inference/weights/weights.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "inference/device.h"
#include "inference/weights/config.h"
#include "inference/weights/safetensors.h"

namespace restage::inference {
namespace {

namespace fs = std::filesystem;

fs::path fileIn(const fs::path& folder) {
  for (const char* name : {"model.safetensors.index.json", "diffusion_pytorch_model.safetensors.index.json",
                           "model.safetensors", "diffusion_pytorch_model.safetensors"}) {
    if (std::error_code unreadable; fs::exists(folder / name, unreadable)) return folder / name;
  }
  throw CheckpointError(folder.string() +
                        " holds no model.safetensors or diffusion_pytorch_model.safetensors");
}

std::map<std::string, at::Tensor> tensorsOf(const fs::path& file) {
  if (file.extension() != ".json") return mapSafetensors(file).tensors;
  const Config index(file.parent_path(), file.filename());
  if (!index.has("weight_map")) index.refuse("it has no weight_map");
  std::set<std::string> shards;
  for (const nlohmann::json& shard : index.json()["weight_map"]) {
    if (!shard.is_string() || fs::path(shard.get<std::string>()).has_parent_path())
      index.refuse("its shards must be files beside it");
    shards.insert(shard.get<std::string>());
  }
  std::map<std::string, at::Tensor> tensors;
  for (const std::string& shard : shards) tensors.merge(mapSafetensors(file.parent_path() / shard).tensors);
  return tensors;
}

}  // namespace

Weights::Weights(const fs::path& folder, Precision precision)
    : Weights(fileIn(folder), tensorsOf(fileIn(folder)), precision) {}

Weights::Weights(fs::path path, std::map<std::string, at::Tensor> tensors, Precision precision)
    : path_(std::move(path)),
      left_(std::make_shared<std::map<std::string, at::Tensor>>(std::move(tensors))),
      device_(usesGpu() ? at::kCUDA : at::kCPU),
      computeType_(precision == Precision::bf16 || (precision != Precision::fp32 && usesBf16())
                       ? at::kBFloat16
                       : at::kFloat),
      fixedPoint_(computeType_ == at::kFloat && precision != Precision::fp32 && usesFixedPoint()),
      quantises_(precision == Precision::int8) {
  if (quantises_ && usesGpu())
    throw Failure("int8 is for the CPU; on a GPU, the precisions are bf16 and fp32");
}

Weights::Weights(Maker maker) : Weights({}, {}, Precision::fp32) {
  maker_ = std::move(maker);
}

Weights Weights::operator/(const std::string& name) const {
  Weights inner = *this;
  inner.prefix_ += name + ".";
  return inner;
}

Weights Weights::exact() const {
  Weights same = unquantised();
  same.computeType_ = at::kFloat;
  same.fixedPoint_ = false;
  return same;
}

Weights Weights::unquantised() const {
  Weights same = *this;
  same.quantises_ = false;
  return same;
}

Weights Weights::streamed() const {
  Weights same = *this;
  same.streams_ = true;
  return same;
}

Weights Weights::adapted(std::shared_ptr<Lora> lora) const {
  Weights same = *this;
  same.lora_ = std::move(lora);
  return same;
}

bool Weights::holds(const std::string& name) const {
  const auto next = left_->lower_bound(prefix_ + name + ".");
  return left_->contains(prefix_ + name) ||
         (next != left_->end() && next->first.starts_with(prefix_ + name + "."));
}

at::Tensor Weights::takeInPlace(const std::string& name, at::IntArrayRef shape) const {
  if (maker_) return maker_(prefix_ + name, shape);
  const auto entry = left_->extract(prefix_ + name);
  if (!entry) throw CheckpointError(path_.string() + " lacks " + prefix_ + name);
  const at::Tensor& tensor = entry.mapped();
  if (tensor.sizes() != shape) {
    throw CheckpointError(c10::str(path_.string(), ": ", entry.key(), " is ", tensor.sizes(),
                                   " where the config asks for ", shape));
  }
  if (!tensor.is_floating_point())
    throw CheckpointError(path_.string() + ": " + entry.key() + " is quantised, which is not supported");
  return tensor.contiguous();
}

at::Tensor Weights::take(const std::string& name, at::IntArrayRef shape) const {
  return takeInPlace(name, shape).to(device_);
}

at::Tensor Weights::takeMatrix(int64_t rows, int64_t columns) const {
  return streams_ ? takeInPlace("weight", {rows, columns}) : take("weight", {rows, columns});
}

std::optional<LowRank> Weights::takeUpdate(int64_t rows, int64_t columns) const {
  return lora_ ? lora_->take(prefix_.substr(0, prefix_.size() - 1), columns, rows) : std::nullopt;
}

void Weights::finish(const std::vector<std::string>& unused) const {
  for (const auto& [name, tensor] : *left_) {
    if (std::ranges::none_of(unused, [&](const std::string& start) { return name.starts_with(start); })) {
      throw CheckpointError(path_.string() + " holds " + name + ", which the network has no place for");
    }
  }
  if (lora_) lora_->finish();
}

}  // namespace restage::inference
