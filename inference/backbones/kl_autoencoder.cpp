#include <ATen/ops/full.h>
#include <ATen/ops/group_norm.h>

#include "inference/backbones/autoencoders.h"

namespace restage::inference {
namespace {

/// Appends the layers of the encoder or the decoder, and follows their width.
struct Builder {
  std::vector<Layer>& layers;
  const Config& config;
  int64_t width = 0;

  Layer norm(const Weights& weights) const {
    const int64_t groups = config.size("norm_num_groups", 32);
    return [groups, gain = weights.take("weight", {width}).to(at::kFloat),
            bias = weights.take("bias", {width}).to(at::kFloat)](const at::Tensor& map) {
      const at::ScalarType type = map.is_cpu() ? at::kFloat : map.scalar_type();
      return fromBatch(at::group_norm(toBatch(map), groups, gain.to(type), bias.to(type), 1e-6));
    };
  }

  void conv(const Weights& weights, int64_t out, int64_t side = 3) {
    layers.emplace_back(Conv(weights, {.in = width, .out = out, .side = side, .padding = side / 2}));
    width = out;
  }

  Layer normedConv(const Weights& normWeights, const Weights& convWeights, int64_t out) {
    Layer layer = activatedConv(norm(normWeights), Conv(convWeights, {width, out}));
    width = out;
    return layer;
  }

  void residual(const Weights& weights, int64_t out) {
    std::optional<Conv> shortcut;
    if (width != out) shortcut.emplace(weights / "conv_shortcut", ConvShape{width, out, 1, 1, 0});
    const Layer first = normedConv(weights / "norm1", weights / "conv1", out);
    layers.push_back(residualLayer(first, normedConv(weights / "norm2", weights / "conv2", out), shortcut));
  }

  void middle(const Weights& weights) {
    residual(weights / "resnets.0", width);
    if (config.flag("mid_block_add_attention", true)) {
      const Weights own = weights.unquantised() / "attentions.0";
      const auto square = [&](const char* name) { return Linear(own / name, width, width); };
      layers.push_back(attentionLayer(
          norm(own / "group_norm"), {square("to_q"), square("to_k"), square("to_v"), square("to_out.0"), 1}));
    }
    residual(weights / "resnets.1", width);
  }

  void end(const Weights& weights, int64_t out) {
    layers.push_back(normedConv(weights / "conv_norm_out", weights / "conv_out", out));
  }
};

void addEncoder(Builder build, const Weights& weights, const std::vector<int64_t>& widths, int64_t channels) {
  const Weights own = weights / "encoder";
  build.conv(own / "conv_in", widths.front());
  for (int64_t level = 0; level < std::ssize(widths); ++level) {
    const Weights block = own / "down_blocks" / level;
    for (int64_t i = 0; i < build.config.size("layers_per_block"); ++i)
      build.residual(block / "resnets" / i, widths[level]);
    if (level + 1 < std::ssize(widths))
      build.layers.push_back(halvingLayer(block / "downsamplers.0.conv", build.width));
  }
  build.middle(own / "mid_block");
  build.end(own, 2 * channels);
  if (build.config.flag("use_quant_conv", true)) build.conv(weights / "quant_conv", build.width, 1);
}

void addDecoder(Builder build, const Weights& weights, const std::vector<int64_t>& widths) {
  const Weights own = weights / "decoder";
  if (build.config.flag("use_post_quant_conv", true)) build.conv(weights / "post_quant_conv", build.width, 1);
  build.conv(own / "conv_in", widths.back());
  build.middle(own / "mid_block");
  for (int64_t level = 0; level < std::ssize(widths); ++level) {
    const Weights block = own / "up_blocks" / level;
    for (int64_t i = 0; i <= build.config.size("layers_per_block"); ++i)
      build.residual(block / "resnets" / i, widths[widths.size() - 1 - level]);
    if (level + 1 < std::ssize(widths))
      build.layers.push_back(doublingLayer(block / "upsamplers.0.conv", build.width, build.width));
  }
  build.end(own, 3);
}

}  // namespace

Autoencoder loadKlAutoencoder(const Config& config, const Weights& weights) {
  config.require("act_fn", "silu");
  const std::vector<int64_t> widths = config.integers("block_out_channels");
  const std::vector<int64_t> decoderWidths =
      config.has("decoder_block_out_channels") ? config.integers("decoder_block_out_channels") : widths;
  if (widths.empty() || widths.size() != decoderWidths.size())
    config.refuse("its block_out_channels are unusable");
  const int64_t channels = config.size("latent_channels");
  Autoencoder vae{.halvings = std::ssize(widths) - 1};
  addEncoder({vae.encoder, config, 3}, weights, widths, channels);
  addDecoder({vae.decoder, config, channels}, weights, decoderWidths);
  if (config.has("batch_norm_eps")) {
    vae.mean = weights.take("bn.running_mean", {4 * channels}).to(at::kFloat);
    vae.deviation = weights.take("bn.running_var", {4 * channels})
                        .to(at::kFloat)
                        .add(config.number("batch_norm_eps"))
                        .sqrt();
  } else {
    vae.mean = at::full({4 * channels}, config.number("shift_factor", 0), at::kFloat).to(weights.device());
    vae.deviation = vae.mean.new_full({4 * channels}, 1 / config.number("scaling_factor"));
  }
  weights.finish({"bn.num_batches_tracked"});
  return vae;
}

}  // namespace restage::inference
