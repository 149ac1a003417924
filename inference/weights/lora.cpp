#include "inference/weights/lora.h"

#include <nlohmann/json.hpp>

#include "inference/runtime.h"
#include "inference/weights/safetensors.h"

namespace restage::inference {
namespace {

enum class Part { down, up, alpha };

const std::vector<std::pair<std::string, Part>> endings = {{".lora_A.default.weight", Part::down},
                                                           {".lora_B.default.weight", Part::up},
                                                           {".lora_A.weight", Part::down},
                                                           {".lora_B.weight", Part::up},
                                                           {".lora_down.weight", Part::down},
                                                           {".lora_up.weight", Part::up},
                                                           {".lora.down.weight", Part::down},
                                                           {".lora.up.weight", Part::up},
                                                           {".alpha", Part::alpha}};

const std::vector<std::string> beginnings = {"base_model.model.", "diffusion_model.", "pipe.dit.",
                                             "transformer.",      "lora_unet_",       "lora_transformer_"};

/// kohya's scripts write underscores for dots.
std::string flattened(std::string name) {
  std::ranges::replace(name, '.', '_');
  return name;
}

/// The scale that diffusers' record of a PEFT configuration gives to `layer`.
double recordedScale(const nlohmann::json& record, const std::string& layer, double rank) {
  if (!record.is_object()) return 1;
  double alpha = record.value("transformer.lora_alpha", rank);
  const nlohmann::json exceptions = record.value("transformer.alpha_pattern", nlohmann::json::object());
  for (const auto& [ending, value] : exceptions.items()) {
    if (("." + layer).ends_with("." + ending)) alpha = value;
  }
  return alpha / (record.value("transformer.use_rslora", false) ? std::sqrt(rank) : rank);
}

}  // namespace

Lora::Lora(const std::filesystem::path& path) : path_(path) {
  Safetensors file = mapSafetensors(path);
  for (const auto& [key, tensor] : file.tensors) add(key, tensor);
  if (left_.empty()) refuse("it holds no tensors");
  const auto record = nlohmann::json::parse(file.metadata["lora_adapter_metadata"], nullptr, false);
  for (auto& [name, entry] : left_) {
    LowRank& update = entry.update;
    if (!update.down.defined() || !update.up.defined())
      refuse(entry.layer + " lacks one of its two matrices");
    const auto rank = static_cast<double>(update.down.size(0));
    try {
      update.scale = entry.alpha ? *entry.alpha / rank : recordedScale(record, entry.layer, rank);
    } catch (const nlohmann::json::exception&) {
      refuse("its lora_adapter_metadata is damaged");
    }
  }
}

void Lora::add(const std::string& key, const at::Tensor& tensor) {
  const auto ending =
      std::ranges::find_if(endings, [&](const auto& one) { return key.ends_with(one.first); });
  if (ending == endings.end()) refuse(key + " is no part of a LoRA");
  std::string layer = key.substr(0, key.size() - ending->first.size());
  for (const std::string& beginning : beginnings) {
    if (layer.starts_with(beginning)) layer.erase(0, beginning.size());
  }
  Entry& entry = left_[flattened(layer)];
  entry.layer = layer;
  if (ending->second == Part::alpha) {
    if (tensor.numel() != 1) refuse(key + " is not one number");
    entry.alpha = tensor.item<double>();
  } else {
    if (tensor.dim() != 2 || tensor.numel() == 0) refuse(key + " is not a matrix");
    (ending->second == Part::down ? entry.update.down : entry.update.up) = tensor;
  }
}

std::optional<LowRank> Lora::take(const std::string& layer, int64_t in, int64_t out) {
  if (maker_) return maker_(layer, in, out);
  const auto entry = left_.extract(flattened(layer));
  if (!entry) return std::nullopt;
  const LowRank& update = entry.mapped().update;
  if (update.down.size(1) != in || update.up.size(0) != out || update.up.size(1) != update.down.size(0)) {
    refuse(c10::str("it is for another model: its ", layer, " is ", update.up.sizes(), " by ",
                    update.down.sizes(), " where the layer is [", out, ", ", in, "]"));
  }
  return update;
}

void Lora::finish() const {
  if (left_.empty()) return;
  refuse(c10::str("it is for another model: ", left_.begin()->second.layer, " matches no layer",
                  left_.size() > 1 ? c10::str(", nor do ", left_.size() - 1, " more") : ""));
}

void Lora::refuse(const std::string& cause) const {
  throw CheckpointError("Cannot use the LoRA " + path_.string() + ": " + cause);
}

}  // namespace restage::inference
