#include "inference/dpt.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/gelu.h>

#include "inference/layers/inferring.h"
#include "inference/layers/vit_block.h"
#include "inference/weights/config.h"

namespace restage::inference {
namespace {

constexpr int64_t headWidth = 32;  // Fixed by the architecture, so absent from the config.

at::Tensor doubled(const at::Tensor& map) {
  return resampled(map, 2 * map.size(0), 2 * map.size(1), /*alignCorners=*/true);
}

VitBlock loadBlock(const Weights& weights, const Config& config) {
  const int64_t width = config.integer("hidden_size");
  const int64_t inner = config.integer("intermediate_size");
  const double epsilon = config.number("layer_norm_eps");
  const auto square = [&](const char* name) { return Linear(weights / "attention" / name, width, width); };
  return {{weights / "layernorm_before", width, epsilon},
          {square("attention.query"), square("attention.key"), square("attention.value"),
           square("output.dense"), config.integer("num_attention_heads")},
          {weights / "layernorm_after", width, epsilon},
          {{weights / "intermediate.dense", width, inner}, {weights / "output.dense", inner, width}}};
}

class PatchEmbedding {
 public:
  PatchEmbedding(const Weights& weights, int64_t width, int64_t patch, int64_t grid)
      : patches_(weights / "patch_embeddings.projection",
                 {.in = 3, .out = width, .side = patch, .stride = patch, .padding = 0}),
        classToken_(weights.take("cls_token", {1, 1, width})[0]),
        positions_(weights.take("position_embeddings", {1, grid * grid + 1, width})[0]) {}

  at::Tensor operator()(const at::Tensor& picture) const {
    return at::cat({classToken_, patches_(picture).flatten(0, 1).to(at::kFloat)}).add_(positions_);
  }

 private:
  Conv patches_;
  at::Tensor classToken_;
  at::Tensor positions_;
};

/// Turns the tokens after one block into one level of the feature pyramid.
class Reassembly {
 public:
  Reassembly(const Weights& neck, const Config& config, int64_t level)
      : Reassembly(neck, level, config.integer("hidden_size"),
                   config.integer("neck_hidden_sizes/" + std::to_string(level)),
                   config.number("reassemble_factors/" + std::to_string(level)),
                   config.integer("fusion_hidden_size")) {}

  at::Tensor operator()(const at::Tensor& tokens, int64_t grid) const {
    const at::Tensor patches = tokens.slice(0, 1);
    const at::Tensor read = at::gelu(readout_(at::cat({patches, tokens[0].expand_as(patches)}, 1)));
    return toFusion_(resize_(projection_(read).view({grid, grid, -1})));
  }

 private:
  using Resize = std::function<at::Tensor(const at::Tensor&)>;

  Reassembly(const Weights& neck, int64_t level, int64_t width, int64_t channels, double factor,
             int64_t fusion)
      : readout_(neck / "reassemble_stage.readout_projects" / level / "0", 2 * width, width),
        projection_(
            Linear::pointwise(neck / "reassemble_stage.layers" / level / "projection", width, channels)),
        resize_(loadResize(neck / "reassemble_stage.layers" / level / "resize", channels, factor)),
        toFusion_(neck / "convs" / level, {.in = channels, .out = fusion, .biased = false}) {}

  static Resize loadResize(const Weights& weights, int64_t channels, double factor) {
    if (factor == 1) return std::identity();
    if (factor < 1)
      return Conv(weights, {.in = channels, .out = channels, .stride = std::lround(1 / factor)});
    const int64_t side = std::lround(factor);
    return [side, tiles = Linear::tiling(weights, channels, channels, side)](const at::Tensor& map) {
      return unfoldTiles(tiles(map), side);
    };
  }

  Linear readout_;
  Linear projection_;
  Resize resize_;
  Conv toFusion_;
};

Residual loadResidual(const Weights& weights, int64_t width) {
  return {{weights / "convolution1", {.in = width, .out = width}},
          {weights / "convolution2", {.in = width, .out = width}}};
}

/// Adds one level of the pyramid to what the coarser ones gave, and doubles the size.
class Fusion {
 public:
  Fusion(const Weights& weights, int64_t width, bool coarsest)
      : refine_(loadResidual(weights / "residual_layer2", width)),
        projection_(Linear::pointwise(weights / "projection", width, width)) {
    if (!coarsest) admit_ = loadResidual(weights / "residual_layer1", width);
  }

