#pragma once

#include "geometry/carry.h"
#include "imaging/draft/cast.h"
#include "pipeline/engine.h"
#include "pipeline/engines/window.h"

namespace restage {

/// One window of an edit.
struct Brief {
  const Stage& stage;
  const Space& space;
  const Edit& edit;
  EngineWindow window;
  Fidelity fidelity = Fidelity::exact;
  Ablations without;

  /// The draft of `shown`, at the window's size.
  cv::Mat3b draft(const Edit& shown) const;
  /// The coverage of `matte`, at the window's size.
  cv::Mat1b coverage(const Mask& matte) const;
  const Figure& figureOf(const Item& item) const { return *stage.parts().find(item)->figure; }
  /// The items that change something in the window.
  std::vector<Item> items() const;
};

/// What an engine is given for one run.
struct Pass {
  std::string prompt;
  /// At the window's size. The first is empty where it is the result of the pass before.
  std::vector<cv::Mat3b> references;
  inference::RopeEdit rope;
};

inference::Picture pictureOf(const cv::Mat3b& pixels);
cv::Mat3b pixelsOf(const inference::Picture& picture);

/// The runs that draw the window, in order. What a conditioning cannot express, the draft draws into its
/// photo.
std::vector<Pass> passesFor(Conditioning conditioning, const Brief& brief);

/// What the windows must hold. A conditioning that moves an object must see both of its places in one.
std::vector<cv::Rect> areasOf(const Stage& stage, const Edit& edit, Conditioning conditioning);

/// The pass for a photo and two layouts that are drawn already, all of the photo's size.
Pass givenLayoutPass(const EngineWindow& window, const Photo& photo, const std::array<cv::Mat3b, 2>& layouts,
                     const Ablations& without);

Pass ropePass(const Brief& brief);
/// The depth after the edit, and a warp of stream 1 that takes each item's surroundings along with it.
inference::RopeEdit ropeRound(const Brief& brief);
std::vector<Pass> layoutPasses(const Brief& brief);

}  // namespace restage
