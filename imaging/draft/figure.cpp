#include "imaging/draft/figure.h"

#include <limits>
#include <opencv2/imgproc.hpp>

#include "imaging/draft/sampling.h"
#include "imaging/matte.h"

namespace restage {
namespace {

constexpr int sheetCells = 56;  // along the longer side
constexpr float nothing = std::numeric_limits<float>::infinity();

/// A corner of a triangle in a view: where it is, its depth, and where its colour comes from.
struct Corner {
  cv::Point2d at;
  double depth = 0;
  cv::Point2d source;
};

/// Writes each sample's source position wherever the triangle is the nearest so far.
void rasterise(const Corner& a, const Corner& b, const Corner& c, cv::Mat2f& sources, cv::Mat1f& depth) {
  const double area = (b.at - a.at).cross(c.at - a.at);
  if (std::abs(area) < 1e-12) return;
  const auto [left, right] = std::minmax({a.at.x, b.at.x, c.at.x});
  const auto [top, bottom] = std::minmax({a.at.y, b.at.y, c.at.y});
  if (right < 0 || bottom < 0 || left > depth.cols || top > depth.rows) return;
  const int lastRow = cvFloor(std::min(bottom, depth.rows - 1.0));
  const int lastColumn = cvFloor(std::min(right, depth.cols - 1.0));
  const cv::Point2d towardB = (c.at - a.at) / area;
  const cv::Point2d towardC = (b.at - a.at) / area;
  constexpr double overlap = 1e-6;
  for (int y = cvCeil(std::max(top, 0.0)); y <= lastRow; ++y) {
    for (int x = cvCeil(std::max(left, 0.0)); x <= lastColumn; ++x) {
      const cv::Point2d offset = cv::Point2d(x, y) - a.at;
      const double u = offset.cross(towardB);
      const double v = towardC.cross(offset);
      if (u < -overlap || v < -overlap || u + v > 1 + overlap) continue;
      const auto z = static_cast<float>(a.depth + u * (b.depth - a.depth) + v * (c.depth - a.depth));
      if (z >= depth(y, x)) continue;
      depth(y, x) = z;
      sources(y, x) = cv::Point2f(a.source + u * (b.source - a.source) + v * (c.source - a.source));
    }
  }
}

/// Keeps a point that a huge scale has pushed behind the camera in front of it.
Vec3 inFront(Vec3 point, const Placement& placement) {
  point.z() = std::max(point.z(), placement.to.z() / 50);
  return point;
}

}  // namespace

Figure::Figure(const Photo& photo, const Space& space, std::shared_ptr<const Mask> matte, const Job& job)
    : matte_(std::move(matte)), camera_(space.camera), solid_(fitSolid(space, *matte_)) {
  // The margin keeps the outline clear of the border in the pyramid's small levels too.
  const cv::Rect bounds = matte_->bounds();
  const cv::Rect padded = grown(bounds, 6 + std::max(bounds.width, bounds.height) / 24);
  cutout_ = Pyramid(cutOut(photo, *matte_, job).cut(padded), View::of(padded));
  buildSheet();
  traceOutline();
}

void Figure::buildSheet() {
  const View cells = View::of(enclosing(cutout_.area()), sheetCells);
  const cv::Mat1b coverage = coverageIn(*matte_, cells);
  // Faint hairs average to nothing in a cell, so look for them at full size.
  cv::Mat1b used(cells.size);
  forEachSample(cells.size, [&](int y, int x) {
    const int reach = 3 + cvRound(0.25 / cells.scale());
    const cv::Rect cell = grown(enclosing(cells.part({x, y, 1, 1}).area), reach) & matte_->bounds();
    used(y, x) = !cell.empty() && cv::hasNonZero((*matte_)(cell)) ? 1 : 0;
  });

  cv::Mat1i indices(cells.size + cv::Size(1, 1), -1);
  const auto vertex = [&](int y, int x) {
    if (indices(y, x) < 0) {
      indices(y, x) = static_cast<int>(vertices_.size());
      const cv::Point2d pixel = cells.toPhoto({x - 0.5, y - 0.5});
      vertices_.push_back({pixel, pointAt(pixel)});
    }
    return indices(y, x);
  };
  double fullest = 0;
  cv::minMaxLoc(coverage, nullptr, &fullest);
  for (int y = 0; y < used.rows; ++y) {
    for (int x = 0; x < used.cols; ++x) {
      if (used(y, x) == 0) continue;
      triangles_.emplace_back(vertex(y, x), vertex(y, x + 1), vertex(y + 1, x));
      triangles_.emplace_back(vertex(y, x + 1), vertex(y + 1, x + 1), vertex(y + 1, x));
      if (coverage(y, x) >= fullest / 2) samples_.push_back(pointAt(cells.toPhoto(cv::Point(x, y))));
    }
  }
}

void Figure::traceOutline() {
  std::vector<std::vector<cv::Point>> contours;
  cv::findContours(matte_->pixels > 127, contours, cv::RETR_LIST, cv::CHAIN_APPROX_SIMPLE, matte_->origin);
  for (std::vector<cv::Point>& contour : contours) {
    cv::approxPolyDP(contour, contour, 0.75, true);
    if (contour.size() < 3) continue;
    auto& polygon = outline_.emplace_back();
    for (const cv::Point& pixel : contour) polygon.push_back(pointAt(pixel));
  }
}

Vec3 Figure::pointAt(const cv::Point2d& pixel) const {
  const View relief{solid_.bounds, solid_.relief.size()};
  return camera_.ray(pixel) * sampleLinear(solid_.relief, relief.fromPhoto(pixel));
}

bool Figure::covers(const cv::Point2d& pixel) const {
  const cv::Point at(pixel);
  return matte_->bounds().contains(at) && matte_->pixels(at - matte_->origin) > 127;
}

LinearImage Figure::draw(const Placement& placement, const View& view, cv::Mat1f& depth) const {
  const Pyramid::Level& level = cutout_.levelFor(view.scale() * placement.magnification());
  std::vector<Corner> corners;
  corners.reserve(vertices_.size());
  for (const Vertex& vertex : vertices_) {
    const Vec3 point = inFront(placement.apply(vertex.point), placement);
    corners.push_back(
        {view.fromPhoto(camera_.project(point)), point.z(), level.view.fromPhoto(vertex.pixel)});
  }

  cv::Mat2f sources(view.size);
  depth = cv::Mat1f(view.size, nothing);
  for (const cv::Vec3i& triangle : triangles_) {
    rasterise(corners[triangle[0]], corners[triangle[1]], corners[triangle[2]], sources, depth);
  }
  const cv::Mat4f colours = level.pixels;
  LinearImage image(view.size);
  forEachSample(view.size, [&](int y, int x) {
    image(y, x) = depth(y, x) == nothing ? cv::Vec4f() : sampleSharp(colours, sources(y, x));
  });
  return image;
}

cv::Rect2d Figure::bounds(const Placement& placement) const {
  cv::Rect2d result;
  for (const Vertex& vertex : vertices_) {
    result |=
        cv::Rect2d(camera_.project(inFront(placement.apply(vertex.point), placement)), cv::Size2d(1, 1));
  }
  return result;
}

std::vector<std::vector<cv::Point2d>> Figure::outline(const Placement& placement) const {
  std::vector<std::vector<cv::Point2d>> result;
  for (const auto& points : outline_) {
    auto& polygon = result.emplace_back();
    for (const Vec3& point : points)
      polygon.push_back(camera_.project(inFront(placement.apply(point), placement)));
  }
  return result;
}

}  // namespace restage
