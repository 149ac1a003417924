#pragma once

#include "imaging/draft/view.h"
#include "imaging/stage.h"

namespace restage {

/// What an engine has changed in one window of the draft, at the engine's size. It is laid over the draft at
/// any size, so that the photo's own detail shows wherever the engine drew the same thing. The maps hold
/// perceptual values; see toPerceptual.
struct Finish {
  View view;
  std::vector<Item> items;  ///< It holds while these are what changes its area, and the camera stays.
  CameraMove camera;

  cv::Mat3f coarse;  ///< The draft without the detail that the engine's picture lacks.
  cv::Mat3f change;  ///< Added to the draft.
  cv::Mat3f gain;    ///< Times the draft's detail, which is then added too; -1 takes that away.
  cv::Mat1f grainy;  ///< How much of that detail comes back, held to the size of `grain`.
  float grain = 0;
  cv::Mat1f weight;  ///< Zero where nothing changes. The other maps are multiplied by it already.

  /// Changes `frame`, which shows the draft as `seen`.
  void apply(const View& seen, Frame& frame) const;
};

/// Makes the finishes of one window of an edit from what an engine draws there.
class Finisher {
 public:
  /// `edit` has no finishes, and `view` covers whole pixels of the frame.
  Finisher(const Stage& stage, const Edit& edit, const View& view);

  /// `drawn` is in sRGB at the view's size. It may be a few pixels off, and have a colour cast.
  Finish finish(const cv::Mat3b& drawn, const Job& job = {}) const;
  /// For a rough picture of any size, which is shown as it is.
  Finish glimpse(const cv::Mat3b& drawn) const;

 private:
  Finish blank_;
  cv::Size frame_;
  cv::Mat3f seen_;  ///< The draft as an engine sees it.
  cv::Mat1b region_;
  cv::Mat1b guessed_;  ///< Holes, and surfaces that the photo never saw.
  std::vector<cv::Mat1f>
      carried_;  ///< The coverage of each object that shows its own pixels and keeps its shape.
};

}  // namespace restage
