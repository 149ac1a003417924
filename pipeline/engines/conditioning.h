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

/// The runs that draw the window, in order. What a conditioning cannot express, the draft draws into its
/// photo.
std::vector<Pass> passesFor(Conditioning conditioning, const Brief& brief);

Pass ropePass(const Brief& brief);
std::vector<Pass> layoutPasses(const Brief& brief);

}  // namespace restage
