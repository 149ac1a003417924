#include "inference/light/scene.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/avg_pool2d.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/upsample_bilinear2d.h>

namespace restage::inference {
namespace {

/// The ratio that makes `ground` as even where it is `redone` as where it is `kept`.
at::Tensor evening(const at::Tensor& ground, const at::Tensor& kept, const at::Tensor& redone) {
  const at::Tensor level = (ground + 0.05).log();
  const at::Tensor fine = halved(at::cat({level * kept, kept})), coarse = halved(halved(fine));
  const auto spread = [&](const at::Tensor& map, int64_t radius) {
    return enlarged(at::avg_pool2d(map, 2 * radius + 1, 1, radius), fine);
  };
  const at::Tensor sums = spread(halved(fine), 1) + 0.02 * spread(coarse, 2);
  const at::Tensor known = sums.slice(0, 3) + 1e-4;
  const at::Tensor lack = (sums.slice(0, 0, 3) - halved(level) * sums.slice(0, 3)) / known;
  return enlarged(lack, ground).clamp(-0.3, 0.3) * redone;
}

}  // namespace

at::Tensor halved(const at::Tensor& map) {
  const at::Tensor rows = map.slice(1, 0, {}, 2) + map.slice(1, 1, {}, 2);
  return (rows.slice(2, 0, {}, 2) + rows.slice(2, 1, {}, 2)).mul_(0.25);
}

at::Tensor enlarged(const at::Tensor& map, const at::Tensor& like) {
  return at::upsample_bilinear2d(map.unsqueeze(0), {like.size(1), like.size(2)}, false).squeeze(0);
}

LightScene LightScene::of(const LightRequest& request, at::Device device) {
  const at::Tensor clues = at::tensor(request.clues).view({request.height, request.width, Clue::count});
  return {clues.permute({2, 0, 1}).contiguous().to(device),
          at::tensor(at::ArrayRef<float>(request.summary)).unsqueeze(0).to(device), request.rope};
}

Remedies::Remedies(const LightScene& scene) {
  const at::Tensor draft = scene.clue(Clue::draft, 3), lifted = scene.clue(Clue::lifted, 3),
                   thrown = scene.clue(Clue::thrown, 3), left = scene.clue(Clue::left),
                   others = scene.clue(Clue::othersShadow);
  const auto beside = [&](int cover) { return (1 - 6 * scene.clue(cover)).clamp_(0, 1); };
  const at::Tensor taken = lifted.mean(0, true), added = thrown.mean(0, true), open = beside(Clue::arrived);
  const at::Tensor redone = (3 * left + 20 * taken.abs()).clamp_(0, 1);
  const at::Tensor ground = draft * (-thrown).exp_();
  const at::Tensor mirrored = scene.clue(Clue::newMirror, 3) - scene.clue(Clue::oldMirror, 3) * (1 - left);
  coloured = at::stack({lifted, thrown, evening(ground, (1 - redone) * open, redone),
                        (0.02 * mirrored / (draft.square() + 0.05)).clamp_(-0.2, 0.2)});
  grey = at::cat({
      -scene.clue(Clue::newShadow) * open - added,               // the proxy's new shadow
      scene.clue(Clue::oldShadow) * beside(Clue::left) - taken,  // its old one
      -others * left,                          // a neighbour's that ran behind what has gone
      -others * (redone - left).clamp_(0, 1),  // or through its shadow
      -added * (4 * others).tanh_(),           // shadows that overlap do not add up
  });
  reach = (scene.clue(Clue::nearLeft) + scene.clue(Clue::nearArrived) + redone + 10 * added.abs() - 0.1)
              .clamp_(0, 1);
}

at::Tensor Remedies::mixed(const at::Tensor& shares) const {
  const auto parts = shares.split_with_sizes({coloured.size(0), grey.size(0)});
  return (coloured * parts[0].unsqueeze(1)).sum(0) + (grey * parts[1]).sum(0, true);
}

}  // namespace restage::inference
