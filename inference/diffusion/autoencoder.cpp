#include "inference/diffusion/autoencoder.h"

#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/upsample_nearest2d.h>

namespace restage::inference {
namespace {

at::Tensor through(const std::vector<Layer>& layers, at::Tensor map, const Pulse& pulse) {
  for (size_t i = 0; i < layers.size(); ++i) {
    pulse(static_cast<double>(i) / static_cast<double>(layers.size()));
    map = layers[i](map);
  }
  return map.to(at::kFloat);
}

}  // namespace

at::Tensor Autoencoder::encode(const Picture& picture, const Pulse& pulse) const {
  const at::Tensor moments = through(encoder, mapOf(picture, mean.device()), pulse);
  return (packed(moments.chunk(2, 2).front()) - mean) / deviation;
}

at::Tensor Autoencoder::decode(const at::Tensor& latents, const Pulse& pulse) const {
  return through(decoder, unpacked(latents * deviation + mean), pulse);
}

at::Tensor packed(const at::Tensor& cells) {
  return foldTiles(cells, 2).transpose(2, 3).flatten(2);
}

at::Tensor unpacked(const at::Tensor& tokens) {
  return unfoldTiles(tokens.unflatten(2, {-1, 4}).transpose(2, 3), 2).contiguous();
}

at::Tensor mapOf(const Picture& picture, at::Device device) {
  return pictureFrom(picture.rgb, picture.height, picture.width, device).mul_(2).sub_(1);
}

Picture pictureOf(const at::Tensor& map) {
  const at::Tensor bytes =
      map.add(1).mul_(127.5).round_().clamp_(0, 255).to(at::kCPU, at::kByte).contiguous();
  const auto* first = bytes.const_data_ptr<uint8_t>();
  return {static_cast<int>(map.size(1)), static_cast<int>(map.size(0)), {first, first + bytes.numel()}};
}

Layer activatedConv(Layer norm, Conv conv) {
  return [norm = std::move(norm), conv = std::move(conv)](const at::Tensor& map) {
    return conv(activated(norm(map), Activation::silu));
  };
}

Layer residualLayer(Layer first, Layer second, std::optional<Conv> shortcut) {
  return [first = std::move(first), second = std::move(second), shortcut = std::move(shortcut)](
             const at::Tensor& map) { return second(first(map)).add_(shortcut ? (*shortcut)(map) : map); };
}

Layer attentionLayer(Layer norm, Attention attention) {
  return [norm = std::move(norm), attention = std::move(attention)](const at::Tensor& map) {
    const at::Tensor tokens = norm(map).flatten(0, 1);
    return attention(tokens, tokens, tokens).view(map.sizes()).add_(map);
  };
}

Layer halvingLayer(const Weights& conv, int64_t width) {
  return [halve = Conv(conv, {.in = width, .out = width, .stride = 2, .padding = 0})](const at::Tensor& map) {
    return halve(at::constant_pad_nd(map, {0, 0, 0, 1, 0, 1}));
  };
}

Layer doublingLayer(const Weights& conv, int64_t in, int64_t out) {
  return [smooth = Conv(conv, {in, out})](const at::Tensor& map) {
    return smooth(fromBatch(at::upsample_nearest2d(toBatch(map), {2 * map.size(0), 2 * map.size(1)})));
  };
}

}  // namespace restage::inference
