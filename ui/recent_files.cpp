#include "ui/recent_files.h"

#include <QSettings>

#include "ui/dialogs.h"

namespace restage {
namespace {

constexpr const char* recentKey = "recent";
constexpr int mostRecent = 10;

void remember(const std::filesystem::path& path) {
  QSettings settings;
  QStringList names = settings.value(recentKey).toStringList();
  names.prepend(QFileInfo(path).absoluteFilePath());
  names.removeDuplicates();
  settings.setValue(recentKey, names.mid(0, mostRecent));
}

}  // namespace

QMenu* makeRecentMenu(QWidget& window, Document& document, FileFlow& files) {
  auto* menu = new QMenu(FileFlow::tr("Open Recent"), &window);
  menu->setObjectName("recent");
  QObject::connect(&document, &Document::saved, menu, remember);
  QObject::connect(&document, &Document::opened, menu, [&document] {
    if (document.source().file) remember(*document.source().file);
  });
  QObject::connect(menu, &QMenu::aboutToShow, menu, [menu, &files] {
    menu->clear();
    for (const QString& name : QSettings().value(recentKey).toStringList()) {
      menu->addAction(QDir::toNativeSeparators(name).replace('&', "&&").replace('\t', ' '), &files,
                      [&files, name] { files.open(Source::fromFile(pathOf(name))); });
    }
    const bool any = !menu->isEmpty();
    menu->addSeparator();
    menu->addAction(FileFlow::tr("Clear the List"), [] { QSettings().remove(recentKey); })->setEnabled(any);
  });
  return menu;
}

}  // namespace restage
