#include "pipeline/depth/metric.h"

#include "geometry/space.h"
#include "inference/moge.h"
#include "pipeline/models/load.h"
#include "pipeline/sample.h"

namespace restage {
namespace {

constexpr int tokens = 1800;  // about as many pixels as the depth map has

}  // namespace

const Model& metricModel() {
  return modelNamed("moge");
}

MetricDepth measureDepth(const std::filesystem::path& folder, const Photo& photo, const Job& job) {
  const cv::Size size = fitted(photo.size(), analysisSide);
  const cv::Mat3b picture = photo.srgb(photo.frame(), size);
  const inference::Moge::Points seen = loadNetwork<inference::Moge>(folder).points(
      bytesOf(picture), size.width, size.height, tokens, pulseOf(job, "Measuring depth"));
  const cv::Mat3f points = cv::Mat(seen.xyz).reshape(3, size.height);
  const cv::Mat1b valid = cv::Mat(seen.valid).reshape(1, size.height) > 0.5;
  std::optional<MetricDepth> measured;
  if (const std::optional<double> focal = photo.focalLength())
    measured = depthOfPoints(points, valid, seen.scale, *focal * size.width / photo.size().width);
  // The record may be wrong, as it is in a cropped photo.
  if (!measured) measured = depthOfPoints(points, valid, seen.scale, std::nullopt);
  if (!measured) throw Error("no camera fits its points");
  return *measured;
}

std::string checkOnSample(const std::filesystem::path& folder, const Job& job) {
  const Sample sample = bundledSample();
  const Photo photo = Photo::decode(sample.file, "the sample", job);
  try {
    return faultOf(measureDepth(folder, photo, job), {photo.size(), sample.focal, sample.centre},
                   sample.floor);
  } catch (const Error& error) {
    return error.what();
  }
}

std::string whyNotMetric(const ModelStore& store, const Job& job, bool again) {
  const Model& model = metricModel();
  if (store.state(model) != ModelState::installed) return "is not installed";
  std::optional<std::string> fault = again ? std::nullopt : store.verdict(model);
  if (!fault) {
    // A damaged file is not fetched again unasked.
    if (!store.verify(model, job)) return "is damaged";
    fault = checkOnSample(store.get(model, job), job);
    store.keepVerdict(model, *fault);
  }
  return fault->empty() ? "" : "failed its check on the sample photo: " + *fault;
}

}  // namespace restage
