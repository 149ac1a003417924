#include "inference/sam.h"

#include "inference/layers/inferring.h"
#include "inference/sam/hiera.h"
#include "inference/sam/mask_decoder.h"
#include "inference/sam/prompt_encoder.h"

namespace restage::inference {
namespace {

/// Brings the backbone's four maps to the widths that the decoder reads.
class Neck {
 public:
  Neck(const Weights& weights, const Config& config)
      : width_(config.integer("vision_config/fpn_hidden_size")),
        coarsest_(lateral(weights, config, 0)),
        coarse_(lateral(weights, config, 1)),
        medium_(lateral(weights, config, 2)
                    .then(Linear::pointwise(weights / "mask_decoder.conv_s1", width_, width_ / 4))),
        fine_(lateral(weights, config, 3)
                  .then(Linear::pointwise(weights / "mask_decoder.conv_s0", width_, width_ / 8))),
        noMemory_(weights.take("no_memory_embedding", {1, 1, width_})) {}

  Sam::Encoding operator()(const std::vector<at::Tensor>& maps) const {
    const at::Tensor context = coarsest_(maps.at(3)).repeat_interleave(2, 0).repeat_interleave(2, 1);
    return {coarse_(maps[2]).add_(context.add(noMemory_)).flatten(0, 1),
            foldTiles(medium_(maps[1]), 2).flatten(0, 2),
            foldTiles(foldTiles(fine_(maps[0]), 2), 2).view({-1, width_ / 8})};
  }

 private:
  Linear lateral(const Weights& weights, const Config& config, int64_t level) const {
    return Linear::pointwise(weights / "vision_encoder.neck.convs" / level,
                             config.integer("vision_config/backbone_channel_list/" + std::to_string(level)),
                             width_);
  }

  int64_t width_;
  Linear coarsest_;
  Linear coarse_;
  Linear medium_;
  Linear fine_;
  at::Tensor noMemory_;
};

}  // namespace

struct Sam::Network {
  Network(const Weights& weights, const Config& config)
      : device(weights.device()),
        side(config.integer("prompt_encoder_config/image_size")),
        backbone(weights / "vision_encoder.backbone", config),
        neck(weights, config),
        prompts(weights, config),
        decoder(weights / "mask_decoder", config) {
    // These serve to follow an object through a video.
    weights.finish({"memory_", "mask_downsample.", "no_memory_positional_encoding", "no_object_pointer",
                    "object_pointer_proj.", "occlusion_", "temporal_", "mask_decoder.pred_obj_score_head."});
  }

  at::Device device;
  int64_t side;
  Hiera backbone;
  Neck neck;
  PromptEncoder prompts;
  MaskDecoder decoder;
};

Sam::Sam(const std::filesystem::path& folder, Precision precision) {
  const Inferring inferring;
  const Config config(folder);
  network_ = std::make_unique<Network>(Weights(folder, precision), config);
}

Sam::~Sam() = default;

int Sam::side() const {
  return static_cast<int>(network_->side);
}

int Sam::maskSide() const {
  return static_cast<int>(network_->prompts.maskSide());
}

std::shared_ptr<const Sam::Encoding> Sam::encode(std::span<const uint8_t> rgb, const Pulse& pulse) const {
  const Inferring inferring;
  const Network& net = *network_;
  return std::make_shared<Encoding>(
      net.neck(net.backbone(imageNetNormalised(pictureFrom(rgb, net.side, net.side, net.device)), pulse)));
}

std::vector<Sam::Proposal> Sam::propose(const Encoding& encoding, std::span<const Point> points,
                                        std::span<const float> earlier) const {
  const Inferring inferring;
  const PromptEncoder& prompts = network_->prompts;
  return network_->decoder(encoding, prompts.tokens(points), prompts.maskTerm(earlier),
                           prompts.gridPositions());
}

}  // namespace restage::inference
