#include <ATen/ops/tensor.h>

#include "inference/backbones/autoencoders.h"

namespace restage::inference {
namespace {

/// Appends the layers of the encoder or the decoder, and follows their width.
struct CausalBuilder {
  std::vector<Layer>& layers;
  int64_t width = 0;

  /// The gain has `axes` axes of length 1 after its own.
  Layer norm(const Weights& weights, size_t axes = 3) const {
    std::vector<int64_t> shape(axes + 1, 1);
    shape.front() = width;
    return RmsNorm(weights.take("gamma", shape).flatten(), 1e-24);
  }

  Conv causal(const Weights& weights, int64_t out, int64_t side = 3) const {
    return {weights, {.in = width, .out = out, .side = side, .padding = side / 2, .frames = side}};
  }

  void conv(const Weights& weights, int64_t out, int64_t side = 3) {
    layers.emplace_back(causal(weights, out, side));
    width = out;
  }

  Layer normedConv(const Weights& normWeights, const Weights& convWeights, int64_t out) {
    Layer layer = activatedConv(norm(normWeights), causal(convWeights, out));
    width = out;
    return layer;
  }

  void residual(const Weights& weights, int64_t out) {
    std::optional<Conv> shortcut;
    if (width != out) shortcut = causal(weights / "conv_shortcut", out, 1);
    const Layer first = normedConv(weights / "norm1", weights / "conv1", out);
    layers.push_back(residualLayer(first, normedConv(weights / "norm2", weights / "conv2", out), shortcut));
  }

  void attention(const Weights& weights) const {
    const Linear all = Linear::pointwise(weights / "to_qkv", width, 3 * width);
    layers.push_back(
        attentionLayer(norm(weights / "norm", 2),
                       {all.outputs(0, width), all.outputs(width, width), all.outputs(2 * width, width),
                        Linear::pointwise(weights / "proj", width, width), 1}));
  }

  void middle(const Weights& weights) {
    residual(weights / "resnets.0", width);
    attention(weights / "attentions.0");
    residual(weights / "resnets.1", width);
  }

  /// The first frame of a video skips the convolutions that change the number of frames.
  void passOverTime(const Weights& weights, int64_t out) const {
    if (!weights.holds("time_conv")) return;
    weights.take("time_conv.weight", {out, width, 3, 1, 1});
    weights.take("time_conv.bias", {out});
  }

  void end(const Weights& weights, int64_t out) {
    layers.push_back(normedConv(weights / "norm_out", weights / "conv_out", out));
  }
};

void addCausalEncoder(CausalBuilder build, const Weights& weights, const Config& config) {
  const Weights own = weights / "encoder", blocks = own / "down_blocks";
  const std::vector<int64_t> factors = config.integers("dim_mult");
  build.conv(own / "conv_in", config.size("base_dim"));
  int64_t next = 0;
  for (size_t level = 0; level < factors.size(); ++level) {
    for (int64_t i = 0; i < config.size("num_res_blocks"); ++i) {
      build.residual(blocks / next++, config.size("base_dim") * factors[level]);
      if ((blocks / next).holds("to_qkv")) build.attention(blocks / next++);
    }
    if (level + 1 == factors.size()) break;
    build.passOverTime(blocks / next, build.width);
    build.layers.push_back(halvingLayer(blocks / next++ / "resample.1", build.width));
  }
  build.middle(own / "mid_block");
  build.end(own, 2 * config.size("z_dim"));
  build.conv(weights / "quant_conv", build.width, 1);
}

void addCausalDecoder(CausalBuilder build, const Weights& weights, const Config& config) {
  const Weights own = weights / "decoder";
  const std::vector<int64_t> factors = config.integers("dim_mult");
  build.conv(weights / "post_quant_conv", build.width, 1);
  build.conv(own / "conv_in", config.size("base_dim") * factors.back());
  build.middle(own / "mid_block");
  for (int64_t level = 0; level < std::ssize(factors); ++level) {
    const Weights block = own / "up_blocks" / level;
    for (int64_t i = 0; i <= config.size("num_res_blocks"); ++i)
      build.residual(block / "resnets" / i, config.size("base_dim") * factors[factors.size() - 1 - level]);
    if (level + 1 == std::ssize(factors)) break;
    build.passOverTime(block / "upsamplers.0", 2 * build.width);
    build.layers.push_back(doublingLayer(block / "upsamplers.0.resample.1", build.width, build.width / 2));
    build.width /= 2;
  }
  build.end(own, 3);
}

}  // namespace

Autoencoder loadCausalAutoencoder(const Config& config, const Weights& weights) {
  Autoencoder vae{.halvings = std::ssize(config.integers("dim_mult")) - 1};
  if (vae.halvings < 0) config.refuse("its dim_mult is empty");
  addCausalEncoder({vae.encoder, 3}, weights, config);
  addCausalDecoder({vae.decoder, config.size("z_dim")}, weights, config);
  const auto perChannel = [&](const std::string& key) {
    const std::vector<double> values = config.numbers(key);
    if (std::ssize(values) != config.size("z_dim")) config.refuse("its " + key + " must have z_dim values");
    return at::tensor(values).to(weights.device(), at::kFloat).repeat_interleave(4);
  };
  vae.mean = perChannel("latents_mean");
  vae.deviation = perChannel("latents_std");
  weights.finish();
  return vae;
}

}  // namespace restage::inference
