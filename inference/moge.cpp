#include "inference/moge.h"

#include <ATen/ops/_upsample_bilinear2d_aa.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/linspace.h>
#include <ATen/ops/stack.h>

#include "inference/layers/inferring.h"
#include "inference/moge/conv_stack.h"
#include "inference/moge/dinov2.h"
#include "inference/weights/torch_file.h"

namespace restage::inference {
namespace {

/// Where each cell lies in a picture of that shape, in half diagonals from its middle.
at::Tensor planeCoordinates(int64_t rows, int64_t columns, double aspect, at::Device device) {
  const auto axis = [&](int64_t count, double side) {
    const double reach =
        side / std::hypot(aspect, 1) * static_cast<double>(count - 1) / static_cast<double>(count);
    return at::linspace(-reach, reach, count, at::device(device));
  };
  return at::stack(
      {axis(columns, aspect).expand({rows, columns}), axis(rows, 1).unsqueeze(1).expand({rows, columns})}, 2);
}

/// The part of `pulse` from `from` to `to`.
Pulse during(const Pulse& pulse, double from, double to) {
  return [&pulse, from, to](double fraction) { pulse(std::lerp(from, to, fraction)); };
}

class MapHead {
 public:
  MapHead(const Weights& weights, const Config& config, const std::string& name, int64_t channels)
      : stack_(weights / name, config, "model_config/" + name),
        // A result in bf16 would come out terraced.
        output_(Linear::pointwise(weights.exact() / name / "output_blocks" / (ConvStack::levels - 1),
                                  config.integers("model_config/" + name + "/dim_res_blocks").back(),
                                  channels)) {}

  at::Tensor operator()(const std::vector<at::Tensor>& maps, int64_t rows, int64_t columns,
                        const Pulse& pulse) const {
    return resampled(output_(stack_(maps, pulse).back()), rows, columns);
  }

 private:
  ConvStack stack_;
  Linear output_;
};

}  // namespace

struct Moge::Network {
  Network(const Weights& weights, const Config& config)
      : device(weights.device()),
        taps(config.integers("model_config/encoder/intermediate_layers")),
        backbone(weights / "encoder.backbone", config.text("model_config/encoder/backbone")),
        neck(weights / "neck", config, "model_config/neck"),
        points(weights, config, "points_head", 3),
        mask(weights, config, "mask_head", 1) {
    config.require("model_config/remap_output", "exp");
    for (int64_t i = 0; i < std::ssize(taps); ++i) {
      projections.push_back(Linear::pointwise(weights / "encoder.output_projections" / i, backbone.width(),
                                              config.integer("model_config/encoder/dim_out")));
    }
    const std::vector<int64_t> widths = config.integers("model_config/scale_head/dims");
    for (int64_t i = 0; i + 1 < std::ssize(widths); ++i)
      scale.emplace_back(weights.exact() / "scale_head" / (2 * i), widths[i], widths[i + 1]);
    // Planes are fitted to the points, so the normals are not computed.
    weights.finish({"model.normal_head.", "model.encoder.backbone.mask_token", "model.encoder.image_"});
  }

  float scaleOf(at::Tensor classToken) const {
    for (const Linear& layer : scale)
      classToken = layer(&layer == scale.data() ? classToken : classToken.relu());
    return classToken.exp().item<float>();
  }

  at::Device device;
  std::vector<int64_t> taps;
  Dinov2 backbone;
  std::vector<Linear> projections;
  ConvStack neck;
  MapHead points;
  MapHead mask;
  std::vector<Linear> scale;
};

Moge::Moge(const std::filesystem::path& folder, Precision precision) {
  const Inferring inferring;
  const TorchFile file = readTorchFile(folder / "model.pt", precision);
  network_ = std::make_unique<Network>(file.weights / "model", file.config);
}

Moge::~Moge() = default;

Moge::Points Moge::points(std::span<const uint8_t> rgb, int width, int height, int tokens,
                          const Pulse& pulse) const {
  const Inferring inferring;
  const Network& net = *network_;
  const double aspect = static_cast<double>(width) / height;
  const int64_t rows = std::max<int64_t>(1, std::llrint(std::sqrt(tokens / aspect)));
  const int64_t columns = std::max<int64_t>(1, std::llrint(std::sqrt(tokens * aspect)));
  const at::Tensor picture =
      at::_upsample_bilinear2d_aa(toBatch(pictureFrom(rgb, height, width, net.device)),
                                  {rows * Dinov2::patch, columns * Dinov2::patch}, /*align_corners=*/false);
  const std::vector<at::Tensor> tapped =
      net.backbone(imageNetNormalised(fromBatch(picture).contiguous()), net.taps, during(pulse, 0, 0.5));

  at::Tensor features;
  for (size_t i = 0; i < net.projections.size(); ++i) {
    const at::Tensor projected = net.projections[i](tapped.at(i).slice(0, 1)).to(at::kFloat);
    features = i == 0 ? projected : features.add(projected);
  }
  std::vector<at::Tensor> maps;
  maps.reserve(ConvStack::levels);
  for (int64_t level = 0; level < ConvStack::levels; ++level)
    maps.push_back(planeCoordinates(rows << level, columns << level, aspect, net.device));
  maps[0] = at::cat({features.view({rows, columns, -1}), maps[0]}, 2);
  maps = net.neck(maps, during(pulse, 0.5, 0.66));

  const at::Tensor raw = net.points(maps, height, width, during(pulse, 0.66, 0.83));
  const at::Tensor z = raw.slice(2, 2).exp();
  return {valuesOf(at::cat({raw.slice(2, 0, 2).mul(z), z}, 2)),
          valuesOf(net.mask(maps, height, width, during(pulse, 0.83, 1)).sigmoid()),
          net.scaleOf(tapped.back()[0])};
}

}  // namespace restage::inference
