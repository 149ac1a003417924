#include <QComboBox>
#include <QDialog>
#include <QMessageBox>
#include <QPushButton>

#include "tests/support/window_fixture.h"
#include "ui/model_manager.h"

namespace restage {
namespace {

using FilesTest = WindowTest;

TEST_F(FilesTest, SavesOnClosingAndReopensFromTheRecentFiles) {
  moveRed();
  key(Qt::Key_N, Qt::ControlModifier);
  EXPECT_EQ(child<QComboBox>("arrangements").currentText(), "Arrangement 2");
  EXPECT_TRUE(window.isWindowModified());
  EXPECT_FALSE(window.close());
  for (QAbstractButton* button : child<QMessageBox>().buttons()) {
    if (button->text() == "Save") button->click();
  }
  ASSERT_TRUE(eventually([&] { return window.findChild<QFileDialog*>() != nullptr; }));
  choose(folder / "a & b");
  ASSERT_TRUE(eventually([&] { return !window.isVisible(); }));

  MainWindow next;
  auto& recent = *next.findChild<QMenu*>("recent");
  Q_EMIT recent.aboutToShow();
  EXPECT_TRUE(recent.actions().front()->text().endsWith("a && b.restage"));
  recent.actions().front()->trigger();
  settle(next.document());
  EXPECT_EQ(next.document().book().all.size(), 2);
  EXPECT_TRUE(next.windowTitle().startsWith("a & b.restage"));
  EXPECT_FALSE(next.isWindowModified());
}

TEST_F(FilesTest, APresetLabelsTheExportAndLeavesTheWorkUnsaved) {
  moveRed();
  trigger("exportPreset");
  auto& presets = child<QComboBox>("preset");
  presets.setCurrentText("Listing");
  qobject_cast<QDialog*>(presets.window())->accept();
  ASSERT_TRUE(eventually([&] { return window.findChild<QFileDialog*>() != nullptr; }));
  choose(folder / "listed");
  EXPECT_LT(colourAt(Photo::open(folder / "listed.jpg"), cv::Point(blocks::size) - cv::Point(7, 7))[0], 70);
  EXPECT_TRUE(document.wouldLoseWork());
}

TEST_F(FilesTest, TheModelManagerSaysWhyADownloadFails) {
  trigger("models");
  auto& manager = child<ModelManager>();
  EXPECT_FALSE(manager.findChild<QPushButton*>("delete")->isEnabled());
  manager.findChild<QPushButton*>("get")->click();
  manager.findChild<QPushButton*>("startDownload")->click();
  ASSERT_TRUE(eventually([&] { return manager.findChild<QPushButton*>("get")->isEnabled(); }));
  EXPECT_TRUE(manager.findChild<QLabel*>("news")->text().contains("HF_HUB_OFFLINE"));
}

}  // namespace
}  // namespace restage
