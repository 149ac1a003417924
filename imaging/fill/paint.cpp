#include "imaging/fill/paint.h"

#include <opencv2/imgproc.hpp>

#include "core/interpolate.h"

namespace restage::fill {
namespace {

constexpr int tileSide = 96;
constexpr int lanczosReach = 5;

cv::Matx33d shifting(const cv::Point2d& by) {
  return {1, 0, by.x, 0, 1, by.y, 0, 0, 1};
}

/// `area` of the full-size picture, read from `image` through `map`.
cv::Mat sampled(const cv::Mat& image, const cv::Matx33d& map, const cv::Rect& area, int filter, int border) {
  cv::Mat result;
  cv::warpPerspective(image, result, map * shifting(area.tl()), area.size(), filter | cv::WARP_INVERSE_MAP,
                      border);
  return result;
}

/// The pixels of a picture of `size` that `map` reads for `area`, and those within `margin`; never empty.
cv::Rect footprint(const cv::Matx33d& map, const cv::Rect& area, int margin, const cv::Size& size) {
  std::vector<cv::Point2f> corners{area.tl(), area.br(), cv::Point(area.x, area.br().y),
                                   cv::Point(area.br().x, area.y)};
  cv::perspectiveTransform(corners, corners, map);
  for (cv::Point2f& corner : corners)
    corner = {std::clamp(corner.x, 0.F, size.width - 1.F), std::clamp(corner.y, 0.F, size.height - 1.F)};
  return grown(cv::boundingRect(corners), margin) & frameOf(size);
}

/// The warp of `copy` at full size. A plain shift becomes one by whole pixels, which keeps the grain exactly.
cv::Matx33d fullSizeWarp(const Copy& copy, const cv::Matx33d& canvasFromFull) {
  const cv::Matx33d warp = copy.sourceFromHole;
  const cv::Matx33d full = canvasFromFull.inv() * warp * canvasFromFull;
  if (warp != shifting({warp(0, 2), warp(1, 2)})) return full;
  return shifting({std::round(full(0, 2)), std::round(full(1, 2))});
}

Tones copied(const Painting& painting, const cv::Matx33d& warp, const cv::Rect& area) {
  const cv::Rect source = footprint(warp, area, lanczosReach, painting.size);
  return sampled(tonesOf(painting.source(source)), shifting(-source.tl()) * warp, area, cv::INTER_LANCZOS4,
                 cv::BORDER_REFLECT);
}

void paintTile(const Painting& painting, const cv::Rect& tile, LinearImage result) {
  const cv::Matx33d canvasFromFull = resizing(painting.size, painting.canvas);
  const cv::Rect onCanvas = footprint(canvasFromFull, tile, 1, painting.canvas);
  const cv::Mat1b hole = painting.hole(tile);
  Tones sum(tile.size(), cv::Vec4f());
  cv::Mat1f shares(tile.size(), 0.F);
  for (const Piece& piece : painting.pieces) {
    if ((piece.share.bounds() & onCanvas).empty()) continue;
    const cv::Matx33d pieceFromFull = shifting(-piece.share.origin) * canvasFromFull;
    const cv::Mat1f share =
        sampled(piece.share.pixels, pieceFromFull, tile, cv::INTER_LINEAR, cv::BORDER_CONSTANT);
    const cv::Rect used = cv::boundingRect((share > 0) & hole);
    if (used.empty()) continue;
    const cv::Rect area = used + tile.tl();
    Tones tones = sampled(piece.light, pieceFromFull, area, cv::INTER_LINEAR, cv::BORDER_REPLICATE);
    if (piece.copy) tones += copied(painting, fullSizeWarp(*piece.copy, canvasFromFull), area);
    sum(used) += weighted(tones, share(used));
    shares(used) += share(used);
  }
  for (int y = 0; y < tile.height; ++y)
    for (int x = 0; x < tile.width; ++x)
      if (hole(y, x) != 0 && shares(y, x) > 0) result(y, x) = linearOf(sum(y, x) / shares(y, x));
}

}  // namespace

void paint(const Painting& painting, LinearImage& result, const Job& job) {
  const Mask& hole = painting.hole;
  const cv::Rect bounds = cv::boundingRect(hole.pixels) + hole.origin;
  for (int y = bounds.y; y < bounds.br().y; y += tileSide) {
    job.check();
    cv::parallel_for_({0, (bounds.width - 1) / tileSide + 1}, [&](const cv::Range& columns) {
      for (int column = columns.start; column < columns.end; ++column) {
        const cv::Rect tile = cv::Rect(bounds.x + column * tileSide, y, tileSide, tileSide) & bounds;
        if (cv::hasNonZero(hole(tile))) paintTile(painting, tile, result(tile - hole.origin));
      }
    });
  }
}

}  // namespace restage::fill
