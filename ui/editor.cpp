#include "ui/editor.h"

#include <QApplication>
#include <QPushButton>
#include <QSettings>
#include <QStandardPaths>
#include <QTranslator>

#include "document/recovery.h"
#include "ui/dialogs.h"
#include "ui/main_window.h"
#include "ui/theme.h"

namespace restage {
namespace {

/// Offers the newest work that a crash has left. Any other comes at a later start.
void offerRecovery(MainWindow& window, Recovery& recovery) {
  const std::vector<Recovery::Orphan> orphans = recovery.orphans();
  if (orphans.empty()) return;
  const Recovery::Orphan& orphan = orphans.front();
  QMessageBox* box = makeQuestion(window, MainWindow::tr("Recover the Work?"),
                                  MainWindow::tr("Restage ended with unsaved work, last kept on %1.")
                                      .arg(QLocale().toString(orphan.written, QLocale::ShortFormat)));
  QPushButton* recover = box->addButton(MainWindow::tr("Recover"), QMessageBox::AcceptRole);
  box->setDefaultButton(recover);
  QObject::connect(recover, &QPushButton::clicked, &recovery,
                   [&recovery, orphan] { recovery.restore(orphan); });
  QObject::connect(box->addButton(MainWindow::tr("Discard"), QMessageBox::DestructiveRole),
                   &QPushButton::clicked, [orphan] { QFile::remove(orphan.file); });
  box->addButton(MainWindow::tr("Later"), QMessageBox::RejectRole);
  box->open();
}

}  // namespace

int runEditor(int argc, char** argv, const std::optional<std::filesystem::path>& photo) {
  const QApplication application(argc, argv);
  QApplication::setOrganizationName("restage");
  QApplication::setApplicationName("restage");
  QApplication::setDesktopFileName("restage");
  QTranslator translator;
  if (translator.load(QLocale(), "restage", "_",
                      QApplication::applicationDirPath() + "/../share/restage/translations"))
    QApplication::installTranslator(&translator);
  applyTheme();
  MainWindow window;
  window.restoreGeometry(QSettings().value("window").toByteArray());
  window.show();
  Recovery recovery(
      window.document(),
      QStandardPaths::writableLocation(QStandardPaths::GenericStateLocation) + "/restage/recovery");
  if (photo) window.document().open(Source::fromFile(*photo));
  offerRecovery(window, recovery);
  const int status = QApplication::exec();
  QSettings().setValue("window", window.saveGeometry());
  return status;
}

}  // namespace restage
