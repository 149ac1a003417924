#include "pipeline/selection/sight.h"

#include "pipeline/models/load.h"

namespace restage {

using inference::Sam;

Sight::Sight(const Sam& sam, const Photo& photo, const cv::Rect& area, const inference::Pulse& pulse)
    : sam_(&sam),
      area_(area),
      encoding_(sam.encode(bytesOf(photo.srgb(area, {sam.side(), sam.side()})), pulse)) {}

std::vector<Reading> Sight::read(const Prompt& prompt, const cv::Mat1f& earlier) const {
  constexpr size_t mostRecent = 16;
  if (!earlier.empty()) return ask(prompt, earlier);
  {
    const std::scoped_lock lock(mutex_);
    for (const auto& [asked, readings] : recent_) {
      if (asked == prompt) return readings;
    }
  }
  std::vector<Reading> readings = ask(prompt, {});
  const std::scoped_lock lock(mutex_);
  if (recent_.size() == mostRecent) recent_.pop_front();
  recent_.emplace_back(prompt, readings);
  return readings;
}

std::vector<Reading> Sight::ask(const Prompt& prompt, const cv::Mat1f& earlier) const {
  const cv::Matx33d sightFromPhoto = cropping(area_, {sam_->side(), sam_->side()});
  std::vector<Sam::Point> points;
  const auto add = [&](const cv::Point2d& pixel, Sam::Label label) {
    const cv::Point3d placed = sightFromPhoto * pixel;
    points.push_back({static_cast<float>(placed.x), static_cast<float>(placed.y), label});
  };
  if (prompt.rect) {
    add(prompt.rect->tl(), Sam::Label::topLeft);
    add(prompt.rect->br(), Sam::Label::bottomRight);
  }
  for (const cv::Point2d& pixel : prompt.inside) add(pixel, Sam::Label::inside);
  for (const cv::Point2d& pixel : prompt.outside) add(pixel, Sam::Label::outside);

  std::vector<Reading> readings;
  for (const auto& proposal : sam_->propose(*encoding_, points, {earlier.ptr<float>(), earlier.total()})) {
    const cv::Mat1f logits(proposal.logits, /*copyData=*/true);
    readings.push_back(
        cleaned({area_, logits.reshape(1, sam_->maskSide()), proposal.quality}, prompt.inside));
  }
  return readings;
}

}  // namespace restage
