#pragma once

#include <QImage>

#include "viewport/scene/sketch.h"

namespace restage {

/// A small picture of the photo's whole frame: white where nothing stands in front of `floor`, else black.
QImage floorSight(const Sketch::Floor& floor);

}  // namespace restage
