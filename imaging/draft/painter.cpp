#include "imaging/draft/painter.h"

#include <opencv2/imgproc.hpp>

#include "imaging/draft/sampling.h"
#include "imaging/shadow/casting.h"

namespace restage {
namespace {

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

/// Adds the mirror image of `mover` where its support shows.
void paintReflection(const StageParts& parts, const Cast& cast, const Mover& mover, const View& view,
                     Frame& frame) {
  const Shadow& shadow = *mover.shadow;
  const cv::Rect part = view.touching(shadow.reflection.reach(mover.figure(), mover.placement));
  if (part.empty()) return;
  const View seen = view.part(part);
  cv::Mat3f light = shadow.reflection.draw(mover.figure(), mover.placement, seen);
  for (const Bystander& bystander : cast.bystanders) {
    const cv::Rect shared = seen.touching(bystander.figure->matte()->bounds());
    if (shared.empty()) continue;
    const LinearImage cover = bystander.figure->drawAtHome(seen.part(shared));
    forEachSample(shared.size(),
                  [&](int y, int x) { light(shared.y + y, shared.x + x) *= 1 - cover(y, x)[3]; });
  }
  LinearImage image = frame.image(part);
  cv::Mat1b region = frame.region(part);
  forEachSample(part.size(), [&](int y, int x) {
    if (cv::norm(light(y, x), cv::NORM_INF) < 5e-4) return;
    const Vec3 point =
        backdropAt(parts, mover.figure().camera(), seen.toPhoto(cv::Point(x, y)), shadow.ground);
    const float onSupport =
        1 - ramp(std::abs(shadow.ground.heightOf(point)) / shadow.ground.distance, 0, 0.03);
    image(y, x) = reflected(image(y, x), light(y, x) * onSupport);
    region(y, x) = 255;
  });
}

}  // namespace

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

void paintShadow(const StageParts& parts, const Cast& cast, const Mover& mover, const View& view,
                 Frame& frame) {
  const Shadow& shadow = *mover.shadow;
  paintReflection(parts, cast, mover, view, frame);
  if ((shadow.lighting.lights.empty() && shadow.cast.empty()) || shadow.tint == cv::Vec3f()) return;
  const CastShadow thrown(shadow, mover.figure(), mover.placement);
  const cv::Rect part = view.touching(thrown.reach());
  if (part.empty()) return;
  cv::Mat1f density = thrown.densityOn(
      [&](const cv::Point2d& pixel) {
        return backdropAt(parts, mover.figure().camera(), pixel, shadow.ground);
      },
      view.part(part));

  for (const Bystander& bystander : cast.bystanders) {
    const cv::Rect shared = view.touching(bystander.figure->matte()->bounds()) & part;
    if (shared.empty()) continue;
    const LinearImage cover = bystander.figure->drawAtHome(view.part(shared));
    const cv::Mat1f own = thrown.densityOn(
        [&](const cv::Point2d& pixel) { return bystander.figure->pointAt(pixel); }, view.part(shared));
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
  const cv::Rect part = view.touching(mover.bounds());
  if (part.empty()) return;
  const Layer drawn = mover.draw(view.part(part));
  LinearImage layer = drawn.image;
  if (mover.item->order <= 0 && std::ranges::find(parts.settled, *mover.item) == parts.settled.end()) {
    const cv::Mat1f hidden = hiddenByDepth(parts, mover, view.part(part), drawn.depth);
    forEachSample(part.size(), [&](int y, int x) { layer(y, x) *= 1 - hidden(y, x); });
  }

  cv::Mat1b shown(part.size(), 255);
  // Laying the bystander's own colours over the figure keeps the old background out of its soft edge.
  for (const Bystander& bystander : cast.bystanders) {
    const cv::Rect shared = view.touching(bystander.figure->matte()->bounds()) & part;
    if (shared.empty() || !hides(bystander, mover)) continue;
    const LinearImage cover = bystander.figure->drawAtHome(view.part(shared));
    LinearImage under = layer(shared - part.tl());
    forEachSample(shared.size(), [&](int y, int x) {
      const cv::Vec4f& front = cover(y, x);
      cv::Vec4f& behind = under(y, x);
      uchar& share = shown(shared.y - part.y + y, shared.x - part.x + x);
      share = cv::saturate_cast<uchar>(share * (1 - front[3]));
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
    if (!frame.cover.empty()) {
      uchar& cover = frame.cover(part.y + y, part.x + x);
      cover = cv::saturate_cast<uchar>(cover + (shown(y, x) - cover) * colour[3]);
    }
    if (colour[3] > 0.5F && !frame.invented.empty())
      frame.invented(part.y + y, part.x + x) = drawn.invented.empty() ? 0 : drawn.invented(y, x);
  });
}

}  // namespace restage
