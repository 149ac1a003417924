#pragma once

#include "inference/sam.h"
#include "pipeline/selector.h"

namespace restage {

/// One answer to what a prompt means.
struct Reading {
  cv::Rect area;     ///< The part of the photo that `logits` spans.
  cv::Mat1f logits;  ///< Positive on the object.
  double quality = 0;
};

/// Part of a photo, encoded once and ready for prompts in the photo's own pixels.
class View {
 public:
  View(const inference::Sam& sam, const Photo& photo, const cv::Rect& area, const inference::Pulse& pulse);

  const cv::Rect& area() const { return area_; }

  /// As Sam::propose. `earlier` holds logits over area(), or is empty.
  std::vector<Reading> read(const Prompt& prompt, const cv::Mat1f& earlier = {}) const;

 private:
  const inference::Sam* sam_;
  cv::Rect area_;
  std::shared_ptr<const inference::Sam::Encoding> encoding_;
};

}  // namespace restage
