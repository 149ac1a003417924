#include "ui/editor.h"

#include <QApplication>
#include <QMainWindow>

namespace restage {

int runEditor(int argc, char** argv, const std::optional<std::filesystem::path>& photo) {
  const QApplication application(argc, argv);
  QMainWindow window;
  if (photo) window.setWindowFilePath(QString::fromStdString(photo->string()));
  window.show();
  return QApplication::exec();
}

}  // namespace restage
