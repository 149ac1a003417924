#pragma once

#include "document/document.h"

/// The document's named arrangements. Each of these is an undo step.
namespace restage {

/// Adds a copy of the current one, and shows that.
void duplicateArrangement(Document& document);
void showArrangement(Document& document, size_t index);
void renameArrangement(Document& document, const QString& name);
/// The last one stays.
void deleteArrangement(Document& document);

}  // namespace restage
