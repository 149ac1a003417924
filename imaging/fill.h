#pragma once

#include <functional>
#include <memory>

#include "core/job.h"
#include "core/raster.h"
#include "geometry/surfaces.h"

namespace restage {

/// An object of which a hole hides a part. The masks are in the pixels of the task's image, and hold 0 or
/// 255.
struct Remnant {
  Mask certain;  ///< What shows of it, and the foot that it must have.
  Mask room;     ///< Where the rest of it may be: within the hole, or behind other objects.
};

/// A window of a photo with a hole in it. The masks have the image's size, and hold 0 or 255.
struct FillTask {
  LinearImage image;
  cv::Mat1b hole;  ///< What to replace.
  /// The part of the hole that was only in shadow. `image` still shows the right pattern there, but at a
  /// brightness and tint that cannot be trusted, and with remains of the shadow's edge.
  cv::Mat1b hinted;
  cv::Mat1b forbidden;  ///< Never copied from and never matched in brightness: other objects, their shadows.
  cv::Mat1b labels;     ///< As in Surfaces, at the image's size, the hole included.
  std::vector<Plane> planes;
  Camera camera;                  ///< For the pixels of `image`.
  std::vector<Remnant> remnants;  ///< Back to front. They are `forbidden` too.
  cv::Mat1b barred;               ///< Never copied from, though matched in brightness. May be empty.
};

/// Which parts of a task's picture go where in its hole. It is made once, and can then be painted piecemeal
/// and from a larger version of the picture. Immutable, and safe across threads.
class Fill {
 public:
  /// Gives an area of the picture.
  using Source = std::function<LinearImage(const cv::Rect&)>;

  /// The task's hole must not be empty. Its remnants are left out.
  Fill(const FillTask& task, const Job& job);

  /// Paints `hole`, some of the task's in a picture of `size`, into `result`, which covers its bounds.
  void paint(const cv::Size& size, const Source& source, const Mask& hole, LinearImage& result,
             const Job& job = {}) const;

 private:
  struct Plan;
  std::shared_ptr<const Plan> plan_;
};

/// The image with its hole filled from its own patches, plane by plane, and then each remnant completed
/// from its own. Other pixels keep their values.
/// The same task always gives the same result.
LinearImage fillHole(const FillTask& task, const Job& job = {});

/// Lays the part of `remnant` that the task's hole hides over `result`.
void complete(const FillTask& task, const Remnant& remnant, LinearImage& result, const Job& job);

/// `image`, with the object that is `visible` in it continued over `hidden`, a part of `room`. Empty if too
/// little of it shows.
LinearImage continued(const LinearImage& image, const cv::Mat1b& visible, const cv::Mat1b& room,
                      const cv::Mat1b& hidden, double focal, const Job& job, const cv::Mat1b& barred = {});

}  // namespace restage
