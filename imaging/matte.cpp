#include "imaging/matte.h"

#include <opencv2/imgproc.hpp>

namespace restage {

Mask solveMatte(const Photo& photo, const Mask& outline, double, const Job&) {
  if (outline.empty()) return {};
  const cv::Rect area = grown(outline.bounds(), 2) & photo.frame();
  Mask matte{area.tl(), outline.cut(area)};
  cv::GaussianBlur(matte.pixels, matte.pixels, {}, 0.6);
  return trimmed(matte);
}

Mask matteFromMask(const Photo& photo, const Mask& mask, const Job& job) {
  return solveMatte(photo, mask, 1, job);
}

Patch cutOut(const Photo& photo, const Mask& matte, const Job&) {
  Patch patch{matte.origin, photo.linear(matte.bounds()).clone()};
  patch.pixels.forEach([&](cv::Vec4f& pixel, const int* at) { pixel *= matte.pixels(at[0], at[1]) / 255.F; });
  return patch;
}

}  // namespace restage
