#pragma once

#include "document/document.h"
#include "geometry/mount.h"

/// How the artist corrects what was estimated. Each is one undo step.
namespace restage {

/// Changes the treatment of the selected objects. Steps of one `name` in a row are one.
void treat(Document& document, const QString& name, const std::function<void(Treatment&)>& change);
/// The share of the current object's light that its support mirrors; nothing until that has been looked for.
std::optional<double> reflectionOf(const Document& document);

/// Has the selected objects be selected together from now on, or if they are, no longer.
void toggleGroup(Document& document);
/// Has them stay behind when what they stand on moves.
void release(Document& document);
/// Has the current object slide along the wall behind it or the ceiling over it.
void mount(Document& document, Mount support);

/// Aligns another shot from the same place, and fills holes from it.
void importCleanPlate(Document& document, const Source& source);
void dropCleanPlate(Document& document);

/// Adds the vanishing lines, along the floor as it lies now, or takes them away.
void toggleGuides(Document& document);

}  // namespace restage
