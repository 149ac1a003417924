#pragma once

#include "document/document.h"
#include "viewport/tools/handles.h"

/// What the handles of the current object's box do. `scene` is how the box tool shows the document at the
/// press. The rest of the selection goes along, except in a resize, a tilt or a roll, and while fitting.
namespace restage {

/// Slides the box along its support, by the point of it that is under `pointer`.
std::unique_ptr<Gesture> startSlide(Document& document, const Preview& scene, const BoxOptions& options,
                                    const Pointer& pointer);

std::unique_ptr<Gesture> startHandle(Document& document, const Preview& scene, const BoxOptions& options,
                                     const Handle& handle, const Pointer& pointer);

}  // namespace restage
