#pragma once

#include "inference/picture_encoder.h"
#include "training/case.h"
#include "training/dataset.h"

namespace restage {

/// For equal pictures it is 100.
double psnrOf(const cv::Mat3b& picture, const cv::Mat3b& truth);
/// With scikit-image's defaults: a 7 by 7 window, and the mean over the channels.
double ssimOf(const cv::Mat3b& picture, const cv::Mat3b& truth);

/// The papers' measures.
class Judge {
 public:
  /// Gets DINOv2 if need be, and takes CLIP if it is installed. What cannot be had is remarked on, and left
  /// out.
  Judge(bool pixelsOnly, const Remark& remark, const Job& job);

  /// Every measure of `result`, with null for those that were not computed.
  Json measure(const Case& pair, const cv::Mat3b& result, const Job& job) const;

  /// For each measure: its network, whether it can be compared with the papers', or why it is missing.
  Json legend() const;

 private:
  std::optional<inference::PictureEncoder> dino_, clip_;
};

/// A case in the report.
struct Exhibit {
  std::string name;
  std::vector<std::pair<std::string, Bytes>> pictures;  ///< Their captions and JPEG files.
};

/// One page that needs no other file, with the worst cases first. `scores` is what `evaluate` prints.
std::string reportOf(const Json& scores, std::vector<Exhibit> exhibits);

}  // namespace restage
