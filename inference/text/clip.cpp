#include "inference/text/clip.h"

namespace restage::inference {
namespace {

/// The end token in older configs, which is not the tokenizer's. They mean the highest id in the text.
constexpr int64_t placeholderEnd = 2;

}  // namespace

std::vector<EncoderLayer> clipLayers(const Config& config, const Weights& weights) {
  std::vector<EncoderLayer> layers;
  const int64_t width = config.size("hidden_size"), hidden = config.size("intermediate_size");
  for (int64_t i = 0; i < config.size("num_hidden_layers"); ++i) {
    const Weights layer = weights / "encoder.layers" / i;
    const auto square = [&](const char* name) { return Linear(layer / "self_attn" / name, width, width); };
    const auto norm = [&](const char* name) {
      return LayerNorm(layer / name, width, config.number("layer_norm_eps"));
    };
    layers.push_back({norm("layer_norm1"),
                      {square("q_proj"), square("k_proj"), square("v_proj"), square("out_proj"),
                       config.size("num_attention_heads")},
                      norm("layer_norm2"),
                      {{layer / "mlp.fc1", width, hidden},
                       {layer / "mlp.fc2", hidden, width},
                       activationOf(config, "hidden_act")}});
  }
  return layers;
}

Clip::Clip(const Config& config, const Weights& weights)
    : own_(weights.holds("text_model") ? weights / "text_model" : weights),
      embedding_(own_ / "embeddings.token_embedding", config.size("vocab_size"), config.size("hidden_size")),
      places_(own_.take("embeddings.position_embedding.weight",
                        {config.size("max_position_embeddings"), config.size("hidden_size")})),
      norm_(own_ / "final_layer_norm", config.size("hidden_size"), config.number("layer_norm_eps")),
      end_(config.integer("eos_token_id")) {
  layers_ = clipLayers(config, own_);
  weights.finish({"text_model.embeddings.position_ids", "embeddings.position_ids", "text_projection."});
}

at::Tensor Clip::pooled(std::vector<int64_t> ids) const {
  const auto end = end_ == placeholderEnd ? std::ranges::max_element(ids) : std::ranges::find(ids, end_);
  // No token sees a later one, so the rest can go.
  ids.resize(end == ids.end() ? 1 : end - ids.begin() + 1);
  const int64_t tokens = std::ssize(ids);
  const Surroundings surroundings{.bias = causalBias(tokens, tokens, places_.device())};
  at::Tensor x = embedding_(ids) + places_.narrow(0, 0, tokens);
  for (const EncoderLayer& layer : layers_) x = layer(x, surroundings);
  return norm_(x.narrow(0, tokens - 1, 1));
}

}  // namespace restage::inference
