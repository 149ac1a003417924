#pragma once

#include "ui/commands.h"

namespace restage {

/// The current object's treatment, the repair tools and the clean plate. The caller takes ownership.
QWidget* makeRepairPanel(const Commands& commands, const Toolbox& toolbox, Document& document,
                         Canvas& canvas);

}  // namespace restage
