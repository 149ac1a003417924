#include "viewport/renderer.h"

#include <QElapsedTimer>
#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "document/shape.h"
#include "imaging/srgb.h"
#include "scene/stroke.h"

namespace restage {
namespace {

constexpr int overviewSide = 1280;
/// The edit's share of the 33 ms that a frame of a drag may take.
constexpr double secondsPerFrame = 0.016;
/// Below this the picture is no longer worth looking at, however fast it comes.
constexpr double fewestPixels = 20'000;
constexpr int edgeSearch = 16;
constexpr double washOpacity = 0.42;
const cv::Vec4b matteTint(74, 158, 255, 255);
const cv::Vec4b regionTint(255, 92, 122, 255);
const cv::Vec4b inventedTint(200, 60, 255, 255);

/// A part of the view, in its own pixels and in the photo's.
struct Window {
  cv::Rect pixels;
  cv::Rect area;
};

/// The view's pixel edge, at or beyond `edge` in the direction of `step`, that lies nearest to one of the
/// photo's. A stage draws whole pixels of the photo, so any other would shift the window against the picture
/// round it.
int sharedEdge(int edge, int step, int extent, double photoPerView) {
  const auto misfit = [&](int at) { return std::abs(std::remainder(at * photoPerView, 1.0)); };
  int best = edge;
  for (int i = 1; i < edgeSearch; ++i) {
    const int at = std::clamp(edge + i * step, 0, extent);
    if (misfit(at) < misfit(best) - 1e-6) best = at;
  }
  return best;
}

/// The stage's windows within a view that shows `area` at `size`.
std::vector<Window> windowsIn(const RenderRequest& request, const cv::Size& size) {
  const double sx = static_cast<double>(request.area.width) / size.width;
  const double sy = static_cast<double>(request.area.height) / size.height;
  const auto inPhoto = [&](const cv::Point& at) {
    return request.area.tl() + cv::Point(cvRound(at.x * sx), cvRound(at.y * sy));
  };
  std::vector<Window> windows;
  for (const cv::Rect& window : request.stage->windows(request.edit)) {
    const cv::Rect seen = (window & request.area) - request.area.tl();
    if (seen.empty()) continue;
    const cv::Point first(sharedEdge(cvFloor(seen.x / sx), -1, size.width, sx),
                          sharedEdge(cvFloor(seen.y / sy), -1, size.height, sy));
    const cv::Point last(sharedEdge(std::min(cvCeil(seen.br().x / sx), size.width), 1, size.width, sx),
                         sharedEdge(std::min(cvCeil(seen.br().y / sy), size.height), 1, size.height, sy));
    windows.push_back({{first, last}, {inPhoto(first), inPhoto(last)}});
  }
  return windows;
}

/// `image` at `size`, resampled with `method` only if it has another.
cv::Mat at(const cv::Mat& image, const cv::Size& size, int method) {
  if (image.size() == size) return image;
  cv::Mat result;
  cv::resize(image, result, size, 0, 0, method);
  return result;
}

cv::Mat1b coverageOf(const Mask& matte, const cv::Rect& area, const cv::Size& size) {
  const cv::Matx33d viewFromMatte =
      cropping(area, size) * cv::Matx33d(1, 0, matte.origin.x, 0, 1, matte.origin.y, 0, 0, 1);
  cv::Mat1b coverage;
  cv::warpAffine(matte.pixels, coverage, viewFromMatte.get_minor<2, 3>(0, 0), size);
  return coverage;
}

void tint(cv::Mat4b& pixels, const cv::Mat1b& coverage, const cv::Vec4b& colour) {
  constexpr int opacity = static_cast<int>(washOpacity * 256);
  for (int y = 0; y < pixels.rows; ++y) {
    const uchar* covered = coverage[y];
    cv::Vec4b* row = pixels[y];
    for (int x = 0; x < pixels.cols; ++x) {
      if (covered[x] == 0) continue;
      const int weight = covered[x] * opacity;
      for (int c = 0; c < 4; ++c) row[x].val[c] += ((colour.val[c] - row[x].val[c]) * weight) >> 16;
    }
  }
}

void wash(const RenderRequest& request, cv::Mat4b& pixels, const cv::Mat1b& region) {
  const Appearance& look = request.look;
  if (look.wash == Appearance::Wash::none) return;
  cv::Mat1b coverage =
      look.matte ? coverageOf(*look.matte, request.area, pixels.size()) : cv::Mat1b(region != 0);
  for (const Stroke& stroke : look.strokes) paint(coverage, request.area, stroke);
  tint(pixels, coverage,
       look.wash == Appearance::Wash::invented ? inventedTint
       : look.wash == Appearance::Wash::region ? regionTint
                                               : matteTint);
}

}  // namespace

Picture Renderer::render(const RenderRequest& request) {
  // Past 100 % the photo's own pixels are drawn and then enlarged as squares.
  updateOriginal(request.area, {std::min(request.size.width, request.area.width),
                                std::min(request.size.height, request.area.height)});
  cv::Mat4b pixels = original_.clone();
  cv::Mat1b region(pixels.size(), 0);
  if (request.stage && !request.look.original) drawEdit(request, pixels, region);
  wash(request, pixels, region);
  return {request.area, imageOf(at(pixels, request.size, cv::INTER_AREA)), overview_, transparent_};
}

void Renderer::updateOriginal(const cv::Rect& area, const cv::Size& size) {
  if (overview_.isNull()) {
    overview_ = imageOf(
        monitor_.valuesFor(toSrgb(photo_.linear(photo_.frame(), fitted(photo_.size(), overviewSide)))));
  }
  if (area == area_ && size == original_.size()) return;
  original_ = monitor_.valuesFor(toSrgb(photo_.linear(area, size)));
  area_ = area;
  transparent_ = cv::mean(original_)[3] < 255;
}

void Renderer::drawEdit(const RenderRequest& request, cv::Mat4b& pixels, cv::Mat1b& region) {
  const std::vector<Window> windows = windowsIn(request, pixels.size());
  double wanted = 0;
  for (const Window& window : windows) wanted += window.pixels.area();
  if (wanted == 0) return;
  const double share = request.look.moving ? std::min(1.0, affordable_ / wanted) : 1;

  QElapsedTimer timer;
  timer.start();
  for (const Window& window : windows) {
    const cv::Size full = window.pixels.size();
    const cv::Size reduced(cvCeil(full.width * std::sqrt(share)), cvCeil(full.height * std::sqrt(share)));
    const Frame frame = request.stage->draw(request.edit, window.area, reduced);
    const cv::Mat changed = at(frame.region, full, cv::INTER_NEAREST);
    at(monitor_.valuesFor(toSrgb(frame.image)), full, cv::INTER_LINEAR)
        .copyTo(pixels(window.pixels), changed);
    const cv::Mat1b& washed = request.look.wash == Appearance::Wash::invented ? frame.invented : frame.region;
    if (request.look.wash != Appearance::Wash::none && request.look.wash != Appearance::Wash::strokes &&
        !washed.empty())
      region(window.pixels).setTo(255, at(washed, full, cv::INTER_NEAREST));
  }
  const double seconds = static_cast<double>(timer.nsecsElapsed() + 1) * 1e-9;
  const double measured = std::max(fewestPixels, wanted * share * secondsPerFrame / seconds);
  // Halfway, so that one slow frame does not make the picture flicker between sharp and soft.
  affordable_ = std::sqrt(affordable_ * measured);
}

}  // namespace restage
