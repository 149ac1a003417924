#include "training/dataset/truth.h"

#include <opencv2/imgproc.hpp>

#include "imaging/draft/raster.h"

namespace restage::dataset {
namespace {

cv::Mat1f depthOf(const Set& set, const Prop& prop) {
  const Eigen::Affine3d cameraFromProp = set.cameraFromWorld * prop.worldFromProp();
  Shell shell;
  for (const Mesh::Vertex& vertex : prop.shape->mesh.vertices)
    shell.points.push_back(cameraFromProp * vertex.position.cast<double>());
  for (const auto& [corners, material] : prop.shape->mesh.triangles) {
    if (!prop.present || std::ranges::any_of(corners, [&](int i) { return shell.points[i].z() < 1e-3; }))
      continue;
    shell.triangles.emplace_back(corners[0], corners[1], corners[2]);
    shell.triangles.emplace_back(corners[0], corners[2], corners[1]);
  }
  return Fragments(shell.points, shell.triangles, set.camera, View::of(frameOf(set.camera.size))).depth();
}

}  // namespace

Truth::Truth(const Set& set) {
  cv::Mat1f inverse = inverseDepthOf(set.floor(), set.camera);
  if (set.wall) inverse = cv::max(inverse, inverseDepthOf(set.seen(*set.wall), set.camera));
  depth = 1 / cv::max(inverse, 1e-9);
  std::vector<cv::Mat1f> own;
  for (const Prop& prop : set.objects) depth = cv::min(depth, own.emplace_back(depthOf(set, prop)));
  for (const cv::Mat1f& one : own) {
    wholes.emplace_back(one < 1e8);
    masks.emplace_back(one <= depth);
  }
  depth.setTo(0, depth > 1e8);
}

double Truth::hidden(size_t index) const {
  return 1 - cv::countNonZero(masks[index]) / std::max(1.0, 1.0 * cv::countNonZero(wholes[index]));
}

bool Truth::framed(size_t index) const {
  const cv::Rect bounds = grown(cv::boundingRect(wholes[index]), 1);
  return (bounds & frameOf(depth.size())) == bounds &&
         cv::countNonZero(wholes[index]) > 0.004 * depth.size().area();
}

cv::Point deepestIn(const cv::Mat1b& mask) {
  cv::Mat1f distance;
  cv::distanceTransform(mask, distance, cv::DIST_L2, cv::DIST_MASK_PRECISE);
  cv::Point deepest;
  cv::minMaxLoc(distance, nullptr, nullptr, nullptr, &deepest);
  return deepest;
}

}  // namespace restage::dataset
