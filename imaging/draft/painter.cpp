#include "imaging/draft/painter.h"

#include <opencv2/imgproc.hpp>

#include "imaging/draft/sampling.h"

namespace restage {
namespace {

/// The point of the backdrop that `pixel` shows.
Vec3 backdropAt(const StageParts& parts, const Camera& camera, const cv::Point2d& pixel,
                const Plane& ground) {
  const Surfaces& backdrop = parts.backdrop;
  const cv::Point2d at = View{parts.photo.frame(), backdrop.depth.size()}.fromPhoto(pixel);
  const Vec3 ray = camera.ray(pixel);
  const Vec3 point = ray * sampleLinear(backdrop.depth, at);
  // Measured depth wavers about the ground, which would warp the shadow; so what is near it is on it.
  const auto onGround = ground.hit(ray);
  if (!onGround) return point;
  const double off = ground.heightOf(point) / ground.distance;
  return *onGround + (point - *onGround) * ramp(std::abs(off), off > 0 ? 0.015 : 0.08, off > 0 ? 0.05 : 0.16);
}

/// A coarser view that holds `part` of `view`. Its grid is the same for every part of a picture, so tiles
/// meet.
View coarsened(const View& view, const cv::Rect& part, double wantedScale) {
  const double step = std::max(2 / view.scale(), std::exp2(std::floor(-std::log2(wantedScale))));
  const double pitch = view.scale() >= 1 && wantedScale > 0.5 ? 1 : step;
  const cv::Rect2d area = view.part(part).area;
  const cv::Rect cells =
      grown(enclosing({area.x / pitch, area.y / pitch, area.width / pitch, area.height / pitch}), 1);
  return {{cells.x * pitch, cells.y * pitch, cells.width * pitch, cells.height * pitch}, cells.size()};
}

/// The shadow's density on the surface whose point at each pixel is `pointAt`, as `part` of `view` sees it.
template <class PointAt>
cv::Mat1f densityOn(const Mover& mover, const View& view, const cv::Rect& part, const PointAt& pointAt) {
  const Shadow& shadow = *mover.subject->shadow;
  const View grid = coarsened(view, part, 1.4 * shadow.view.scale() / mover.placement.magnification());
  cv::Mat1f density(grid.size);
  forEachSample(grid.size, [&](int y, int x) {
    density(y, x) =
        densityAt(shadow, mover.figure(), mover.placement, pointAt(grid.toPhoto(cv::Point(x, y))));
  });
  return resample(density, grid, view.part(part));
}

/// Where the backdrop's depth puts something unknown in front of a figure whose depth is `depth`.
cv::Mat1f hiddenByDepth(const StageParts& parts, const Mover& mover, const View& view,
                        const cv::Mat1f& depth) {
  const Surfaces& backdrop = parts.backdrop;
  const View whole{parts.photo.frame(), backdrop.depth.size()};
  cv::Mat1f hidden = resample(backdrop.depth, whole, view);
  const cv::Mat1b labels = resample(backdrop.labels, whole, view, cv::BORDER_REPLICATE, cv::INTER_NEAREST);
  const auto foot = static_cast<float>(mover.placement.to.z());
  forEachSample(view.size, [&](int y, int x) {
    const float nearness = 1 - hidden(y, x) / std::min(depth(y, x), foot);
    hidden(y, x) = labels(y, x) == Surfaces::clutter ? ramp(nearness, 0.02, 0.05) : 0;
  });
  return hidden;
}

}  // namespace

void paintShadow(const StageParts& parts, const Cast& cast, const Mover& mover, const View& view,
                 Frame& frame) {
  const Shadow& shadow = *mover.subject->shadow;
  if (shadow.cast.empty()) return;
  const cv::Rect part = view.touching(reachOf(shadow, mover.figure(), mover.placement));
  if (part.empty()) return;
  cv::Mat1f density = densityOn(mover, view, part, [&](const cv::Point2d& pixel) {
    return backdropAt(parts, mover.figure().camera(), pixel, shadow.ground);
  });

  for (const Bystander& bystander : cast.bystanders) {
    const cv::Rect shared = view.touching(bystander.figure->matte()->bounds()) & part;
    if (shared.empty()) continue;
    const LinearImage cover = bystander.figure->drawAtHome(view.part(shared));
    const cv::Mat1f own = densityOn(
        mover, view, shared, [&](const cv::Point2d& pixel) { return bystander.figure->pointAt(pixel); });
    cv::Mat1f under = density(shared - part.tl());
    forEachSample(shared.size(),
                  [&](int y, int x) { under(y, x) = std::lerp(under(y, x), own(y, x), cover(y, x)[3]); });
  }

  LinearImage image = frame.image(part);
  cv::Mat1b region = frame.region(part);
  forEachSample(part.size(), [&](int y, int x) {
    if (density(y, x) < 1e-3F) return;
    image(y, x) = image(y, x).mul(shadow.gain(density(y, x)));
    region(y, x) = 255;
  });
}

void paintFigure(const StageParts& parts, const Cast& cast, const Mover& mover, const View& view,
                 Frame& frame) {
  const cv::Rect part = view.touching(mover.figure().bounds(mover.placement));
  if (part.empty()) return;
  cv::Mat1f depth;
  LinearImage layer = mover.figure().draw(mover.placement, view.part(part), depth);
  if (mover.item->order <= 0 && std::ranges::find(parts.settled, *mover.item) == parts.settled.end()) {
    const cv::Mat1f hidden = hiddenByDepth(parts, mover, view.part(part), depth);
    forEachSample(part.size(), [&](int y, int x) { layer(y, x) *= 1 - hidden(y, x); });
  }

  // Laying the bystander's own colours over the figure keeps the old background out of its soft edge.
  for (const Bystander& bystander : cast.bystanders) {
    const cv::Rect shared = view.touching(bystander.figure->matte()->bounds()) & part;
    if (shared.empty() || !hides(bystander, mover)) continue;
    const LinearImage cover = bystander.figure->drawAtHome(view.part(shared));
    LinearImage under = layer(shared - part.tl());
    forEachSample(shared.size(), [&](int y, int x) {
      const cv::Vec4f& front = cover(y, x);
      cv::Vec4f& behind = under(y, x);
      behind = (behind * (1 - front[3]) + front * behind[3]) * (1 - ramp(front[3], 0.9, 0.99));
    });
  }

  LinearImage image = frame.image(part);
  cv::Mat1b region = frame.region(part);
  forEachSample(part.size(), [&](int y, int x) {
    const cv::Vec4f& colour = layer(y, x);
    if (colour[3] < 1e-3F) return;
    image(y, x) = colour + image(y, x) * (1 - colour[3]);
    region(y, x) = 255;
  });
}

}  // namespace restage
