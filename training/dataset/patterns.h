#pragma once

#include "core/files.h"
#include "training/dataset/dice.h"

/// Generated textures, as picture files that repeat without a seam.
namespace restage::dataset {

/// In sRGB from 0 to 1, at most as saturated as `vividness`.
cv::Vec3f anyColour(Dice& dice, double vividness);

Bytes floorPattern(Dice& dice);
Bytes wallPattern(Dice& dice);
/// Print, stripes or mottling for an object.
Bytes skinPattern(Dice& dice);

}  // namespace restage::dataset
