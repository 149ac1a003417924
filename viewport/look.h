#pragma once

#include "scene/edit.h"

namespace restage {

/// How a tool wants the photo shown.
struct Appearance {
  enum class Wash { none, region, invented, matte, strokes };

  bool original = false;
  Wash wash = Wash::none;             ///< What is tinted.
  std::shared_ptr<const Mask> matte;  ///< For Wash::matte; may be null.
  std::vector<Stroke> strokes;        ///< Painted over the wash: those not yet part of it.
  bool moving = false;                ///< The picture follows the pointer: speed matters more than sharpness.

  bool operator==(const Appearance&) const = default;
};

}  // namespace restage
