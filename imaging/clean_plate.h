#pragma once

#include "imaging/draft/view.h"
#include "imaging/photo.h"

namespace restage {

/// Another shot from the same tripod, without some of the objects.
struct CleanPlate {
  std::optional<Photo> photo;  ///< Always set.
  cv::Matx33d fromPhoto;       ///< From the pixels of the photo that is edited to this one's.

  /// As `view` of the edited photo sees it.
  LinearImage seenBy(const View& view) const;
};

/// Throws Error, with `name` in it, for a `plate` that shows another scene or cannot be laid over `photo`.
std::shared_ptr<const CleanPlate> alignPlate(const Photo& photo, const Photo& plate, const std::string& name,
                                             const Job& job = {});

}  // namespace restage
