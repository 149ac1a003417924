#pragma once

#include <deque>
#include <mutex>

#include "inference/sam.h"
#include "pipeline/selection/reading.h"
#include "pipeline/selector.h"

namespace restage {

/// Part of a photo, encoded once and ready for prompts in the photo's own pixels. Safe across threads.
class Sight {
 public:
  Sight(const inference::Sam& sam, const Photo& photo, const cv::Rect& area, const inference::Pulse& pulse);

  const cv::Rect& area() const { return area_; }
  cv::Size grid() const { return {sam_->maskSide(), sam_->maskSide()}; }

  /// As Sam::propose, cleaned. `earlier` holds logits over area(), or is empty.
  std::vector<Reading> read(const Prompt& prompt, const cv::Mat1f& earlier = {}) const;

 private:
  std::vector<Reading> ask(const Prompt& prompt, const cv::Mat1f& earlier) const;

  const inference::Sam* sam_;
  cv::Rect area_;
  std::shared_ptr<const inference::Sam::Encoding> encoding_;
  /// Each further click on an object starts from the answers to the first.
  mutable std::deque<std::pair<Prompt, std::vector<Reading>>> recent_;
  mutable std::mutex mutex_;
};

}  // namespace restage
