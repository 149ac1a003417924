#include "training/evaluate/measures.h"

#include <opencv2/imgproc.hpp>

#include "pipeline/models/load.h"

namespace restage {
namespace {

using inference::PictureEncoder;

constexpr std::array places{"target", "source", "background"};

/// One unit vector in each row.
cv::Mat1f featuresOf(const PictureEncoder& encoder, const cv::Mat3b& picture, const cv::Size& size) {
  const cv::Mat3b input = resized(picture, size).clone();
  const std::vector<float> values = encoder.features(bytesOf(input), size.height, size.width);
  cv::Mat1f rows = cv::Mat(values, true).reshape(1, static_cast<int>(values.size()) / encoder.width());
  for (int row = 0; row < rows.rows; ++row) cv::normalize(rows.row(row), rows.row(row));
  return rows;
}

/// RoPEMover's: of the object's new place, its old one, and the rest.
void addLikeness(Json& scores, const std::string& name, const PictureEncoder& encoder, const Case& pair,
                 const cv::Mat3b& result, const cv::Mat3b& target) {
  const std::array boxes{pair.targetMask.bounds(),
                         pair.masks.empty() ? cv::Rect() : pair.masks.front().bounds()};
  for (size_t place = 0; place < places.size(); ++place) {
    if (place < boxes.size() && boxes[place].empty()) continue;
    const auto featureOf = [&](const cv::Mat3b& picture) {
      cv::Mat3b part = place < boxes.size() ? picture(boxes[place]) : picture.clone();
      for (size_t box = 0; place == boxes.size() && box < boxes.size(); ++box) part(boxes[box]).setTo(0);
      return featuresOf(encoder, part, {PictureEncoder::side, PictureEncoder::side}).row(0);
    };
    scores[name + '_' + places[place]] = featureOf(result).dot(featureOf(target));
  }
}

/// Thinking in Boxes': patches' likeness on and off the object, and how far its parts are from where they
/// belong.
void addPatchMeasures(Json& scores, const PictureEncoder& dino, const Case& pair, const cv::Mat3b& result,
                      const cv::Mat3b& target) {
  const cv::Size frame = result.size();
  const double scale = 32.0 / std::max(frame.width, frame.height);
  const cv::Size grid(std::max(1, cvRound(frame.width * scale)), std::max(1, cvRound(frame.height * scale)));
  const auto patchesOf = [&](const cv::Mat3b& picture) -> cv::Mat1f {
    return featuresOf(dino, picture, grid * PictureEncoder::patch).rowRange(1, grid.area() + 1);
  };
  const cv::Mat1f ours = patchesOf(result), theirs = patchesOf(target);
  cv::Mat1f likeness;
  cv::reduce(ours.mul(theirs), likeness, 1, cv::REDUCE_SUM);
  const cv::Mat1b subject = cv::Mat1b(coverageAt(pair.targetMask, frame, grid) > 63).reshape(1, grid.area());
  scores["dino_masked_background"] = cv::mean(likeness, ~subject)[0];
  if (!cv::hasNonZero(subject)) return;
  scores["dino_masked_subject"] = cv::mean(likeness, subject)[0];
  if (pair.masks.empty()) return;
  const cv::Mat1f before = patchesOf(pair.source.srgb(frameOf(frame), frame));
  const cv::Mat1b object = coverageAt(pair.masks.front(), frame, grid);
  std::vector<double> distances;
  for (int patch = 0; patch < grid.area(); ++patch) {
    if (object(patch) < 64) continue;
    const auto matchIn = [&](const cv::Mat1f& patches) {
      cv::Point best;
      cv::minMaxLoc(cv::Mat(patches * before.row(patch).t()).reshape(1, grid.height), nullptr, nullptr,
                    nullptr, &best);
      return best;
    };
    distances.push_back(cv::norm(matchIn(ours) - matchIn(theirs)) / scale);
  }
  if (!distances.empty()) scores["mean_distance"] = cv::mean(distances)[0];
}

double overlapOf(const Case& pair, const cv::Mat3b& result, const Job& job) {
  const cv::Rect box = pair.targetMask.bounds();
  const cv::Mat1b found =
      resized(Selector(Photo::fromSrgb(result), job).outline({.rect = box}, nullptr), result.size()) > 127;
  const double shared = cv::countNonZero(found(box));
  return shared / (box.area() + cv::countNonZero(found) - shared);
}

}  // namespace

double psnrOf(const cv::Mat3b& picture, const cv::Mat3b& truth) {
  return std::min(100.0, cv::PSNR(picture, truth));
}

double ssimOf(const cv::Mat3b& picture, const cv::Mat3b& truth) {
  constexpr int side = 7;
  constexpr double c1 = 2.55 * 2.55, c2 = 7.65 * 7.65, unbiased = side * side / (side * side - 1.0);
  if (std::min(picture.rows, picture.cols) < side) throw Error("It is too small to score");
  const auto mean = [](const cv::Mat& values) {
    cv::Mat result;
    cv::blur(values, result, {side, side});
    return result(grown(frameOf(values.size()), -side / 2));
  };
  double sum = 0;
  for (int channel = 0; channel < 3; ++channel) {
    cv::Mat1b one, other;
    cv::extractChannel(picture, one, channel);
    cv::extractChannel(truth, other, channel);
    const cv::Mat1d x = one, y = other, mx = mean(x), my = mean(y), product = mx.mul(my),
                    squares = mx.mul(mx) + my.mul(my);
    const cv::Mat1d covariance = (mean(x.mul(y)) - product) * unbiased,
                    variances = (mean(x.mul(x) + y.mul(y)) - squares) * unbiased;
    sum += cv::mean((2 * product + c1).mul(2 * covariance + c2) / (squares + c1).mul(variances + c2))[0];
  }
  return sum / 3;
}

Judge::Judge(bool pixelsOnly, const Remark& remark, const Job& job) {
  if (pixelsOnly) return;
  try {
    dino_ = loadNetwork<PictureEncoder>("dino", job);
    if (ModelStore().state(modelNamed("clip")) == ModelState::installed)
      clip_ = loadNetwork<PictureEncoder>("clip", job);
  } catch (const Error& error) {
    remark(error.what() + std::string(". Its measures are left out."));
  }
}

Json Judge::measure(const Case& pair, const cv::Mat3b& result, const Job& job) const {
  Json scores = legend();
  for (Json& score : scores) score = nullptr;
  if (!pair.target) return scores;
  const cv::Mat3b target = pair.target->srgb(pair.target->frame(), result.size());
  scores["psnr"] = psnrOf(result, target);
  scores["ssim"] = ssimOf(result, target);
  if (const Mask& mask = pair.targetMask; !mask.empty()) {
    const cv::Mat1b inside = mask.pixels > 127;
    scores["warp_error"] = cv::norm(result(mask.bounds()), target(mask.bounds()), cv::NORM_L1, inside) /
                           (3 * 255.0 * cv::countNonZero(inside));
    if (dino_) scores["iou"] = overlapOf(pair, result, {job.stop});
  }
  if (clip_) addLikeness(scores, "clip", *clip_, pair, result, target);
  if (dino_) {
    addLikeness(scores, "dino", *dino_, pair, result, target);
    addPatchMeasures(scores, *dino_, pair, result, target);
  }
  return scores;
}

Json Judge::legend() const {
  const Json exact{{"network", nullptr}, {"comparable", true}};
  const auto missing = [](const char* why) { return Json{{"network", nullptr}, {"missing", why}}; };
  const auto substitute = [&](bool loaded, const char* model, const char* original) {
    return loaded ? Json{{"network", modelNamed(model).repository},
                         {"comparable", false},
                         {"in_place_of", original}}
                  : missing(model == std::string("clip") ? "needs: restage models get clip"
                                                         : "its network was not loaded");
  };
  const bool dino = dino_.has_value();
  Json legend{{"psnr", exact}, {"ssim", exact}, {"warp_error", exact}};
  for (const std::string place : places)
    legend["dino_" + place] = substitute(dino, "dino", "RoPEMover's DINO");
  for (const std::string place : places)
    legend["clip_" + place] = substitute(clip_.has_value(), "clip", "RoPEMover's CLIP");
  legend["dino_masked_subject"] = legend["dino_masked_background"] =
      substitute(dino, "dino", "DINOv3 ViT-B/16");
  legend["mean_distance"] = substitute(dino, "dino", "DIFT");
  legend["iou"] = substitute(dino, "sam", "SAM 3");
  for (const char* name : {"angular_error", "lpips", "dreamsim"})
    legend[name] = missing("Restage does not have its network");
  return legend;
}

}  // namespace restage
