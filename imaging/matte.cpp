#include "imaging/matte.h"

#include <opencv2/imgproc.hpp>

#include "core/interpolate.h"
#include "imaging/matte/band.h"
#include "imaging/matte/foreground.h"

namespace restage {
namespace {

constexpr int tileSide = 72;
constexpr double sharpening = 1.12;
constexpr double maskSlack = 0.7;
constexpr double widestSlack = 2.5;  // in the pixels of the picture that is solved
constexpr double laterSlack = 1.5;   // of an edge that was solved at half the size
constexpr double pixelBlur = 0.55;   // of a sharp photo's edges

/// Calls `work`, on all cores, for each tile of `coverage` in or next to which it changes. `around` is the
/// tile with what it depends on.
void forEdgeTiles(const cv::Mat1b& coverage, const Job& job,
                  const std::function<void(const cv::Rect& tile, const cv::Rect& around)>& work) {
  const cv::Rect frame = frameOf(coverage.size());
  const int columns = (frame.width - 1) / tileSide + 1, rows = (frame.height - 1) / tileSide + 1;
  cv::parallel_for_(cv::Range(0, columns * rows), [&](const cv::Range& some) {
    for (int i = some.start; i < some.end && !job.stop.stop_requested(); ++i) {
      const cv::Rect tile =
          cv::Rect(i % columns * tileSide, i / columns * tileSide, tileSide, tileSide) & frame;
      double least = 0, most = 0;
      cv::minMaxLoc(coverage(grown(tile, bandReach / 2) & frame), &least, &most);
      if (least < 255 && most > 0) work(tile, grown(tile, bandReach) & frame);
    }
  });
  job.check();
}

cv::Mat1f sharesOf(const cv::Mat1b& coverage) {
  cv::Mat1f shares;
  coverage.convertTo(shares, CV_32F);
  return shares / 255;
}

/// `expected`, which spans `area` of the photo at a `step`th of its size, fitted to the photo's colours.
cv::Mat1b refined(const Photo& photo, const cv::Rect& area, const cv::Mat1b& expected, double slack,
                  const Job& job) {
  const bool fullSize = expected.size() == area.size();
  const LinearImage small = fullSize ? LinearImage() : photo.linear(area, expected.size());
  cv::Mat1b result = expected.clone();
  forEdgeTiles(expected, job, [&](const cv::Rect& tile, const cv::Rect& around) {
    const LinearImage image = fullSize ? photo.linear(around + area.tl()) : small(around);
    solveBand(image, sharesOf(expected(around)), slack)(tile - around.tl())
        .convertTo(result(tile), CV_8U, 255);
  });
  return result;
}

/// The coverage of an object with that hard outline, in a sharp photo.
cv::Mat1b antialiased(const cv::Mat1b& outline) {
  cv::Mat1b coverage;
  cv::GaussianBlur(outline, coverage, {3, 3}, pixelBlur);
  return coverage;
}

/// A wide band is solved as a narrow one in a smaller picture first, so the work follows the edge's length.
cv::Mat1b solved(const Photo& photo, const cv::Rect& area, const cv::Mat1b& outline, double slack,
                 const Job& job) {
  if (slack <= widestSlack) return refined(photo, area, antialiased(outline), slack, job);
  const cv::Size half((outline.cols + 1) / 2, (outline.rows + 1) / 2);
  const cv::Mat1b coarse = solved(photo, area, resized(outline, half), slack / 2, job);
  cv::Mat1b expected = resized(coarse, outline.size());
  // Enlarging doubles the width of every edge; the colours bring back as much of that as is true.
  expected.convertTo(expected, CV_8U, sharpening, 127.5 * (1 - sharpening));
  return refined(photo, area, expected, laterSlack, job);
}

}  // namespace

Mask solveMatte(const Photo& photo, const Mask& outline, double slack, const Job& job) {
  if (outline.empty()) return {};
  const cv::Rect area = grown(outline.bounds(), bandReach + cvCeil(5 * slack)) & photo.frame();
  if (area.empty()) return {};
  return trimmed({area.tl(), solved(photo, area, outline.cut(area), slack, job)});
}

Mask matteFromMask(const Photo& photo, const Mask& mask, const Job& job) {
  if (mask.empty() || cv::hasNonZero((mask.pixels > 0) & (mask.pixels < 255))) return mask;
  Mask matte = solveMatte(photo, mask, maskSlack, job);
  // The user has decided on which side of the edge each pixel lies; the colours only say by how much.
  const cv::Rect area = matte.bounds() | mask.bounds();
  const cv::Mat1b inside = mask.cut(area);
  matte = {area.tl(), cv::min(matte.cut(area), inside | 127)};
  matte.pixels = cv::max(matte.pixels, inside & 128);
  return matte;
}

Patch cutOut(const Photo& photo, const Mask& matte, const Job& job) {
  if (matte.empty()) return {};
  Patch patch{matte.origin, LinearImage(matte.pixels.size(), cv::Vec4f())};
  const cv::Rect area = grown(matte.bounds(), bandReach) & photo.frame();
  const cv::Mat1b coverage = matte.cut(area);
  const cv::Rect shown = matte.bounds() & area;
  for (int y = shown.y; y < shown.br().y; y += tileSide) {
    job.check();
    const cv::Rect strip = cv::Rect(shown.x, y, shown.width, tileSide) & shown;
    photo.linear(strip).copyTo(patch(strip), matte(strip) == 255);
  }
  forEdgeTiles(coverage, job, [&](const cv::Rect& tile, const cv::Rect& around) {
    const cv::Rect wanted = (tile + area.tl()) & shown;
    if (wanted.empty()) return;
    const cv::Mat1f alpha = sharesOf(coverage(around));
    const LinearImage image = photo.linear(around + area.tl());
    const Patch own{around.tl() + area.tl(), weighted(foregroundOf(image, alpha), alpha)};
    own(wanted).copyTo(patch(wanted));
  });
  return patch;
}

}  // namespace restage
