#pragma once

#include "document/document.h"

/// The ways in which objects of the photo come into the list. Each is one undo step.
namespace restage {

/// Marks the object that `prompt` points at, and selects it. Unless it is to stand `besideSelection`, it
/// takes the place of those that were only looked at.
void mark(Document& document, Prompt prompt, bool besideSelection);

/// Marks the object that the photo shows in `box`, which becomes its own. Without the selection model, the
/// object is all that the box covers.
void markWithin(Document& document, const Box& box);

/// Proposes each thing that stands where the current object does or, without one, on any level surface. It
/// waits for the models, and ends in `told` or `failed`.
void findObjects(Document& document);

}  // namespace restage
