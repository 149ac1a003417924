#pragma once

#include "document/document.h"

/// What the artist can do to the selected objects without the pointer. Each is one undo step.
namespace restage {

inline constexpr double smallestScale = 0.05;
inline constexpr double largestScale = 10;
/// In degrees, for the floor's tilt and roll.
inline constexpr double steepestCorrection = 80;

/// Moves by `pixels`. Nudges in a row are one step.
void nudge(Document& document, const cv::Point2d& pixels);
/// Gives the current object a typed pose; the others change by as much. Steps of one `name` in a row are one.
void setPose(Document& document, const QString& name, const Pose& pose);
/// Adds a copy beside each, and selects the copies.
void duplicate(Document& document);
/// Takes them out of the picture. Originals stay in the list, so that they can be restored.
void removeSelected(Document& document);
/// Takes them out of the list, so that the photo shows them as it did.
void unmarkSelected(Document& document);
/// Takes one object out of the picture or restores it.
void setRemoved(Document& document, int id, bool removed);
/// Returns them to where and how the photo shows them.
void putBack(Document& document);
/// Brings them forward by `steps`, or sends them backward if negative.
void reorder(Document& document, int steps);
/// Makes the next face counter-clockwise their red front. Nothing moves.
void turnFront(Document& document);
/// Stands them on the top of the object `base`, at `spot`, and has them go along with it from then on.
void setOnTop(Document& document, int base, const Vec3& spot);
/// Has the current object's box fitted again, in place of the artist's own.
void refitBox(Document& document);
/// The camera as shown. One that has neither moved nor been given a pivot gets the current object for its
/// pivot, or else the middle of the photo.
CameraMove aimedCamera(const Document& document);
/// Steps of one `name` in a row are one, if they `merge`.
void moveCamera(Document& document, const QString& name, const CameraMove& move,
                Document::Merge merge = Document::Merge::never);
/// Ends a look round or, if there is none, returns the camera to where the photo was taken.
void goHome(Document& document);
/// `composition` with another correction, in which everything stays as high as it was in the picture.
Composition withCorrection(const Document& document, const Correction& correction);
void selectAll(Document& document);
/// Makes `id` the current object. If it is not selected, it becomes the selection.
void makeCurrent(Document& document, int id);
/// Selects `id` as well, or deselects it if it is selected.
void toggleSelected(Document& document, int id);

}  // namespace restage
