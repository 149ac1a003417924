#pragma once

#include "document/document.h"

/// What the artist can do to the selected objects without the pointer. Each is one undo step.
namespace restage {

inline constexpr double smallestScale = 0.05;
inline constexpr double largestScale = 10;

/// Moves by `pixels`. Nudges in a row are one step.
void nudge(Document& document, const cv::Point2d& pixels);
/// Gives the current object a typed pose; the others move and scale by as much.
void setPose(Document& document, const Pose& pose);
/// Adds a copy beside each, and selects the copies.
void duplicate(Document& document);
/// Takes them out of the picture. Originals stay in the list, so that they can be restored.
void removeSelected(Document& document);
/// Takes one object out of the picture or restores it.
void setRemoved(Document& document, int id, bool removed);
/// Returns them to where and how the photo shows them.
void putBack(Document& document);
/// Brings them forward by `steps`, or sends them backward if negative.
void reorder(Document& document, int steps);
void selectAll(Document& document);
/// Selects `id` as well, or deselects it if it is selected.
void toggleSelected(Document& document, int id);

}  // namespace restage
