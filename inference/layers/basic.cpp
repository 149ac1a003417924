#include "inference/layers/basic.h"

#include <ATen/ops/conv2d.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/replication_pad2d.h>
#include <ATen/ops/rms_norm.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/upsample_bilinear2d.h>

#include "inference/kernels/fixed.h"
#include "inference/kernels/fixed_layers.h"

namespace restage::inference {

LayerNorm::LayerNorm(const Weights& weights, int64_t width, double epsilon)
    : weight_(weights.take("weight", {width})), bias_(weights.take("bias", {width})), epsilon_(epsilon) {}

at::Tensor LayerNorm::operator()(const at::Tensor& x) const {
  return at::layer_norm(x, weight_.sizes(), weight_.to(x.scalar_type()), bias_.to(x.scalar_type()), epsilon_);
}

RmsNorm::RmsNorm(const Weights& weights, int64_t width, double added)
    : RmsNorm(weights.take("weight", {width}), added) {}

at::Tensor RmsNorm::operator()(const at::Tensor& x) const {
  return at::rms_norm(x, gain.sizes(), gain.to(x.scalar_type()), epsilon);
}

Conv::Conv(const Weights& weights, const ConvShape& shape)
    : shape_(shape),
      weight_(shape.frames == 0
                  ? weights.take("weight", {shape.out, shape.in, shape.side, shape.side})
                  : weights.take("weight", {shape.out, shape.in, shape.frames, shape.side, shape.side})
                        .select(2, -1)),
      bias_(shape.biased ? weights.take("bias", {shape.out}) : weight_.new_zeros({shape.out})),
      type_(weights.computeType()),
      fixedPoint_(weights.fixedPoint() && shape.stride == 1 && shape.in <= kernels::deepest) {}

at::Tensor Conv::operator()(const at::Tensor& map) const {
  at::Tensor batch = toBatch(map.to(type_));
  const int64_t border = shape_.repeatsBorder ? shape_.padding : 0;
  if (border > 0) batch = at::replication_pad2d(batch, {border, border, border, border});
  if (fixedPoint_ && kernels::gainsInFixed(map.size(0) * map.size(1), shape_.in, shape_.out))
    return kernels::fixedConvolution(fromBatch(batch), weight_, bias_, shape_.padding - border);
  return fromBatch(at::conv2d(forProduct(batch), forProduct(weight_.to(type_)), forProduct(bias_.to(type_)),
                              shape_.stride, shape_.padding - border)
                       .to(type_));
}

at::Tensor pictureFrom(std::span<const uint8_t> rgb, int64_t rows, int64_t columns, at::Device device) {
  if (std::ssize(rgb) != rows * columns * 3)
    throw std::invalid_argument("The picture is not the network's size");
  const at::Tensor bytes = at::from_blob(const_cast<uint8_t*>(rgb.data()), {rows, columns, 3}, at::kByte);
  return bytes.to(device).to(at::kFloat).div_(255);
}

at::Tensor imageNetNormalised(const at::Tensor& picture) {
  const at::Tensor imageNetMean = at::tensor({0.485F, 0.456F, 0.406F}).to(picture.device());
  const at::Tensor imageNetDeviation = at::tensor({0.229F, 0.224F, 0.225F}).to(picture.device());
  // Whole rows at a time: a loop over three channels does not vectorise.
  const int64_t side = picture.size(1);
  picture.flatten(1).sub_(imageNetMean.repeat({side})).div_(imageNetDeviation.repeat({side}));
  return picture;
}

at::Tensor resampled(const at::Tensor& map, int64_t rows, int64_t columns, bool alignCorners) {
  return fromBatch(at::upsample_bilinear2d(toBatch(map), {rows, columns}, alignCorners));
}

void requireFinite(const at::Tensor& values, const std::string& source) {
  if (!values.isfinite().all().item<bool>())
    throw Failure(source + " gave NaN or infinite values; its weights may be damaged");
}

std::vector<float> valuesOf(const at::Tensor& tensor) {
  const at::Tensor values = tensor.to(at::kFloat).contiguous().cpu();
  return {values.const_data_ptr<float>(), values.const_data_ptr<float>() + values.numel()};
}

at::Tensor toBatch(const at::Tensor& map) {
  return map.unsqueeze(0).permute({0, 3, 1, 2});
}

at::Tensor fromBatch(const at::Tensor& batch) {
  return batch.squeeze(0).permute({1, 2, 0});
}

at::Tensor foldTiles(const at::Tensor& map, int64_t side) {
  const int64_t rows = map.size(0) / side;
  const int64_t columns = map.size(1) / side;
  return map.reshape({rows, side, columns, side, -1})
      .transpose(1, 2)
      .reshape({rows, columns, side * side, -1});
}

at::Tensor unfoldTiles(const at::Tensor& tiles, int64_t side) {
  const int64_t rows = tiles.size(0);
  const int64_t columns = tiles.size(1);
  return tiles.reshape({rows, columns, side, side, -1})
      .transpose(1, 2)
      .reshape({rows * side, columns * side, -1});
}

}  // namespace restage::inference
