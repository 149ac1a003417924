#include "imaging/shadow/contact.h"

#include "imaging/draft/sampling.h"

namespace restage {

Contact::Contact(const Figure& figure) : camera_(figure.camera()) {
  const Solid& solid = figure.solid();
  if (!solid.support) return;
  const cv::Rect bounds = figure.matte()->bounds();
  const double size =
      std::min(solid.box.size.norm(), std::sqrt(bounds.area()) * 1.5 * solid.box.center.z() / camera_.focal);
  const double farthest = 0.16 * size;
  view_ = View::of(grown(bounds, cvCeil(0.3 * std::sqrt(bounds.area()))), 280);

  const cv::Mat1b inside = coverageIn(*figure.matte(), view_) > 127;
  std::vector<Vec3f> hem;
  for (int y = 0; y + 1 < inside.rows; ++y) {
    for (int x = 0; x < inside.cols; ++x) {
      if (inside(y, x) == 0 || inside(y + 1, x) != 0) continue;
      const Vec3 point = figure.pointAt(view_.toPhoto({static_cast<double>(x), y + 0.5}));
      if (solid.support->heightOf(point) < farthest) hem.emplace_back(point.cast<float>());
    }
  }

  density_ = cv::Mat1f::zeros(view_.size);
  forEachSample(view_.size, [&](int y, int x) {
    const auto hit = solid.support->hit(camera_.ray(view_.toPhoto(cv::Point(x, y))));
    if (!hit) return;
    const Vec3f point = hit->cast<float>();
    auto nearest = static_cast<float>(farthest * farthest);
    for (const Vec3f& other : hem) nearest = std::min(nearest, (other - point).squaredNorm());
    const double gap = std::sqrt(nearest) / size;
    density_(y, x) = static_cast<float>(0.7 * std::exp(-gap / 0.014) + 0.28 * std::exp(-gap / 0.05)) *
                     (1 - ramp(gap, 0.08, 0.155));
  });
}

float Contact::at(const Vec3& point) const {
  if (density_.empty() || point.z() <= 0) return 0;
  const cv::Point2d sample = view_.fromPhoto(camera_.project(point));
  return cv::Rect2d(frameOf(view_.size)).contains(sample) ? sampleLinear(density_, sample) : 0;
}

}  // namespace restage
