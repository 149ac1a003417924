#pragma once

#include "ui/number_form.h"

/// The typed values of the side panel. The caller takes ownership of each form.
namespace restage {

/// The current object's pose and size. Tilt and roll show while `tilting` is checked.
NumberForm* makePoseForm(Document& document, QAction& tilting);

/// The numbers of the current object's treatment.
NumberForm* makeTreatmentForm(Document& document);

NumberForm* makeCameraForm(Document& document);

/// The lens, the floor and a known length.
NumberForm* makeSpaceForm(Document& document);

}  // namespace restage
