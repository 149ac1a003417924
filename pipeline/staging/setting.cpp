#include "pipeline/staging/setting.h"

#include <opencv2/imgproc.hpp>

namespace restage {
namespace {

/// The part of the support that is under the middle of `figure`, and so surely runs on behind it.
cv::Mat1b footprintOf(const Figure& figure, const Space& space) {
  const Box& box = figure.solid().box;
  std::vector<cv::Point> corners;
  for (const auto& [right, nearer] : {std::pair{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}}) {
    const Vec3 corner = box.foot() + box.axes * box.size.cwiseProduct(Vec3(right, 0, nearer));
    if (corner.z() > box.foot().z() / 4) corners.emplace_back(space.depthCamera().project(corner));
  }
  cv::Mat1b footprint(space.depth.size(), 0);
  if (corners.size() == 4) cv::fillConvexPoly(footprint, corners, 255);
  return footprint;
}

}  // namespace

cv::Mat1b hiddenBy(const Figure& figure, const Space& space) {
  return coverageIn(*figure.matte(), {frameOf(space.camera.size), space.depth.size()}) > 8;
}

Setting roughSetting(const Figure& figure, const Space& space) {
  return {surfacesBehind(space, hiddenBy(figure, space), figure.solid().support)};
}

Setting fullSetting(const Figure& figure, const Space& space, Neighbourhood& neighbourhood, const Job& job) {
  const cv::Rect bounds = figure.matte()->bounds();
  std::vector<FigurePtr> others =
      neighbourhood.find(grown(bounds, cvRound(1.5 * std::sqrt(bounds.area()))), *figure.matte(), job);
  const cv::Mat1b hidden = hiddenBy(figure, space);
  Sighted sighted{cv::Mat1b(hidden.size(), 0), neighbourhood.underlay(figure)};

  const std::optional<Plane>& support = figure.solid().support;
  if (!sighted.support.empty() && space.floor && support->distance < space.floor->distance) {
    // It stands on furniture, whose top is then no neighbour but its ground.
    const double reach = std::sqrt(cv::countNonZero(hidden));
    const cv::Mat1b footprint = footprintOf(figure, space);
    const cv::Mat1b level =
        cv::abs(inverseDepthOf(*support, space.depthCamera()).mul(space.depth) - 1) < 0.04;
    const cv::Mat1b round = spread(footprint, reach / 4) & ~hidden & level;
    std::erase_if(others, [&](const FigurePtr& other) {
      const cv::Mat1b covered = hiddenBy(*other, space);
      return cv::countNonZero(covered) > 2 * reach * reach &&
             4 * cv::countNonZero(covered & round) > cv::countNonZero(round);
    });
    sighted.support |= (footprint & hidden) | (spread(footprint, reach) & level & ~hidden);
  }
  for (const FigurePtr& other : others) sighted.things |= hiddenBy(*other, space);
  return {surfacesBehind(space, hidden, support, sighted), std::move(others)};
}

}  // namespace restage
