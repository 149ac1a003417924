#include "document/sample.h"

#include "pipeline/sample.h"

namespace restage {
namespace {

/// The sample's bare room: its floor, as far as a wall that faces the camera.
std::shared_ptr<const Space> sampleSpace(const Photo& photo) {
  constexpr double wallDepth = 8;
  const Sample known = bundledSample();
  Space space{
      {photo.size(), known.focal, known.centre}, known.floor, cv::Mat1f(fitted(photo.size(), analysisSide))};
  space.depth = 1 / cv::max(inverseDepthOf(known.floor, space.depthCamera()), 1 / wallDepth);
  return std::make_shared<const Space>(std::move(space));
}

}  // namespace

Source sampleSource() {
  const auto read = [](const Job& job) { return Photo::decode(bundledSample().file, "sample.jpg", job); };
  return {"sample.jpg", std::nullopt, read, sampleSpace};
}

}  // namespace restage
