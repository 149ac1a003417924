#pragma once

#include "imaging/draft/view.h"
#include "imaging/stage.h"

namespace restage {

/// What an engine has drawn in one window, at the engine's size, and how to give it the photo's own detail at
/// any other. That detail is the ground's, and on the objects the draft's, bent to fit the engine's version
/// of them. Colours are perceptual; see toPerceptual.
struct Finish {
  View view;
  std::vector<Item> items;  ///< It holds while these are what changes its area, and the camera stays.
  CameraMove camera;

  cv::Mat3f picture;
  cv::Mat1f weight;  ///< Of the picture over the draft; zero where nothing changes.

  cv::Mat3f coarseGround;  ///< The ground and the draft less the detail that the picture lacks.
  cv::Mat3f coarseDraft;
  cv::Mat1f object;  ///< How much of the detail is the draft's.
  cv::Mat2f flow;    ///< From the picture to the draft, in pixels of the photo.
  cv::Mat3f gain;    ///< The factor on the detail. Empty if none is added.
  cv::Mat1f grainy;  ///< How much more of it is added, held to the size of `grain`.
  float grain = 0;

  /// In place of all that, the built-in engine gives the logarithms of gains in linear light: for the ground,
  /// and for the items at their new places. They are zero where nothing changes.
  cv::Mat3f groundLight;
  cv::Mat3f objectLight;

  /// Changes `frame`, which shows the draft of `edit` as `seen`. `edit` has no finishes.
  void apply(const Stage& stage, const Edit& edit, const View& seen, Frame& frame) const;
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
  cv::Mat3f draft_;  ///< These two as an engine sees them.
  cv::Mat3f ground_;
  cv::Mat1b region_;
  cv::Mat1f holes_;
  cv::Mat1f invented_;
  cv::Mat1f glass_;  ///< Where the draft's detail is the wrong one, since glass bends it.
  std::vector<cv::Mat1b> objects_;
};

}  // namespace restage
