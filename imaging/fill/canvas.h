#pragma once

#include "imaging/fill.h"
#include "imaging/fill/copy.h"
#include "imaging/fill/tones.h"

namespace restage::fill {

/// The side of the squares of a canvas that are filled from one copy each.
inline constexpr int cellSide = 4;

/// A task at the modest size at which copies are chosen, with all that the choice depends on.
/// Looks and costs are in units of `contrast`.
struct Canvas {
  Tones tones;  ///< Continued smoothly over whatever is not usable.
  cv::Mat1b hole;
  cv::Mat1b usable;     ///< Neither in the hole nor forbidden.
  cv::Mat1f clearance;  ///< The distance to the nearest pixel that is not usable, or is barred.

  float contrast = 1;  ///< The strength of the texture round the hole, in tones.
  Looks looks;         ///< In the hole, what hints and lines say of it.
  Looks softLooks;     ///< The same, blurred.
  cv::Mat1f leeway;    ///< How far the true look may be from `looks`, squared.
  cv::Mat1f trust;     ///< How closely a copy must match `looks`, from 0 to 1. Zero far from the hole.

  cv::Mat1b labels;
  /// For each plane, the line whose product with a pixel is proportional to the inverse depth there.
  std::vector<cv::Vec3f> horizons;
  /// By label, how unfit each pixel is as a source for it. Empty for labels far from the hole.
  std::vector<cv::Mat1f> foreign;
  cv::Mat1f labelTrust;
  cv::Mat1f bridged;  ///< How surely a line passes, from 0 to 1. There it overrules labels and expectations.

  Looks expected;    ///< The soft look that each pixel of the hole should have, going by its surroundings.
  Looks tolerance;   ///< How much those surroundings vary.
  cv::Mat1f rarity;  ///< How unlike the rest of its surface each pixel is, from 0 to 1.
  cv::Mat1f remoteness;  ///< How little the edge of the hole says about each pixel in it, from 0 to 1.

  bool contains(const cv::Point& pixel) const { return frameOf(hole.size()).contains(pixel); }

  /// As much of a `difference` in look as light can account for.
  Look relightFor(const Look& difference) const;

  /// The cost of filling the cell round `pixel` from `copy`, seams aside; nothing where it has no source.
  std::optional<float> cost(const Copy& copy, const cv::Point& pixel) const;
};

/// The canvas of a task whose hole is not empty.
Canvas canvasFor(const FillTask& task, const Job& job);

}  // namespace restage::fill
