#pragma once

#include <QMainWindow>
#include <QMenu>

#include "ui/file_flow.h"
#include "ui/toolbox.h"

namespace restage {

/// Every command with its key, in the window's menus, and enabled while it can be used.
class Commands : public QObject {
  Q_OBJECT

 public:
  Commands(QMainWindow& window, Document& document, Canvas& canvas, FileFlow& files, Toolbox& toolbox);

  /// For showing a command elsewhere too.
  QAction* named(const QString& name) const { return findChild<QAction*>(name); }

 private:
  enum class Needs { nothing, photo, selection };

  QAction* add(QMenu& menu, Needs needs, const QString& name, const QString& text,
               const QList<QKeySequence>& keys, const std::function<void()>& run);
  /// A command that stays checked, and needs a photo.
  QAction* addSwitch(QMenu& menu, const QString& name, const QString& text, const QList<QKeySequence>& keys,
                     const std::function<void(bool)>& set);
  void addFileMenu(QMenu& menu, QWidget& window, FileFlow& files);
  void addEditMenu(QMenu& menu);
  void addObjectMenu(QMenu& menu, FileFlow& files);
  void addBoxMenu(QMenu& menu, Toolbox& toolbox);
  void addSceneMenu(QMenu& menu, QWidget& window, Toolbox& toolbox);
  void addToolMenu(QMenu& menu, Toolbox& toolbox);
  void addViewMenu(QMenu& menu);
  void updateEnabled();

  Document& document_;
  Canvas& canvas_;
  std::vector<std::pair<QAction*, Needs>> actions_;
};

}  // namespace restage
