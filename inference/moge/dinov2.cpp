#include "inference/moge/dinov2.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/upsample_bicubic2d.h>

namespace restage::inference {
namespace {

constexpr int64_t trainedGrid = 37;
constexpr int64_t headWidth = 64;
constexpr double epsilon = 1e-6;

/// `layer`, followed by the gain for each channel in `scale`.
Linear scaled(const Linear& layer, const Weights& scale) {
  const at::Tensor gains = scale.take("gamma", layer.bias.sizes()).to(at::kFloat);
  return {layer.weight.mul(gains.unsqueeze(1)), layer.bias.mul(gains), layer.type};
}

VitBlock loadBlock(const Weights& weights, int64_t width) {
  const Linear joined(weights / "attn.qkv", width, 3 * width);
  const auto third = [&](int64_t i) {
    return Linear(joined.weight.chunk(3)[i], joined.bias.chunk(3)[i], joined.type);
  };
  return {{weights / "norm1", width, epsilon},
          {third(0), third(1), third(2), scaled({weights / "attn.proj", width, width}, weights / "ls1"),
           width / headWidth},
          {weights / "norm2", width, epsilon},
          {{weights / "mlp.fc1", width, 4 * width},
           scaled({weights / "mlp.fc2", 4 * width, width}, weights / "ls2")}};
}

}  // namespace

struct Dinov2::Size {
  int64_t width;
  int64_t depth;

  static Size named(const std::string& name) {
    if (name == "dinov2_vits14") return {384, 12};
    if (name == "dinov2_vitb14") return {768, 12};
    if (name == "dinov2_vitl14") return {1024, 24};
    throw CheckpointError("The backbone " + name + " is not supported");
  }
};

Dinov2::Dinov2(const Weights& weights, const std::string& name) : Dinov2(weights, Size::named(name)) {}

Dinov2::Dinov2(const Weights& weights, const Size& size)
    : width_(size.width),
      patches_(weights / "patch_embed.proj",
               {.in = 3, .out = width_, .side = patch, .stride = patch, .padding = 0}),
      classToken_(weights.take("cls_token", {1, 1, width_})[0].to(at::kFloat)),
      positions_(weights.take("pos_embed", {1, trainedGrid * trainedGrid + 1, width_})[0].to(at::kFloat)),
      norm_(weights / "norm", width_, epsilon) {
  for (int64_t i = 0; i < size.depth; ++i) blocks_.push_back(loadBlock(weights / "blocks" / i, width_));
}

at::Tensor Dinov2::positionsFor(int64_t rows, int64_t columns) const {
  if (rows == trainedGrid && columns == trainedGrid) return positions_;
  // The network was trained with this tenth of a cell added to the scale.
  const auto scale = [](int64_t cells) { return (static_cast<double>(cells) + 0.1) / trainedGrid; };
  const at::Tensor grid = toBatch(positions_.slice(0, 1).view({trainedGrid, trainedGrid, -1}));
  const at::Tensor fitted =
      at::upsample_bicubic2d(grid, {rows, columns}, /*align_corners=*/false, scale(rows), scale(columns));
  return at::cat({positions_.slice(0, 0, 1), fromBatch(fitted).flatten(0, 1)});
}

std::vector<at::Tensor> Dinov2::operator()(const at::Tensor& picture, const std::vector<int64_t>& taps,
                                           const Pulse& pulse) const {
  at::Tensor tokens = at::cat({classToken_, patches_(picture).flatten(0, 1).to(at::kFloat)})
                          .add_(positionsFor(picture.size(0) / patch, picture.size(1) / patch));
  std::vector<at::Tensor> tapped;
  for (int64_t i = 0; i < std::ssize(blocks_); ++i) {
    tokens = blocks_[i](tokens);
    if (std::ranges::contains(taps, i)) tapped.push_back(norm_(tokens));
    pulse(static_cast<double>(i + 1) / static_cast<double>(blocks_.size()));
  }
  return tapped;
}

}  // namespace restage::inference
