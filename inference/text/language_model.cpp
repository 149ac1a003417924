#include "inference/text/language_model.h"

#include "inference/layers/rope.h"

namespace restage::inference {

LanguageModel::LanguageModel(const Config& config, const Weights& weights)
    : embedding_(weights / "embed_tokens", config.size("vocab_size"), config.size("hidden_size")),
      norm_(weights / "norm", config.size("hidden_size"), config.number("rms_norm_eps")),
      headWidth_(config.size("head_dim", config.size("hidden_size") / config.size("num_attention_heads"))),
      theta_(config.with("rope_parameters").number("rope_theta")) {
  config.require("hidden_act", "silu");
  if (config.flag("use_sliding_window", false)) config.refuse("its use_sliding_window must be false");
  const int64_t width = config.size("hidden_size"), heads = config.size("num_attention_heads");
  const int64_t sharedWidth = config.size("num_key_value_heads", heads) * headWidth_;
  for (int64_t i = 0; i < config.size("num_hidden_layers"); ++i) {
    const Weights layer = weights / "layers" / i, own = layer / "self_attn";
    const auto linear = [&](const std::string& name, int64_t in, int64_t out) {
      return Linear(own / name, in, out, own.holds(name + ".bias") ? Bias::with : Bias::without);
    };
    const auto headNorm = [&](const std::string& name) {
      return own.holds(name) ? std::optional(RmsNorm(own / name, headWidth_, norm_.epsilon)) : std::nullopt;
    };
    layers_.push_back(
        {RmsNorm(layer / "input_layernorm", width, norm_.epsilon),
         {linear("q_proj", width, heads * headWidth_), linear("k_proj", width, sharedWidth),
          linear("v_proj", width, sharedWidth), linear("o_proj", heads * headWidth_, width), heads},
         RmsNorm(layer / "post_attention_layernorm", width, norm_.epsilon),
         gatedMlp(layer / "mlp", width, config.size("intermediate_size"), Bias::without),
         headNorm("q_norm"),
         headNorm("k_norm")});
  }
}

at::Tensor LanguageModel::rope(const at::Tensor& positions) const {
  return ropeTable(positions.unsqueeze(1), {headWidth_}, theta_).to(norm_.gain.device());
}

std::vector<at::Tensor> LanguageModel::states(at::Tensor x, const Surroundings& surroundings,
                                              at::IntArrayRef depths, const Pulse& pulse) const {
  std::vector<at::Tensor> taken;
  for (int64_t done = 0; done < depths.back();) {
    pulse(static_cast<double>(done) / static_cast<double>(depths.back()));
    x = layers_[done++](x, surroundings);
    if (done == depths[taken.size()]) taken.push_back(done == depth() ? norm_(x) : x);
  }
  return taken;
}

}  // namespace restage::inference
