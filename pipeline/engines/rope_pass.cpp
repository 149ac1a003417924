#include <format>
#include <opencv2/imgproc.hpp>

#include "imaging/draft/sampling.h"
#include "imaging/insert/asset.h"
#include "pipeline/engines/conditioning.h"

namespace restage {
namespace {

/// Each object's mask is a stream, and time grows with the square of their number. The draft moves the rest.
constexpr size_t mostStreams = 3;

/// How an object moves, in words with {} for its name. `shift` is that of its foot, in widths of the picture.
std::string sentenceFor(const Item& item, const Placement& placement, const cv::Point2d& shift) {
  if (item.removed) return "Remove {}, with its shadow and reflection.";
  constexpr double noticeable = 0.02;
  const double farther = placement.to.z() / placement.from.z() - 1, growth = placement.magnification() - 1;
  const bool recedes = std::abs(farther) > 2 * noticeable;
  std::vector<std::string> ways;
  if (std::abs(shift.x) > noticeable) ways.emplace_back(shift.x < 0 ? "to the left" : "to the right");
  if (recedes) ways.emplace_back(farther < 0 ? "closer to the camera" : "farther back");
  if (!recedes && std::abs(shift.y) > noticeable) ways.emplace_back(shift.y < 0 ? "up" : "down");
  if (!ways.empty()) return "Move {} " + ways.front() + (ways.size() > 1 ? " and " + ways.back() : "") + ".";
  return std::abs(growth) < noticeable ? "Move {} slightly."
         : growth < 0                  ? "Make {} smaller."
                                       : "Make {} larger.";
}

/// Gathers the streams and the depth of the photo that the engine sees.
class RopeBuilder {
 public:
  explicit RopeBuilder(const Brief& brief)
      : brief_(brief),
        depth_(brief.window.padded(resample(brief.space.depth,
                                            {frameOf(brief.space.camera.size), brief.space.depth.size()},
                                            brief.window.view))) {}

  bool full() const { return carries_.size() == mostStreams; }

  /// An object that the engine moves or removes. False if the window does not show it.
  bool carry(const Item& item) {
    const Figure& figure = brief_.figureOf(item);
    const View& view = brief_.window.view;
    Carry carry{.mask = brief_.coverage(*item.matte), .removed = item.removed};
    if (!cv::hasNonZero(carry.mask)) return false;
    // The scene's depth is soft at the object's edge, and its own relief is not.
    forEachSample(view.size, [&](int y, int x) {
      if (carry.mask(y, x) > 127)
        depth_(y, x) = static_cast<float>(figure.pointAt(view.toPhoto(cv::Point(x, y))).z());
    });
    const Placement placement = figure.placed(item.pose);
    const auto seen = [&](const Vec3& point) { return view.fromPhoto(figure.camera().project(point)); };
    for (const Vec3& point : figure.samples())
      carry.offset += (seen(placedInFront(point, placement)) - seen(point)) /
                      static_cast<double>(figure.samples().size());
    carry.scale = placement.magnification();
    carry.farther = placement.to.z() - placement.from.z();
    sentences_.push_back(
        sentenceFor(item, placement, (seen(placement.to) - seen(placement.from)) / view.size.width));
    carries_.push_back(carry);
    return true;
  }

  /// An object that the photo shows at its new place already, and that only needs its light.
  void blend(const Item& item) {
    if (item.removed) return;
    const Figure& figure = brief_.figureOf(item);
    const Layer layer =
        figure.draw(figure.placed(item.pose).seenFrom(brief_.stage.viewFromPhoto(brief_.edit.camera)),
                    brief_.window.view);
    forEachSample(layer.image.size(), [&](int y, int x) {
      pasted_(y, x) = std::max(pasted_(y, x), cv::saturate_cast<uchar>(255 * layer.image(y, x)[3]));
      if (layer.image(y, x)[3] > 0.5F) depth_(y, x) = std::min(depth_(y, x), layer.depth(y, x));
    });
  }

  Pass finish(const cv::Mat3b& photo) const {
    Pass pass{.references = {photo}};
    const cv::Size grid = brief_.window.grid();
    const bool blends = carries_.empty() || cv::hasNonZero(pasted_);
    const auto addStream = [&](const cv::Mat1b& mask) {
      cv::cvtColor(mask, pass.references.emplace_back(), cv::COLOR_GRAY2RGB);
      if (!pass.prompt.empty()) pass.prompt += ' ';
      const bool alone = carries_.size() + (blends ? 1 : 0) == 1;
      return alone ? "the object" : std::format("the object marked in Picture {}", pass.references.size());
    };
    for (size_t i = 0; i < carries_.size(); ++i) {
      const std::string name = addStream(carries_[i].mask);
      pass.prompt += std::vformat(sentences_[i], std::make_format_args(name));
      for (const TokenMove& move : warpOf(carries_[i], grid, brief_.fidelity)) {
        for (const int stream : {1, static_cast<int>(pass.references.size())})
          pass.rope.warp.push_back({stream, move.from.y * grid.width + move.from.x, move.to.y, move.to.x});
      }
    }
    if (blends) {
      const std::string name = addStream(pasted_);
      pass.prompt += std::format("Blend {} into the scene, with matching light, contact and shadow.", name);
    }
    pass.rope = ablated(pass.rope.warp);
    return pass;
  }

  inference::RopeEdit round() const {
    const cv::Size grid = brief_.window.grid();
    std::vector<inference::Displacement> warp;
    for (Carry carry : carries_) {
      carry.mask = spread(carry.mask > 0, std::sqrt(cv::countNonZero(carry.mask)) * 0.6);
      for (const TokenMove& move : warpOf(carry, grid, brief_.fidelity))
        warp.push_back({1, move.from.y * grid.width + move.from.x, move.to.y, move.to.x});
    }
    return ablated(warp);
  }

 private:
  inference::RopeEdit ablated(const std::vector<inference::Displacement>& warp) const {
    inference::RopeEdit rope;
    if (!brief_.without.warp) rope.warp = warp;
    // The depth is that of the photo's camera, and would mislead from any other.
    if (brief_.without.depth || !brief_.edit.camera.still()) return rope;
    const cv::Mat1f gains = depthGains(targetDepth(depth_, carries_, brief_.fidelity), brief_.window.grid());
    rope.depth.assign(gains.begin(), gains.end());
    return rope;
  }

  const Brief& brief_;
  cv::Mat1f depth_;
  cv::Mat1b pasted_ = cv::Mat1b::zeros(depth_.size());
  std::vector<Carry> carries_;
  std::vector<std::string> sentences_;
};

}  // namespace

inference::RopeEdit ropeRound(const Brief& brief) {
  RopeBuilder builder(brief);
  for (const Item& item : brief.items()) {
    if (item.copy || !builder.carry(item)) builder.blend(item);
  }
  return builder.round();
}

Pass ropePass(const Brief& brief) {
  RopeBuilder builder(brief);
  Edit drafted = brief.edit;
  for (const Item& item : brief.items()) {
    const bool carries = brief.edit.camera.still() && !item.copy && !item.pose.reshapes() &&
                         !builder.full() && builder.carry(item);
    if (!carries) builder.blend(item);
    if (carries || (item.insert && item.insert->pasted)) std::erase(drafted.items, item);
  }
  return builder.finish(brief.draft(drafted));
}

}  // namespace restage
