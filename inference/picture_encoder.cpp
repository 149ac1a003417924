#include "inference/picture_encoder.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/tensor.h>

#include "inference/layers/inferring.h"
#include "inference/moge/dinov2.h"
#include "inference/text/clip.h"
#include "inference/weights/safetensors.h"

namespace restage::inference {
namespace {

/// transformers' DINOv2 under its authors' names.
Weights authorsNamed(const std::filesystem::path& file, Precision precision) {
  static const std::vector<std::pair<std::string, std::string>> names = {
      {"embeddings.patch_embeddings.projection", "patch_embed.proj"},
      {"embeddings.cls_token", "cls_token"},
      {"embeddings.position_embeddings", "pos_embed"},
      {"encoder.layer", "blocks"},
      {"attention.attention.query", "attn.qkv"},
      {"attention.output.dense", "attn.proj"},
      {"layer_scale", "ls"},
      {"lambda1", "gamma"},
      {"layernorm", "norm"}};
  const auto replaced = [](std::string name, const std::string& old, const std::string& fresh) {
    return name.contains(old) ? name.replace(name.find(old), old.size(), fresh) : name;
  };
  const std::map<std::string, at::Tensor> given = mapSafetensors(file).tensors;
  std::map<std::string, at::Tensor> tensors;
  for (const auto& [name, tensor] : given) {
    std::string own = name;
    for (const auto& [old, fresh] : names) own = replaced(own, old, fresh);
    tensors[own] = own.contains("qkv") ? at::cat({tensor, given.at(replaced(name, "query", "key")),
                                                  given.at(replaced(name, "query", "value"))})
                                       : tensor;
  }
  return {file, tensors, precision};
}

Layer clipVision(const Config& whole, const Weights& weights) {
  const Config config = whole.with("vision_config");
  const Weights own = weights / "vision_model";
  const int64_t width = config.size("hidden_size"), patch = config.size("patch_size"),
                cells = PictureEncoder::side / patch;
  const auto norm = [&](const char* name) {
    return LayerNorm(own / name, width, config.number("layer_norm_eps"));
  };
  const at::Tensor colours =
      at::tensor({0.48145466F, 0.4578275F, 0.40821073F, 0.26862954F, 0.26130258F, 0.27577711F})
          .view({2, 3})
          .to(weights.device());
  return [colours, before = norm("pre_layrnorm"), after = norm("post_layernorm"),
          layers = clipLayers(config, own),
          patches = Conv(own / "embeddings.patch_embedding", {3, width, patch, patch, 0, false}),
          first = own.take("embeddings.class_embedding", {width}),
          places = own.take("embeddings.position_embedding.weight", {cells * cells + 1, width}),
          projection = Linear(weights / "visual_projection", width, whole.size("projection_dim"),
                              Bias::without)](const at::Tensor& picture) {
    at::Tensor x = before(
        at::cat({first.unsqueeze(0), patches((picture - colours[0]) / colours[1]).flatten(0, 1)}) + places);
    for (const EncoderLayer& layer : layers) x = layer(x, {});
    return projection(after(x.narrow(0, 0, 1)));
  };
}

}  // namespace

PictureEncoder::PictureEncoder(const std::filesystem::path& folder, Precision precision) {
  const Inferring loading;
  const Config config(folder);
  const bool clip = config.text("model_type") == "clip";
  const Weights weights =
      clip ? Weights(folder, precision) : authorsNamed(folder / "model.safetensors", precision);
  width_ = static_cast<int>(config.size(clip ? "projection_dim" : "hidden_size"));
  const Layer network = clip ? clipVision(config, weights)
                             : [dino = Dinov2(weights, "dinov2_vits14"),
                                last = config.size("num_hidden_layers") - 1](const at::Tensor& picture) {
                                 return dino(imageNetNormalised(picture), {last}, [](double) {}).front();
                               };
  run_ = [network, device = weights.device()](std::span<const uint8_t> rgb, int rows, int columns) {
    const Inferring inferring;
    return valuesOf(network(pictureFrom(rgb, rows, columns, device)));
  };
}

}  // namespace restage::inference
