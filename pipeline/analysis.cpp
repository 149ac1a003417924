#include "pipeline/analysis.h"

#include "inference/device.h"
#include "inference/dpt.h"
#include "pipeline/depth/metric.h"
#include "pipeline/models/load.h"

namespace restage {
namespace {

/// Lines are found more exactly in a picture larger than the depth map.
constexpr int lineSide = 2 * analysisSide;

cv::Mat1f disparityOf(const Photo& photo, const Job& job) {
  const auto dpt = loadNetwork<inference::Dpt>("dpt", job);
  const cv::Mat3b picture = photo.srgb(photo.frame(), {dpt.side(), dpt.side()});
  const cv::Mat1f values(dpt.disparity(bytesOf(picture), pulseOf(job, "Measuring depth")), /*copyData=*/true);
  if (!cv::checkRange(values)) throw Error("The depth model gave values that are not numbers");
  return values.reshape(1, dpt.side());
}

/// False if the metric model is not in use, or makes nothing of this photo.
bool addMetricDepth(const Photo& photo, SpaceClues& clues, const Job& job) {
  try {
    const ModelStore store;
    if (!whyNotMetric(store, job).empty()) return false;
    const MetricDepth measured = measureDepth(store.get(metricModel(), job), photo, job);
    clues.depth = measured.depth;
    clues.depthFocal = measured.focal * photo.size().width / measured.depth.cols;
    return true;
  } catch (const Error&) {
    return false;
  }
}

SpaceClues cluesOf(const Photo& photo, int side) {
  return {photo.size(), photo.srgb(photo.frame(), fitted(photo.size(), side)), {}, photo.focalLength()};
}

}  // namespace

std::shared_ptr<const Space> measureSpace(const Photo& photo, const Job& job) {
  SpaceClues clues = cluesOf(photo, lineSide);
  if (!addMetricDepth(photo, clues, job)) clues.disparity = disparityOf(photo, job);
  return std::make_shared<Space>(solveSpace(clues, job));
}

std::shared_ptr<const Space> analyse(const Photo& photo, std::string& missing, const Job& job) {
  missing.clear();
  try {
    return measureSpace(photo, job);
  } catch (const Error& error) {
    missing = error.what() + std::string(". A level floor is assumed.");
  }
  return std::make_shared<Space>(solveSpace(cluesOf(photo, lineSide), job));
}

std::string describeDepthModel(const Job& job) {
  const std::string why = whyNotMetric(ModelStore(), job);
  return why.empty() ? "moge (MoGe-2), which passed its check on the sample photo"
                     : "dpt (DPT-large); moge " + why;
}

void chooseDevice(const std::string& device) {
  if (device == "cpu") inference::forgoGpu();
  if (device == "cuda" && !inference::usesGpu())
    throw Error("There is no GPU to use, only this: " + describeDevice());
}

std::string describeDevice() {
  return inference::describeDevice();
}

std::shared_ptr<const Space> assumedSpace(const Photo& photo) {
  return std::make_shared<Space>(solveSpace(cluesOf(photo, analysisSide)));
}

}  // namespace restage
