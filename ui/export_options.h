#pragma once

#include <QWidget>

#include "imaging/photo.h"

namespace restage {

/// Asks for a preset and its values, starting from the last ones, and passes them on. It does not block.
void askExportOptions(QWidget& window, const std::function<void(const ExportOptions&)>& chosen);

}  // namespace restage
