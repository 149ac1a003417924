#include "imaging/draft/body.h"

#include <numbers>

#include "imaging/draft/sampling.h"

namespace restage {
namespace {

/// A map of a box onto itself, and how likely an object is to look the same after it.
struct Symmetry {
  Eigen::Matrix3d map;
  double prior = 1;
};

std::vector<Symmetry> symmetriesOf(const Box& box) {
  const Eigen::Matrix3d fromCube = box.axes * box.size.cwiseMax(1e-6).asDiagonal();
  const auto inBox = [&](const Eigen::Matrix3d& map) -> Eigen::Matrix3d {
    return fromCube * map * fromCube.inverse();
  };
  const auto turn = [&](double degrees) {
    return inBox(Eigen::AngleAxisd(degrees * std::numbers::pi / 180, Vec3::UnitY()).toRotationMatrix());
  };
  // Turns come before mirrors, which would reverse lettering.
  const double square = std::min(box.size.x(), box.size.z()) / std::max({box.size.x(), box.size.z(), 1e-6});
  const double quarter = 0.35 + 0.3 * square;
  return {{turn(180), 1},
          {inBox(Vec3(-1, 1, 1).asDiagonal()), 0.85},
          {inBox(Vec3(1, 1, -1).asDiagonal()), 0.8},
          {turn(90), quarter},
          {turn(-90), 0.9 * quarter},
          {turn(45), 0.7 * quarter},
          {turn(-45), 0.7 * quarter}};
}

double facing(const Vec3& normal, const Vec3& point) {
  return -normal.dot(point.normalized());
}

}  // namespace

Body::Body(const Hull& hull) : camera_(hull.camera()) {
  close(hull);
  normals_ = shell_.normals(3);
  chooseDonors(hull);
}

void Body::close(const Hull& hull) {
  // The edge stays a little inside the matte's, so that it never hardens the object's own outline.
  const View& grid = hull.grid();
  const double edge = 0.1 + 0.6 * grid.scale();
  const auto inside = [&](const cv::Point& at) { return hull.inset(grid.toPhoto(at)) > edge; };
  cv::Mat2i indices(grid.size, cv::Vec2i::all(-1));
  const auto vertex = [&](const cv::Point& at) {
    cv::Vec2i& sides = indices(at);
    if (sides[0] >= 0) return sides;
    const cv::Point2d pixel = hull.pulledInside(grid.toPhoto(at), edge);
    sides = cv::Vec2i::all(static_cast<int>(shell_.points.size()));
    shell_.points.push_back(hull.front(pixel));
    if (inside(at)) {
      ++sides[1];
      shell_.points.push_back(hull.back(pixel));
    }
    return sides;
  };
  const auto add = [&](const cv::Point& a, const cv::Point& b, const cv::Point& c) {
    if (!inside(a) && !inside(b) && !inside(c)) return;
    const std::array corners{vertex(a), vertex(b), vertex(c)};
    shell_.triangles.emplace_back(corners[0][0], corners[2][0], corners[1][0]);
    shell_.triangles.emplace_back(corners[0][1], corners[1][1], corners[2][1]);
  };
  for (int y = 0; y + 1 < grid.size.height; ++y) {
    for (int x = 0; x + 1 < grid.size.width; ++x) {
      add({x, y}, {x + 1, y}, {x, y + 1});
      add({x + 1, y}, {x + 1, y + 1}, {x, y + 1});
    }
  }
}

void Body::chooseDonors(const Hull& hull) {
  constexpr double clearOfEdge = 0.8;  // cells
  constexpr double lastResort = 0.12;
  const Box& box = hull.solid().box;
  const std::vector<Symmetry> symmetries = symmetriesOf(box);
  const double tolerance = 0.08 * box.size.norm();
  for (size_t i = 0; i < shell_.points.size(); ++i) {
    const Vec3& point = shell_.points[i];
    const cv::Point2d pixel = camera_.project(point);
    const Vec3 ray = point.normalized();
    auto& donors = donors_.emplace_back();
    Weights& weights = weights_.emplace_back(Weights::Zero());
    donors[0] = {pixel, normals_[i]};
    donors[1] = {hull.pulledInside(pixel, 2 * clearOfEdge),
                 normals_[i] - 2 * std::max(0.0, normals_[i].dot(ray)) * ray};
    weights[1] = lastResort;
    for (size_t k = 0; k < symmetries.size(); ++k) {
      const Vec3 image = box.center + symmetries[k].map * (point - box.center);
      const Vec3 normal = (symmetries[k].map.inverse().transpose() * normals_[i]).normalized();
      const cv::Point2d there = image.z() > 0 ? camera_.project(image) : pixel;
      const double off = (hull.front(there) - image).norm() / tolerance;
      donors[k + 2] = {hull.pulledInside(there, clearOfEdge), normal};
      weights[static_cast<int>(k) + 2] = static_cast<float>(symmetries[k].prior * std::exp(-off * off)) *
                                         ramp(facing(normal, image), 0.1, 0.5) *
                                         ramp(hull.inset(there), -4, 0);
    }
  }
  // Neighbours agree on their donor before the best one is favoured, or sides would be a patchwork.
  for (int round = 0; round < 6; ++round) shell_.smooth(weights_);
  for (size_t i = 0; i < weights_.size(); ++i) {
    const Vec3& point = shell_.points[i];
    const bool seen = (hull.front(donors_[i][0].pixel) - point).norm() < 1e-6 * point.z();
    const float own = seen ? ramp(facing(normals_[i], point), 0.08, 0.22) : 0;
    weights_[i] = (weights_[i] / weights_[i].maxCoeff()).array().pow(10);
    weights_[i] *= (1 - own) / weights_[i].sum();
    weights_[i][0] = own;
  }
}

Layer Body::draw(const Pyramid::Level& cutout, const Placement& placement, const View& view,
                 const Shading& shading) const {
  constexpr float slight = 0.02F;
  std::vector<Weights> gains(weights_.size(), Weights::Ones());
  for (size_t i = 0; i < gains.size() && !shading.lighting.lights.empty(); ++i) {
    for (int k = 0; k < donorCount; ++k) {
      if (weights_[i][k] > slight / 4) gains[i][k] = shading.gain(donors_[i][k].normal, normals_[i]);
    }
  }

  const Fragments fragments = rasterise(shell_, placement, camera_, view);
  const cv::Mat1f coverage = fragments.softCoverage();
  const cv::Mat4f colours = cutout.pixels;
  Layer layer{LinearImage::zeros(view.size), fragments.depth(), cv::Mat1b::zeros(view.size)};
  forEachSample(view.size, [&](int y, int x) {
    if (fragments.triangle(y, x) < 0) return;
    const Weights weights = fragments.mix(y, x, [&](int i) { return weights_[i]; });
    cv::Vec4f sum;
    for (int k = 0; k < donorCount; ++k) {
      if (weights[k] < slight) continue;
      const cv::Point2d pixel = fragments.mix(y, x, [&](int i) { return donors_[i][k].pixel; });
      const float gain = fragments.mix(y, x, [&](int i) { return gains[i][k]; });
      sum += sampleSharp(colours, cutout.view.fromPhoto(pixel)).mul({gain, gain, gain, 1}) * weights[k];
    }
    layer.image(y, x) = sum * (coverage(y, x) / std::max(sum[3], 0.05F));
    layer.invented(y, x) = weights[0] < 0.5F ? 255 : 0;
  });
  return layer;
}

}  // namespace restage
