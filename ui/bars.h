#pragma once

#include <QToolBar>

#include "ui/commands.h"

/// The window's furniture round the canvas. The caller takes ownership of each piece.
namespace restage {

/// Along the top: files, undo, the tool's options, ways of looking, and Export.
QToolBar* makeTopBar(const Commands& commands, Toolbox& toolbox, Canvas& canvas);

/// Down the left: the tools.
QToolBar* makeToolBar(const Toolbox& toolbox);

/// Down the right: the objects with the numbers that go with the tool, and the engines.
QWidget* makeSidePanel(const Commands& commands, const Toolbox& toolbox, Document& document, Canvas& canvas);

}  // namespace restage
