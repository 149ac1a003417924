#pragma once

#include <array>
#include <memory>
#include <optional>

#include "imaging/photo/original.h"

/// All that is asked of lcms2.
namespace restage {

/// Whether `profile` is sound and is one for `model`.
bool describes(const Bytes& profile, ColourModel model);

enum class RgbSpace { srgb, adobeRgb, displayP3, rec2020 };

Bytes standardProfile(RgbSpace space);

/// A colour space that is a curve for each channel and then a matrix, as nearly every photo's is.
struct Shaper {
  std::array<std::vector<float>, 3> curves;  ///< Light, for every value that a sample can take.
  cv::Matx33f linearFromOwn = cv::Matx33f::eye();
};

/// Only for grey and RGB with whole-number samples. Without a profile they are sRGB.
std::optional<Shaper> shaperOf(const Original& original);

/// Any colour space to linear sRGB and back, slowly. Float samples without a profile are linear already.
/// Both directions take floats without alpha, in which 1 is the samples' full scale. Safe across threads.
class ProfileTransform {
 public:
  explicit ProfileTransform(const Original& original);

  /// Some profiles, such as those of scanners, lead only from the device. fromLinear needs the way back.
  bool isReversible() const { return backward_ != nullptr; }

  cv::Mat3f toLinear(const cv::Mat& own) const;
  cv::Mat fromLinear(const cv::Mat3f& linear) const;

 private:
  cv::Mat roughlyFromLinear(const cv::Mat3f& linear) const;

  std::shared_ptr<void> forward_, backward_;
  cv::Scalar units_;  ///< lcms2's value for each channel's full scale.
  int colours_;
};

}  // namespace restage
