#pragma once

#include <gmock/gmock.h>

#include "imaging/photo/formats.h"

namespace restage {

/// Every value that the type can take, or 0 to 1 for floats.
inline cv::Mat noise(const cv::Size& size, int type, uint64_t seed = 1) {
  cv::Mat samples(size, type);
  const double top = samples.depth() == CV_32F ? 1 : fullScale(samples.depth()) + 1;
  cv::RNG(seed).fill(samples, cv::RNG::UNIFORM, 0, top);
  return samples;
}

inline Original pictureOf(const cv::Mat& samples, ColourModel model = ColourModel::rgb,
                          const Bytes& profile = {}) {
  return {.samples = samples.clone(),
          .model = model,
          .bits = 8 * static_cast<int>(samples.elemSize1()),
          .profile = profile};
}

/// The bytes of `picture` in the format that `name`'s extension stands for.
inline Bytes fileOf(const Original& picture, const std::filesystem::path& name) {
  return encodeAs(formatFor(name, picture.samples.size()), picture, {}, {});
}

inline Original originalIn(const Bytes& file) {
  return decodeOriginal(file, "file", {});
}

/// The largest difference between two samples; infinite if the sizes or types differ.
inline double difference(const cv::Mat& a, const cv::Mat& b) {
  return a.size() == b.size() && a.type() == b.type() ? cv::norm(a, b, cv::NORM_INF) : INFINITY;
}

/// Matches a function that throws an Error of one line, with `cause` in it.
inline auto refuses(const std::string& cause) {
  using testing::HasSubstr;
  return testing::ThrowsMessage<Error>(testing::AllOf(HasSubstr(cause), testing::Not(HasSubstr("\n"))));
}

}  // namespace restage
