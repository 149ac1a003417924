#include "pipeline/engines/window.h"

namespace restage {
namespace {

constexpr int publishedSide = 512;
/// Longer windows are far from what any engine was trained on.
constexpr double mostOblong = 2;

/// `size` about the middle of `area`, pushed into the frame and cut down to it.
cv::Rect placedOver(const cv::Rect& area, const cv::Size2d& size, const cv::Size& frame) {
  const cv::Size whole(std::min(cvCeil(size.width - 1e-6), frame.width),
                       std::min(cvCeil(size.height - 1e-6), frame.height));
  return {{std::clamp(area.x + (area.width - whole.width) / 2, 0, frame.width - whole.width),
           std::clamp(area.y + (area.height - whole.height) / 2, 0, frame.height - whole.height)},
          whole};
}

EngineWindow windowRound(const cv::Rect& area, const cv::Size& frame, int cell, const WindowShape& shape) {
  const double margin = 2 * shape.surroundings * std::max(area.width, area.height);
  cv::Size2d wanted(area.width + margin, area.height + margin);
  wanted = {std::max(wanted.width, wanted.height / mostOblong),
            std::max(wanted.height, wanted.width / mostOblong)};
  // A small edit gets more surroundings, and is not enlarged.
  const double pixels = shape.tokens * cell * cell;
  const cv::Size2d needed =
      placedOver(area, wanted * std::max(1.0, std::sqrt(pixels / wanted.area())), frame).size();

  const double fit = std::sqrt(pixels / needed.area()) / cell;
  const cv::Size size(std::max(1, cvRound(needed.width * fit)) * cell,
                      std::max(1, cvRound(needed.height * fit)) * cell);
  const double scale = std::min(size.width / needed.width, size.height / needed.height);
  const cv::Rect taken = placedOver(area, cv::Size2d(size) / scale, frame);
  return {{taken,
           {std::clamp(cvRound(taken.width * scale), 1, size.width),
            std::clamp(cvRound(taken.height * scale), 1, size.height)}},
          size,
          cell};
}

}  // namespace

cv::Mat EngineWindow::padded(const cv::Mat& picture, int border) const {
  cv::Mat result;
  cv::copyMakeBorder(picture, result, 0, size.height - picture.rows, 0, size.width - picture.cols,
                     border | cv::BORDER_ISOLATED);
  return result;
}

cv::Mat EngineWindow::cropped(const cv::Mat& picture) const {
  return resized(picture, size)(frameOf(view.size)).clone();
}

std::vector<EngineWindow> windowsRound(std::vector<cv::Rect> areas, const cv::Size& frame, int cell,
                                       const WindowShape& shape) {
  std::erase_if(areas, [](const cv::Rect& area) { return area.empty(); });
  std::vector<EngineWindow> windows;
  while (windows.size() < areas.size()) {
    const size_t next = windows.size();
    const EngineWindow window = windowRound(areas[next], frame, cell, shape);
    const auto met = std::ranges::find_if(
        windows, [&](const EngineWindow& other) { return !(other.area() & window.area()).empty(); });
    if (met == windows.end()) {
      windows.push_back(window);
    } else {
      areas[met - windows.begin()] |= areas[next];
      areas.erase(areas.begin() + static_cast<ptrdiff_t>(next));
      windows.clear();
    }
  }
  return windows;
}

EngineWindow publishedWindow(const cv::Size& frame, int cell) {
  const cv::Size size(publishedSide, publishedSide);
  return {{frameOf(frame), size}, size, cell};
}

}  // namespace restage
