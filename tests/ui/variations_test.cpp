#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QListWidget>
#include <QMessageBox>
#include <QPushButton>
#include <QSpinBox>
#include <QTabWidget>

#include "tests/support/engines.h"
#include "tests/support/window_fixture.h"

namespace restage {
namespace {

class VariationsTest : public WindowTest {
 protected:
  void render(int steps, int count = 1) {
    child<QLineEdit>("weights").setText(test::smallCheckpoint("klein").c_str());
    child<QSpinBox>("steps").setValue(steps);
    child<QSpinBox>("count").setValue(count);
    key(Qt::Key_Return, Qt::ControlModifier);
  }

  cv::Vec3b exportedAt(const cv::Point& pixel) {
    document.exportTo(folder / "out.png");
    settle(document);
    return colourAt(Photo::open(folder / "out.png"), pixel);
  }

  Variations& variations = document.variations();
};

TEST_F(VariationsTest, PreviewingAndApplyingAreSeparateActs) {
  moveRed();
  const cv::Vec3b drafted = exportedAt(blocks::bare);
  const int steps = document.history().count();
  render(2, 2);
  settle(document);
  ASSERT_EQ(variations.history().size(), 2);
  EXPECT_NE(variations.history()[0].settings.seed, variations.history()[1].settings.seed);
  EXPECT_EQ(variations.history()[1].settings.engine, "klein");

  auto& list = child<QListWidget>("variations");
  ASSERT_TRUE(list.isVisible());
  QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualItemRect(list.item(0)).center());
  ASSERT_EQ(variations.previewed(), &variations.history()[1]);
  const cv::Vec3b previewed = shownAt(blocks::bare);
  EXPECT_GT(cv::norm(cv::Vec3f(previewed) - cv::Vec3f(drafted)), 20);
  EXPECT_EQ(exportedAt(blocks::bare), drafted);
  EXPECT_EQ(document.history().count(), steps);

  list.setFocus();
  key(Qt::Key_Return);
  EXPECT_TRUE(variations.isApplied(variations.history()[1]));
  EXPECT_TRUE(document.wouldLoseWork());
  EXPECT_EQ(shownAt(blocks::bare), previewed);
  EXPECT_NE(exportedAt(blocks::bare), drafted);
  key(Qt::Key_Z, Qt::ControlModifier);
  EXPECT_EQ(exportedAt(blocks::bare), drafted);
}

TEST_F(VariationsTest, TheArtistWorksOnAndALateResultReplacesNothing) {
  const int id = moveRed();
  const Pose rendered = document.composition().find(id)->pose;
  render(30);
  ASSERT_TRUE(
      eventually([&] { return variations.glimpse() && document.progress()->activity.contains("left"); }));
  EXPECT_EQ(variations.shown(), &*variations.glimpse());
  drag(blocks::bare, blocks::bare + cv::Point(0, 30));
  const Composition newer = document.composition();
  EXPECT_EQ(variations.shown(), nullptr);
  settle(document);
  EXPECT_EQ(document.composition(), newer);
  EXPECT_EQ(variations.shown(), nullptr);

  variations.preview(variations.history().at(0).number);
  QTest::mouseClick(&child<QPushButton>("applyButton"), Qt::LeftButton);
  EXPECT_EQ(document.composition().find(id)->pose, rendered);
  EXPECT_TRUE(variations.isApplied(variations.history()[0]));
}

TEST_F(VariationsTest, AnExportAsksAboutAPreview) {
  moveRed();
  render(1);
  settle(document);
  key(Qt::Key_E, Qt::ControlModifier);
  child<QMessageBox>().defaultButton()->click();
  ASSERT_TRUE(eventually([&] { return window.findChild<QFileDialog*>() != nullptr; }));
  EXPECT_TRUE(variations.isApplied(variations.history().at(0)));
}

TEST_F(VariationsTest, CancelAndFailureKeepTheScene) {
  moveRed();
  const Composition before = document.composition();
  render(1000);
  ASSERT_TRUE(eventually([&] { return variations.glimpse().has_value(); }));
  key(Qt::Key_Escape);
  EXPECT_FALSE(document.progress());
  EXPECT_EQ(variations.shown(), nullptr);

  child<QLineEdit>("lora").setText((test::smallCheckpoint("qwen") / "lora.safetensors").c_str());
  render(1);
  settle(document);
  EXPECT_TRUE(child<Banner>().text().contains("another model"));
  EXPECT_TRUE(variations.history().empty());
  EXPECT_EQ(document.composition(), before);
}

TEST_F(VariationsTest, AutoSaysThatItChoseTheDraft) {
  moveRed();
  key(Qt::Key_Return, Qt::ControlModifier);
  settle(document);
  EXPECT_TRUE(child<Banner>().text().contains("Auto chose the draft"));
}

TEST_F(VariationsTest, AGatedDownloadWaitsForConsent) {
  child<QTabWidget>().setCurrentIndex(1);
  child<QComboBox>("engine").setCurrentText("kontext");
  EXPECT_TRUE(child<QLabel>("needs").text().contains("not been run on its trained weights"));
  QTest::mouseClick(&child<QPushButton>("download"), Qt::LeftButton);
  auto& start = child<QPushButton>("startDownload");
  EXPECT_FALSE(start.isEnabled());
  EXPECT_FALSE(ModelStore().accepted(modelNamed("kontext")));
  child<QLineEdit>("token").setText("secret");
  start.window()->findChild<QCheckBox*>()->click();
  start.click();
  settle(document);
  EXPECT_TRUE(ModelStore().accepted(modelNamed("kontext")));
  EXPECT_TRUE(child<Banner>().text().contains("HF_HUB_OFFLINE"));
}

TEST_F(VariationsTest, ATurnSaysHowMuchItInventsAndWhoCanDrawIt) {
  moveRed();
  const auto& note = child<QLabel>("invention");
  EXPECT_FALSE(note.isVisible());
  settle(document);
  type("turn", "150");
  ASSERT_TRUE(eventually([&] { return note.isVisible(); }));
  EXPECT_GT(note.text().section(' ', 0, 0).toInt(), 50);
  EXPECT_TRUE(note.text().contains("kontext"));
}

}  // namespace
}  // namespace restage
