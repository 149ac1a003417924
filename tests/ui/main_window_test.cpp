#include <QClipboard>

#include <QListWidget>
#include <QMessageBox>

#include "tests/support/window_fixture.h"

namespace restage {
namespace {

using blocks::bare;
using blocks::blue;
using blocks::red;

class MainWindowTest : public WindowTest {
 protected:
  /// Presses the button with `role` in the question that is open.
  void answer(QMessageBox::ButtonRole role) {
    const QPointer box = &child<QMessageBox>();
    for (QAbstractButton* button : box->buttons()) {
      if (box->buttonRole(button) == role) button->click();
    }
    ASSERT_TRUE(eventually([&] { return box.isNull(); }));
  }

  void clickRow(int row, int x, Qt::KeyboardModifiers modifiers = {}) {
    auto& list = child<QListWidget>("objects");
    const QRect place = list.visualItemRect(list.item(row));
    QTest::mouseClick(list.viewport(), Qt::LeftButton, modifiers, {place.left() + x, place.center().y()});
  }

  static constexpr int onEye = 14;
  static constexpr int onName = 120;
};

TEST_F(MainWindowTest, SaysWhatIsMissingAndRetries) {
  settle(document);
  EXPECT_TRUE(child<Banner>().text().contains(document.workshop().perception().missing()));
  QTest::mouseClick(&child<QAbstractButton>("retry"), Qt::LeftButton);
  EXPECT_TRUE(document.progress());
  EXPECT_EQ(child<Banner>().text(), "");
}

TEST_F(MainWindowTest, ArrowsNudgeAndValuesCanBeTyped) {
  markBlock(document, red);
  key(Qt::Key_Right);
  key(Qt::Key_Up, Qt::ShiftModifier);
  EXPECT_EQ(current().pose.by, cv::Point2d(1, -10));
  EXPECT_EQ(child<QDoubleSpinBox>("down").value(), -10);
  auto& size = child<QDoubleSpinBox>("size");
  size.setFocus();
  size.selectAll();
  QTest::keyClicks(&size, "150");
  settle(document);
  key(Qt::Key_Return);
  EXPECT_EQ(current().pose, (Pose{{1, -10}, 1.5}));
  EXPECT_TRUE(canvas.hasFocus());
}

TEST_F(MainWindowTest, DuplicatesRemovesAndRestores) {
  markBlock(document, red);
  settle(document);
  key(Qt::Key_J, Qt::ControlModifier);
  drag(cv::Point2d(red) + current().pose.by, bare);
  EXPECT_TRUE(isRed(shownAt(bare)));
  EXPECT_TRUE(isRed(shownAt(red)));
  click(red);
  key(Qt::Key_Delete);
  EXPECT_FALSE(isRed(shownAt(red)));
  clickRow(0, onEye);
  EXPECT_TRUE(isRed(shownAt(red)));
}

TEST_F(MainWindowTest, OrderDecidesWhatCoversWhatAndSortsTheList) {
  markBlock(document, blue);
  const int id = markBlock(document, red);
  settle(document);
  drag(red, blue);
  key(Qt::Key_BracketLeft, Qt::ControlModifier);
  EXPECT_FALSE(isRed(shownAt(blue)));
  for (int i = 0; i < 2; ++i) key(Qt::Key_BracketRight, Qt::ControlModifier);
  EXPECT_TRUE(isRed(shownAt(blue)));
  key(Qt::Key_D, Qt::ControlModifier);
  clickRow(0, onName);
  EXPECT_EQ(document.composition().selection, std::vector{id});
  clickRow(1, onName, Qt::ControlModifier);
  EXPECT_EQ(document.composition().selection.size(), 2U);
}

TEST_F(MainWindowTest, ShowsTheEditRegionOnRequest) {
  moveRed();
  const cv::Vec3b plain = shownAt(red);
  key(Qt::Key_Q);
  EXPECT_NE(shownAt(red), plain);
  key(Qt::Key_Q);
  EXPECT_EQ(shownAt(red), plain);
}

TEST_F(MainWindowTest, CancelsEarlyAndResumes) {
  const int id = markBlock(document, red);
  QTest::mouseClick(&child<QAbstractButton>("cancelButton"), Qt::LeftButton);
  EXPECT_FALSE(document.progress());
  EXPECT_TRUE(child<QAbstractButton>("resumeButton").isVisible());
  drag(red, bare);
  EXPECT_TRUE(document.progress());
  key(Qt::Key_Escape);
  EXPECT_FALSE(document.progress());
  key(Qt::Key_Return, Qt::ControlModifier);
  EXPECT_TRUE(isRed(shownAt(bare)));
  EXPECT_TRUE(document.preview().staged(id));
}

TEST_F(MainWindowTest, ExportsThroughTheDialogAndSaysSoInPlainText) {
  moveRed();
  key(Qt::Key_E, Qt::ControlModifier);
  auto& name = *child<QFileDialog>().findChild<QLineEdit*>("fileNameEdit");
  EXPECT_EQ(name.text(), "blocks-restaged.png");
  name.setText("<b>照片 %1");
  QTest::keyClick(&name, Qt::Key_Return);
  settle(document);
  EXPECT_TRUE(isRed(colourAt(Photo::open(folder / "<b>照片 %1.png"), bare)));
  EXPECT_TRUE(child<Banner>().text().contains("<b>照片 %1.png"));
  EXPECT_EQ(child<Banner>().findChild<QLabel*>()->textFormat(), Qt::PlainText);
  EXPECT_TRUE(window.close());
}

TEST_F(MainWindowTest, AsksBeforeClosingOnUnexportedEdits) {
  moveRed();
  EXPECT_FALSE(window.close());
  answer(QMessageBox::RejectRole);
  EXPECT_TRUE(window.isVisible());
  EXPECT_FALSE(window.close());
  answer(QMessageBox::DestructiveRole);
  EXPECT_FALSE(window.isVisible());
}

TEST_F(MainWindowTest, AsksBeforeADropReplacesUnexportedEdits) {
  Photo::fromSrgb(cv::Mat3b(1, 1, cv::Vec3b(9, 9, 9))).save(folder / "dot.png", {});
  moveRed();
  drop(folder / "dot.png");
  answer(QMessageBox::RejectRole);
  EXPECT_FALSE(document.opening());
  EXPECT_TRUE(document.wouldLoseWork());
  drop(folder / "dot.png");
  answer(QMessageBox::DestructiveRole);
  EXPECT_EQ(shownAt({0, 0}), cv::Vec3b(9, 9, 9));
  EXPECT_TRUE(window.windowTitle().startsWith("dot.png"));
}

TEST_F(MainWindowTest, PastesAPictureAndSaysWhenThereIsNone) {
  QApplication::clipboard()->setText("words");
  key(Qt::Key_V, Qt::ControlModifier);
  EXPECT_EQ(child<Banner>().text(), "The clipboard holds no picture.");
  QImage image(31, 20, QImage::Format_RGB32);
  image.fill(qRgb(220, 30, 30));
  QApplication::clipboard()->setImage(image);
  key(Qt::Key_V, Qt::ControlModifier);
  settle(document);
  EXPECT_EQ(document.photo().size(), cv::Size(31, 20));
  EXPECT_TRUE(isRed(shownAt({15, 10})));
}

TEST(EmptyWindow, OffersTheSampleAndIgnoresKeysThatNeedAPhoto) {
  const WithoutModels withoutModels;
  MainWindow window;
  window.show();
  ASSERT_TRUE(QTest::qWaitForWindowActive(&window));
  for (const Qt::Key key : {Qt::Key_E, Qt::Key_J, Qt::Key_Z, Qt::Key_Return, Qt::Key_Escape, Qt::Key_Right}) {
    QTest::keyClick(window.windowHandle(), key);
    QTest::keyClick(window.windowHandle(), key, Qt::ControlModifier);
  }
  QTest::mouseClick(window.findChild<QAbstractButton*>("sample"), Qt::LeftButton);
  settle(window.document());
  EXPECT_TRUE(window.canvas().isVisible());
  EXPECT_EQ(window.document().photo().size(), cv::Size(768, 512));
}

}  // namespace
}  // namespace restage
