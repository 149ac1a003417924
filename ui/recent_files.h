#pragma once

#include <QMenu>

#include "ui/file_flow.h"

namespace restage {

/// A menu of the photos and projects that were last opened or saved, in this run or an earlier one.
QMenu* makeRecentMenu(QWidget& window, Document& document, FileFlow& files);

}  // namespace restage
