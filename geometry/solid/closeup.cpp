#include "geometry/solid/closeup.h"

#include <opencv2/imgproc.hpp>

#include "core/interpolate.h"
#include "geometry/robust.h"

namespace restage::fitting {
namespace {

constexpr int objectSamples = 112, margin = 14;
constexpr double depthBlur = 3;  // In pixels of the space's depth map.
/// Samples farther than this many spans behind the object's middle show the background through it.
constexpr double deepestPart = 0.8;

cv::Mat1b maskOn(const Mask& matte, const cv::Rect& bounds, int step) {
  cv::Mat1f coverage(bounds.size() / step, 0.f);
  const cv::Point offset = matte.origin - bounds.tl();
  // Sixteen pixels of each sample are plenty, however large the photo.
  const int stride = std::max(1, step / 4);
  for (int y = 0; y < matte.pixels.rows; y += stride)
    for (int x = 0; x < matte.pixels.cols; x += stride)
      coverage((y + offset.y) / step, (x + offset.x) / step) += matte.pixels(y, x);
  double most = 0;
  cv::minMaxLoc(coverage, nullptr, &most);
  cv::Mat1b mask = coverage > 0.4 * most;
  if (most == 0) mask(mask.rows / 2, mask.cols / 2) = 255;
  return mask;
}

void sampleSpace(const Space& space, Closeup& closeup) {
  const Camera depthCamera = space.depthCamera();
  closeup.inverse.create(closeup.camera.size);
  closeup.framed.create(closeup.camera.size);
  const cv::Rect2d frame(-0.5, -0.5, space.depth.cols, space.depth.rows);
  for (int y = 0; y < closeup.mask.rows; ++y)
    for (int x = 0; x < closeup.mask.cols; ++x) {
      const cv::Point2d pixel = depthCamera.project(closeup.camera.ray(cv::Point(x, y)));
      closeup.inverse(y, x) = 1 / sampled(space.depth, pixel);
      closeup.framed(y, x) = frame.contains(pixel) ? 255 : 0;
    }
  closeup.blur = std::clamp<double>(depthBlur * closeup.camera.focal / depthCamera.focal, 1, margin / 2.0);
}

}  // namespace

Closeup closeupOf(const Space& space, const Mask& matte) {
  const cv::Rect tight = matte.bounds();
  const int step = (std::max(tight.width, tight.height) - 1) / objectSamples + 1;
  const cv::Size size((tight.width - 1) / step + 1 + 2 * margin, (tight.height - 1) / step + 1 + 2 * margin);
  Closeup closeup;
  closeup.bounds = {grown(tight, margin * step).tl(), size * step};
  closeup.camera = Camera{closeup.bounds.size(), space.camera.focal,
                          space.camera.centre - cv::Point2d(closeup.bounds.tl())}
                       .resizedTo(size);
  closeup.mask = maskOn(matte, closeup.bounds, step);
  cv::distanceTransform(closeup.mask, closeup.room, cv::DIST_L2, cv::DIST_MASK_PRECISE);
  sampleSpace(space, closeup);
  const cv::Moments moments = cv::moments(closeup.mask, true);
  closeup.span = std::sqrt(moments.m00);
  // A depth model sees a large object better.
  if (space.measured)
    closeup.quality = space.metric ? 0.85 : std::lerp(0.25, 0.65, ramp(closeup.span / closeup.blur, 10, 110));
  closeup.middle = closeup.camera.ray({moments.m10 / moments.m00, moments.m01 / moments.m00});
  closeup.up = space.floor ? space.floor->normal : space.up;
  cv::minMaxLoc(inverseDepthOf({closeup.up, 1}, closeup.camera), nullptr, nullptr, nullptr, &closeup.lowest,
                closeup.mask);
  return closeup;
}

cv::Mat1f ownInverseDepth(const Closeup& closeup) {
  double widest = 0;
  cv::minMaxLoc(closeup.room, nullptr, &widest);
  const cv::Mat1b core = closeup.room > std::min(closeup.blur, widest / 2);
  const double middle = quantile(valuesOf(closeup.inverse, core), 0.5);
  const double reach = 1 + deepestPart * closeup.spanAngle();
  const cv::Mat1b trusted =
      core & (closeup.inverse >= middle / reach) & (closeup.inverse <= middle * reach * reach);
  return blurred(interpolated(closeup.inverse, trusted), closeup.blur / 2);
}

}  // namespace restage::fitting