  at::Tensor operator()(const at::Tensor& coarser, const at::Tensor& level) const {
    // The projection commutes with the enlargement, and costs a quarter before it.
    return doubled(projection_(refine_(admit_ ? (*admit_)(level).add_(coarser) : level)));
  }

 private:
  std::optional<Residual> admit_;
  Residual refine_;
  Linear projection_;
};

class Head {
 public:
  Head(const Weights& weights, int64_t width)
      : first_(weights / 0, {.in = width, .out = width / 2}),
        second_(weights / 2, {.in = width / 2, .out = headWidth}),
        // A result in bf16 would have 256 steps to the octave, and floors would come out terraced.
        last_(Linear::pointwise(weights.exact() / 4, headWidth, 1)) {}

  at::Tensor operator()(const at::Tensor& map) const {
    return last_(second_(doubled(first_(map))).relu_()).relu_();
  }

 private:
  Conv first_;
  Conv second_;
  Linear last_;
};

}  // namespace

struct Dpt::Network {
  Network(const Weights& weights, const Config& config)
      : device(weights.device()),
        side(config.integer("image_size")),
        grid(side / std::max<int64_t>(1, config.integer("patch_size"))),
        taps(config.integers("backbone_out_indices")),
        embedding(weights / "dpt.embeddings", config.integer("hidden_size"), config.integer("patch_size"),
                  grid),
        head(weights / "head.head", config.integer("fusion_hidden_size")) {
    for (int64_t i = 0; i < config.integer("num_hidden_layers"); ++i) {
      blocks.push_back(loadBlock(weights / "dpt.encoder.layer" / i, config));
    }
    for (int64_t i = 0; i < std::ssize(taps); ++i) {
      reassemblies.emplace_back(weights / "neck", config, i);
      fusions.emplace_back(weights / "neck.fusion_stage.layers" / i, config.integer("fusion_hidden_size"),
                           i == 0);
    }
    weights.finish({"dpt.layernorm.", "neck.fusion_stage.layers.0.residual_layer1."});
  }

  at::Device device;
  int64_t side;
  int64_t grid;
  std::vector<int64_t> taps;
  PatchEmbedding embedding;
  std::vector<VitBlock> blocks;
  std::vector<Reassembly> reassemblies;  ///< From the finest level to the coarsest.
  std::vector<Fusion> fusions;           ///< From the coarsest to the finest.
  Head head;
};

Dpt::Dpt(const std::filesystem::path& folder, Precision precision) {
  const Config config(folder);
  config.require("hidden_act", "gelu");
  config.require("readout_type", "project");
  // Each matrix is used once, so holding them all would only cost a gigabyte.
  network_ = std::make_unique<Network>(Weights(folder, precision).streamed(), config);
}

Dpt::~Dpt() = default;

int Dpt::side() const {
  return static_cast<int>(network_->side);
}

std::vector<float> Dpt::disparity(std::span<const uint8_t> rgb, const Pulse& pulse) const {
  const Inferring inferring;
  const Network& net = *network_;
  const auto steps = static_cast<double>(net.blocks.size() + net.fusions.size() + 1);
  int done = 0;

  at::Tensor tokens = net.embedding(pictureFrom(rgb, net.side, net.side, net.device).mul_(2).sub_(1));
  std::vector<at::Tensor> pyramid;
  for (int64_t i = 0; i < std::ssize(net.blocks); ++i) {
    tokens = net.blocks[i](tokens);
    if (std::ranges::contains(net.taps, i))
      pyramid.push_back(net.reassemblies[pyramid.size()](tokens, net.grid));
    pulse(++done / steps);
  }
  at::Tensor fused;
  for (size_t i = 0; i < net.fusions.size(); ++i) {
    fused = net.fusions[i](fused, pyramid.at(pyramid.size() - 1 - i));
    pulse(++done / steps);
  }
  return valuesOf(net.head(fused));
}

}  // namespace restage::inference
