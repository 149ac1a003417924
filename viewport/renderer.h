#pragma once

#include <QImage>

#include "imaging/monitor.h"
#include "imaging/stage.h"
#include "viewport/look.h"

namespace restage {

/// All that one picture on the canvas depends on.
struct RenderRequest {
  cv::Rect area;  ///< Of the photo; not empty.
  cv::Size size;  ///< On screen.
  std::optional<Stage> stage;
  Edit edit;
  Appearance look;
};

struct Picture {
  cv::Rect area;
  QImage image;     ///< `area` at the requested size.
  QImage overview;  ///< The whole unedited photo, small: it fills in while a pan or zoom is being drawn.
  bool transparent = false;
};

/// Draws one photo for the screen. It keeps the unedited view and redraws only the edit's windows over it.
/// For one thread at a time.
class Renderer {
 public:
  explicit Renderer(Photo photo, Monitor monitor = Monitor())
      : photo_(std::move(photo)), monitor_(std::move(monitor)) {}

  Picture render(const RenderRequest& request);

 private:
  void updateOriginal(const cv::Rect& area, const cv::Size& size);
  void drawEdit(const RenderRequest& request, cv::Mat4b& pixels, cv::Mat1b& region);

  Photo photo_;
  Monitor monitor_;
  QImage overview_;
  cv::Rect area_;
  cv::Mat4b original_;
  bool transparent_ = false;
  /// How many pixels of the edit can be drawn in the time of one frame, as last measured.
  double affordable_ = 200'000;
};

}  // namespace restage
