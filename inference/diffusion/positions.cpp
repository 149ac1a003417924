#include "inference/diffusion/positions.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros.h>

#include "inference/layers/rope.h"

namespace restage::inference {
namespace {

/// The target and the photo.
constexpr int streamsWithDepth = 2;

/// [streams, tokens, axes], counted from the top left.
at::Tensor placesOf(int64_t streams, Grid grid, int64_t axes, std::span<const Displacement> warp) {
  at::Tensor places = at::zeros({streams, grid.rows, grid.columns, axes}, at::kDouble);
  places.select(3, 0).copy_(at::arange(streams).view({-1, 1, 1}));
  places.select(3, 1).copy_(at::arange(grid.rows).view({-1, 1}));
  places.select(3, 2).copy_(at::arange(grid.columns));
  places = places.flatten(1, 2);
  auto place = places.accessor<double, 3>();
  for (const Displacement& moved : warp) {
    TORCH_CHECK(moved.stream >= 0 && moved.stream < streams && moved.token >= 0 &&
                moved.token < grid.tokens());
    place[moved.stream][moved.token][1] = moved.row;
    place[moved.stream][moved.token][2] = moved.column;
  }
  return places;
}

}  // namespace

at::Tensor Positions::table(int64_t textTokens, int64_t streams, Grid grid, const RopeEdit& edit,
                            bool warped) const {
  const at::Tensor places =
      placesOf(streams, grid, std::ssize(widths), warped ? edit.warp : std::span<const Displacement>());
  const at::Tensor nearest =
      (places.select(2, 1).round() * grid.columns + places.select(2, 2).round()).to(at::kLong);
  places.select(2, 0).mul_(streamStep);
  if (centred) {
    places.select(2, 1).sub_(grid.rows - grid.rows / 2);
    places.select(2, 2).sub_(grid.columns - grid.columns / 2);
  }
  const int64_t start = centred ? std::max(grid.rows, grid.columns) / 2 : 0;
  const at::Tensor text = at::arange(start, start + textTokens, at::kDouble).outer(at::tensor(textStep));
  at::Tensor turns = ropeTable(at::cat({text, places.flatten(0, 1)}), widths, theta);
  if (!edit.depth.empty()) {
    const at::Tensor firstPairs = turns.narrow(0, textTokens, streamsWithDepth * grid.tokens()).select(1, 0);
    firstPairs.select(1, 0).copy_(
        at::tensor(edit.depth).take(nearest.narrow(0, 0, streamsWithDepth).flatten()));
    firstPairs.select(1, 1).zero_();
  }
  return turns;
}

}  // namespace restage::inference
