#include "imaging/draft/photo_look.h"

#include "imaging/draft/sampling.h"

namespace restage {

PhotoLook::PhotoLook(std::shared_ptr<const Hull> hull, const Mask& matte, Pyramid cutout)
    : hull_(std::move(hull)), cutout_(std::move(cutout)) {
  const Pyramid::Level& small = cutout_.levelFor(0);
  clear_ = cv::mean(small.pixels)[3] * small.view.area.area() < 0.85 * cv::sum(matte.pixels)[0] / 255;
  buildSheet(matte);
  normals_ = sheet_.normals(2);
  extent_ = sheet_.points;
  for (const Vec3& point : sheet_.points) {
    const cv::Point2d pixel = hull_->camera().project(point);
    extent_.push_back(hull_->back(pixel));
    extent_.push_back(calm_.emplace_back(hull_->calmFront(pixel)));
  }
}

void PhotoLook::buildSheet(const Mask& matte) {
  constexpr int sheetCells = 64;  // along the longer side
  const View cells = View::of(enclosing(cutout_.area()), sheetCells);
  // Faint hairs average to nothing in a cell, so look for them at full size.
  cv::Mat1b used(cells.size);
  forEachSample(cells.size, [&](int y, int x) {
    const int reach = 3 + cvRound(0.25 / cells.scale());
    const cv::Rect cell = grown(enclosing(cells.part({x, y, 1, 1}).area), reach) & matte.bounds();
    used(y, x) = !cell.empty() && cv::hasNonZero(matte(cell)) ? 1 : 0;
  });

  cv::Mat1i indices(cells.size + cv::Size(1, 1), -1);
  const auto vertex = [&](int y, int x) {
    if (indices(y, x) < 0) {
      indices(y, x) = static_cast<int>(sheet_.points.size());
      sheet_.points.push_back(hull_->front(cells.toPhoto({x - 0.5, y - 0.5})));
    }
    return indices(y, x);
  };
  for (int y = 0; y < used.rows; ++y) {
    for (int x = 0; x < used.cols; ++x) {
      if (used(y, x) == 0) continue;
      const std::array corners{vertex(y, x), vertex(y, x + 1), vertex(y + 1, x), vertex(y + 1, x + 1)};
      sheet_.triangles.emplace_back(corners[0], corners[2], corners[1]);
      sheet_.triangles.emplace_back(corners[1], corners[2], corners[3]);
    }
  }
}

const Body& PhotoLook::body() const {
  std::call_once(bodyMade_, [&] { body_.emplace(*hull_); });
  return *body_;
}

Layer PhotoLook::drawSheet(const Pyramid::Level& cutout, const Placement& placement, const View& view,
                           const Shading& shading, float exactness, bool backed) const {
  // Where a new view stretches the photo's pixels into streaks, the sheet gives way to the body.
  constexpr double grazing = 0.12;
  const Vec3 eye = placement.undo(Vec3::Zero());
  std::vector<cv::Point2d> sources;
  std::vector<cv::Vec2f> gains;  // of light, and of opacity
  for (size_t i = 0; i < sheet_.points.size(); ++i) {
    const Vec3& point = sheet_.points[i];
    const double then = std::max(0.0, -normals_[i].dot(point.normalized()));
    const double now = normals_[i].dot((eye - point).normalized());
    const float kept =
        ramp((then + grazing) / (std::max(now, 0.0) + grazing), 0.22, 0.36) * ramp(now, -0.45, -0.25);
    sources.push_back(cutout.view.fromPhoto(hull_->camera().project(point)));
    gains.emplace_back(shading.gain(normals_[i], normals_[i]), backed ? kept : 1);
  }

  std::vector<Vec3> points(calm_.size());
  for (size_t i = 0; i < points.size(); ++i)
    points[i] = placedInFront(calm_[i] + (sheet_.points[i] - calm_[i]) * exactness, placement);
  const Fragments fragments(points, sheet_.triangles, hull_->camera(), view);
  const cv::Mat1f coverage = backed ? fragments.softCoverage() : cv::Mat1f();
  const cv::Mat4f colours = cutout.pixels;
  Layer layer{LinearImage::zeros(view.size), fragments.depth()};
  forEachSample(view.size, [&](int y, int x) {
    if (fragments.triangle(y, x) < 0) return;
    const cv::Vec2f gain = fragments.mix(y, x, [&](int i) { return gains[i]; });
    const cv::Vec4f colour = sampleSharp(colours, fragments.mix(y, x, [&](int i) { return sources[i]; }));
    layer.image(y, x) = colour.mul({gain[0], gain[0], gain[0], 1}) * (backed ? gain[1] * coverage(y, x) : 1);
  });
  return layer;
}

Layer PhotoLook::draw(const Placement& placement, const View& view, const Shading& shading) const {
  const Box& box = hull_->solid().box;
  const Vec3 eye = placement.undo(Vec3::Zero());
  const double swing = ((box.center - eye).normalized() - box.center.normalized()).norm();  // about radians
  // A perspective that is a little wrong goes unnoticed, but an outline that wobbles does not. So a shape
  // that is only guessed is kept calm and open for as long as the view allows.
  const double enough = std::lerp(0.4, 0.06, hull_->boxiness());
  const float exactness = std::max(ramp(swing, 0.75 * enough, enough), hull_->boxiness());
  const bool backed = swing > enough && !clear_;
  const Pyramid::Level& cutout = cutout_.levelFor(view.scale() * placement.magnification());
  Layer layer = drawSheet(cutout, placement, view, shading, exactness, backed);
  if (!backed) return layer;

  const Layer under = body().draw(cutout, placement, view, shading);
  const double near = 0.03 * box.size.norm() * placement.scale;
  layer.invented = under.invented;
  forEachSample(view.size, [&](int y, int x) {
    const cv::Vec4f& body = under.image(y, x);
    if (body[3] == 0) return;
    cv::Vec4f& sheet = layer.image(y, x);
    sheet *= 1 - body[3] * ramp(layer.depth(y, x) - under.depth(y, x), near, 2 * near);
    if (sheet[3] > 0.5F) layer.invented(y, x) = 0;
    sheet += body * (1 - sheet[3]);
    layer.depth(y, x) = std::min(layer.depth(y, x), under.depth(y, x));
  });
  return layer;
}

}  // namespace restage
