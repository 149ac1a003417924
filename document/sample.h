#pragma once

#include "document/source.h"

/// The bundled picture of a room, whose camera and floor are known.
namespace restage {

inline constexpr const char* samplePicture = ":/sample/room.jpg";

/// Its stand-in space has the true camera and floor, so size follows distance rightly even without models.
Source sampleSource();

}  // namespace restage
