#include "ui/action.h"

#include "ui/theme.h"

namespace restage {

QAction* makeAction(QObject* parent, const QString& name, const QString& text,
                    const QList<QKeySequence>& keys, const std::function<void()>& run) {
  auto* action = new QAction(icon(name), text, parent);
  action->setObjectName(name);
  action->setShortcuts(keys);
  action->setIconVisibleInMenu(false);
  if (!keys.isEmpty()) {
    action->setToolTip(
        QString("%1 (%2)").arg(action->iconText(), keys.front().toString(QKeySequence::NativeText)));
  }
  QObject::connect(action, &QAction::triggered, parent, run);
  return action;
}

}  // namespace restage
