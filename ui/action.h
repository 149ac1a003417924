#pragma once

#include <QAction>
#include <functional>

namespace restage {

/// An action that `parent` owns. `name` is its object name and, where resources/icons has one, its icon's.
QAction* makeAction(QObject* parent, const QString& name, const QString& text,
                    const QList<QKeySequence>& keys, const std::function<void()>& run);

}  // namespace restage
