#pragma once

#include <span>

#include "core/raster.h"
#include "inference/runtime.h"
#include "pipeline/models/store.h"

namespace restage {

/// The result of `work`, whose failures become Errors.
template <class Work>
auto inferring(const Work& work) {
  try {
    return work();
  } catch (const inference::Failure& error) {
    throw Error(error.what());
  }
}

/// Loads the checkpoint in `folder`. Throws Error, in one line, if that fails.
template <class Network>
Network loadNetwork(const std::filesystem::path& folder) {
  return inferring([&] { return Network(folder); });
}

/// The same after getting the model of that name.
template <class Network>
Network loadNetwork(const std::string& name, const Job& job) {
  return loadNetwork<Network>(ModelStore().get(modelNamed(name), job));
}

/// A continuous picture as the networks take it.
inline std::span<const uint8_t> bytesOf(const cv::Mat3b& picture) {
  CV_Assert(picture.isContinuous());
  return {picture.data, picture.total() * picture.elemSize()};
}

inline inference::Pulse pulseOf(const Job& job, const std::string& activity) {
  return [&job, activity](double fraction) { job.report(activity, fraction); };
}

}  // namespace restage
