#pragma once

#include "geometry/json.h"
#include "geometry/layout_image.h"
#include "training/dataset/truth.h"

namespace restage::dataset {

/// The files of one case folder.
class CaseFiles {
 public:
  void addPicture(const std::string& name, const cv::Mat& srgb);
  /// In 16-bit millimetres.
  void addDepth(const std::string& name, const cv::Mat1f& metres);
  void addLayouts(const Space& space, std::span<const StagedBox> boxes,
                  const Eigen::Isometry3d& targetFromSource);

  /// Makes `folder` appear with all of them and case.json.
  void write(const std::filesystem::path& folder, const Job& job) const;

  Json description;

 private:
  std::vector<Output> files_;
};

/// The shift of a mask's centroid and the root of its growth, as RoPEMover takes them.
Json dragBetween(const cv::Mat1b& from, const cv::Mat1b& to);

/// The words for an edit of that kind to the thing called `name`.
std::string promptFor(const std::string& kind, const std::string& name, const Json& edit,
                      const cv::Size& size);

CaseFiles filesOf(const Pair& pair, const cv::Mat3b& source, const cv::Mat3b& target);

}  // namespace restage::dataset
