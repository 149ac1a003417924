#include "imaging/draft/figure.h"

#include <opencv2/imgproc.hpp>

#include "imaging/draft/photo_look.h"
#include "imaging/draft/sampling.h"
#include "imaging/matte.h"

namespace restage {
namespace {

using Polygons = std::vector<std::vector<cv::Point>>;

Polygons traced(const cv::Mat1b& inside, const cv::Point& origin) {
  Polygons polygons;
  cv::findContours(inside, polygons, cv::RETR_LIST, cv::CHAIN_APPROX_SIMPLE, origin);
  for (std::vector<cv::Point>& polygon : polygons) cv::approxPolyDP(polygon, polygon, 0.75, true);
  std::erase_if(polygons, [](const auto& polygon) { return polygon.size() < 3; });
  return polygons;
}

std::vector<Vec3> samplesOf(const Hull& hull, const Mask& matte) {
  const View cells = View::of(matte.bounds(), 52);
  const cv::Mat1b coverage = coverageIn(matte, cells);
  double fullest = 0;
  cv::minMaxLoc(coverage, nullptr, &fullest);
  std::vector<cv::Point> covered;
  cv::findNonZero(coverage >= fullest / 2, covered);
  std::vector<Vec3> samples(covered.size());
  std::ranges::transform(covered, samples.begin(),
                         [&](const cv::Point& at) { return hull.front(cells.toPhoto(at)); });
  return samples;
}

}  // namespace

Figure::Figure(const Photo& photo, const Space& space, const std::shared_ptr<const Mask>& matte,
               const Job& job, const std::optional<Box>& box)
    : Figure(space.camera, matte, fitSolid(space, *matte, box), cutOut(photo, *matte, job).pixels) {}

Figure::Figure(const Camera& camera, std::shared_ptr<const Mask> matte, Solid solid,
               const LinearImage& cutout, std::shared_ptr<const Look> look)
    : matte_(std::move(matte)),
      hull_(std::make_shared<Hull>(camera, *matte_, std::move(solid))),
      look_(std::move(look)),
      samples_(samplesOf(*hull_, *matte_)) {
  // The margin keeps the outline clear of the border in the pyramid's small levels too.
  const View whole{matte_->bounds(), cutout.size()};
  const cv::Rect padded = grown(frameOf(whole.size), 6 + std::max(cutout.cols, cutout.rows) / 24);
  cutout_ = Pyramid(Patch{{}, cutout}.cut(padded), whole.part(padded));
  if (!look_) look_ = std::make_shared<PhotoLook>(hull_, *matte_, cutout_);
  for (const std::vector<cv::Point>& polygon : traced(matte_->pixels > 127, matte_->origin)) {
    auto& points = outline_.emplace_back();
    for (const cv::Point& pixel : polygon) points.push_back(pointAt(pixel));
  }
}

bool Figure::covers(const cv::Point2d& pixel) const {
  const cv::Point at(pixel);
  return matte_->bounds().contains(at) && matte_->pixels(at - matte_->origin) > 127;
}

Layer Figure::draw(const Placement& placement, const View& view, const Shading& shading) const {
  // Edges are smoothed across samples, so tiles meet only if each is drawn with a margin.
  constexpr int margin = 2;
  const View wider = view.part(grown(frameOf(view.size), margin));
  Layer layer = look_->draw(placement, wider, shading);
  if (!invented.empty()) {
    if (layer.invented.empty()) layer.invented = cv::Mat1b::zeros(wider.size);
    const Eigen::Matrix3d back = placement.shape.inverse() / placement.scale;
    forEachSample(wider.size, [&](int y, int x) {
      if (!std::isfinite(layer.depth(y, x))) return;
      const Vec3 point = camera().ray(wider.toPhoto(cv::Point(x, y))) * layer.depth(y, x);
      const cv::Point pixel = camera().project(placement.from + back * (point - placement.to));
      if (invented.bounds().contains(pixel) && invented.pixels(pixel - invented.origin) > 127)
        layer.invented(y, x) = 255;
    });
  }
  const cv::Rect wanted({margin, margin}, view.size);
  return {layer.image(wanted), layer.depth(wanted),
          layer.invented.empty() ? cv::Mat1b() : layer.invented(wanted)};
}

[[gnu::flatten]] cv::Rect2d Figure::bounds(const Placement& placement) const {
  Eigen::AlignedBox2d slopes;
  for (const Vec3& point : look_->extent()) {
    const Vec3 placed = placedInFront(point, placement);
    slopes.extend(Eigen::Vector2d(placed.head<2>() / placed.z()));
  }
  if (slopes.isEmpty()) return {};
  return {camera().project(slopes.min().homogeneous()),
          camera().project(slopes.max().homogeneous()) + cv::Point2d(1, 1)};
}

std::vector<std::vector<cv::Point2d>> Figure::outline(const Placement& placement) const {
  std::vector<std::vector<cv::Point2d>> result;
  if (placement.shape.isDiagonal(0.05)) {
    for (const auto& points : outline_) {
      auto& polygon = result.emplace_back();
      for (const Vec3& point : points) polygon.push_back(camera().project(placedInFront(point, placement)));
    }
    return result;
  }
  // Once it has turned, other points make its outline.
  const cv::Rect2d around = grown(frameOf(camera().size), camera().size.width);
  const cv::Rect area = enclosing(bounds(placement) & around);
  if (area.empty()) return result;
  const View view = View::of(grown(area, 2), 256);
  cv::Mat1f alpha;
  cv::extractChannel(draw(placement, view).image, alpha, 3);
  for (const std::vector<cv::Point>& samples : traced(alpha > 0.5, {})) {
    auto& polygon = result.emplace_back();
    for (const cv::Point& sample : samples) polygon.push_back(view.toPhoto(sample));
  }
  return result;
}

}  // namespace restage
