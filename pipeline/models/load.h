#pragma once

#include <span>

#include "core/raster.h"
#include "inference/runtime.h"
#include "pipeline/models/store.h"

namespace restage {

/// Gets the model of that name and loads it. Throws Error, in one line, if either fails.
template <class Network>
Network loadNetwork(const std::string& name, const Job& job) {
  try {
    return Network(ModelStore().get(modelNamed(name), job));
  } catch (const inference::CheckpointError& error) {
    throw Error(error.what());
  }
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
