#pragma once

#include <QIcon>
#include <QLabel>

namespace restage {

/// Gives the application its dark, neutral look. Call it before any window is made.
void applyTheme();

/// One of resources/icons; null if there is none of that name.
QIcon icon(const QString& name);

/// A label that never reads its text as markup. `role` names a rule of resources/style.qss.
QLabel* plainLabel(const QString& text = {}, const QString& role = {});

/// The same, wrapped.
QLabel* paragraph(const QString& text = {});

}  // namespace restage
