#include "ui/editor.h"

#include <QApplication>

#include "ui/main_window.h"
#include "ui/theme.h"

namespace restage {

int runEditor(int argc, char** argv, const std::optional<std::filesystem::path>& photo) {
  const QApplication application(argc, argv);
  QApplication::setApplicationName("Restage");
  applyTheme();
  MainWindow window;
  window.show();
  if (photo) window.document().open(Source::fromFile(*photo));
  return QApplication::exec();
}

}  // namespace restage
