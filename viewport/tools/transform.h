#pragma once

#include "document/document.h"
#include "viewport/tool.h"

/// Moving and scaling the selection, as the select and move tools share it.
namespace restage {

/// The object that a drag from `pointer` takes along: the one under it, or else a selected one whose frame it
/// is in.
std::optional<int> grabbable(const Document& document, const Pointer& pointer);

/// Drags the object `id`, and with it the rest of the selection. If it is not selected, it becomes the
/// selection.
std::unique_ptr<Gesture> startMove(Document& document, int id, const Pointer& pointer);

/// Scales the selection if `pointer` is on a corner handle; null otherwise.
std::unique_ptr<Gesture> startScale(Document& document, const Pointer& pointer);

/// The cursor over a handle or an object; `elsewhere` if over neither.
Qt::CursorShape transformCursor(const Document& document, const Pointer& pointer, Qt::CursorShape elsewhere);

/// The outlines of the selection.
void drawOutlines(const Document& document, Overlay& overlay);

/// Those, and the selection's frame and handles.
void drawSelection(const Document& document, Overlay& overlay);

/// `by` without the smaller of its two parts.
cv::Point2d alongOneAxis(const cv::Point2d& by);

/// The factor by which a drag from `from` to `to` scales about `pivot`.
double growthOf(const cv::Point2d& pivot, const cv::Point2d& from, const cv::Point2d& to);

/// Tells a click from a drag: it becomes `drag`, which may be null, once the pointer has left the spot, and
/// calls `click` if it never does.
std::unique_ptr<Gesture> clickOrDrag(const Pointer& pressed, std::function<void()> click,
                                     std::function<std::unique_ptr<Gesture>()> drag);

}  // namespace restage
