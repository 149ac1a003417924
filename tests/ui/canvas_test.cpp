#include <QTabletEvent>
#include <set>

#include "tests/support/window_fixture.h"

namespace restage {
namespace {

using blocks::bare;
using blocks::blue;
using blocks::red;

/// These also run at a display scale of 150 %.
class CanvasTest : public WindowTest {
 protected:
  void pen(QEvent::Type type, const cv::Point2d& pixel, QPointingDevice::PointerType end) {
    const QPointingDevice device("pen", 1, QInputDevice::DeviceType::Stylus, end,
                                 QInputDevice::Capability::Position, 1, 1);
    const QPointF at = onCanvas(pixel);
    QTabletEvent event(type, &device, at, canvas.mapToGlobal(at), 0.5, 0, 0, 0, 0, 0, {},
                       type == QEvent::TabletMove ? Qt::NoButton : Qt::LeftButton, Qt::LeftButton);
    QApplication::sendEvent(&canvas, &event);
    EXPECT_TRUE(event.isAccepted());
  }
};

TEST_F(CanvasTest, AClickLandsOnThePixelDrawnUnderIt) {
  const double ratio = qEnvironmentVariable("QT_SCALE_FACTOR", "1").toDouble();
  ASSERT_EQ(canvas.devicePixelRatio(), ratio);
  EXPECT_TRUE(isRed(shownAt(red)));
  const QPoint drawn = (QPointF(onCanvas(red)) * ratio).toPoint();
  EXPECT_EQ(screenshot().pixelColor(drawn), QColor(220, 30, 30));
  click(red);
  EXPECT_LT(cv::norm(current().marking->prompt.inside.at(0) - cv::Point2d(red)), 1);
}

TEST_F(CanvasTest, ActualSizeIsOnePixelOfThePhotoToOneOfTheDisplay) {
  key(Qt::Key_1, Qt::ControlModifier);
  const cv::Rect place = canvas.view().onScreen(frameOf(blocks::size));
  ASSERT_EQ(place.size(), blocks::size);
  QImage shown =
      screenshot().copy(place.x, place.y, place.width, place.height).convertToFormat(QImage::Format_RGB888);
  const cv::Mat pixels(place.size(), CV_8UC3, shown.bits(), shown.bytesPerLine());
  EXPECT_EQ(cv::norm(pixels, document.photo().srgb(frameOf(blocks::size), blocks::size), cv::NORM_INF), 0);
}

TEST_F(CanvasTest, BrushThenDragMovesTheObjectAndUndoReturnsIt) {
  key(Qt::Key_B);
  for (int i = 0; i < 4; ++i) key(Qt::Key_BracketRight);
  click(red);
  key(Qt::Key_V);
  drag(red, bare);
  EXPECT_TRUE(isRed(shownAt(bare)));
  EXPECT_FALSE(isRed(shownAt(red)));

  QTest::keyPress(window.windowHandle(), Qt::Key_Backslash);
  EXPECT_TRUE(isRed(shownAt(red)));
  QTest::keyRelease(window.windowHandle(), Qt::Key_Backslash);
  EXPECT_FALSE(isRed(shownAt(red)));

  key(Qt::Key_Z, Qt::ControlModifier);
  EXPECT_TRUE(isRed(shownAt(red)));
  key(Qt::Key_Z, Qt::ControlModifier | Qt::ShiftModifier);
  EXPECT_TRUE(isRed(shownAt(bare)));
}

TEST_F(CanvasTest, TheDraftIsLiveAndEscapeCancelsTheDrag) {
  markBlock(document, red);
  mouse(QTest::MousePress, red);
  mouse(QTest::MouseMove, bare);
  EXPECT_TRUE(isRed(shownAt(bare)));
  key(Qt::Key_Escape);
  mouse(QTest::MouseRelease, bare);
  EXPECT_TRUE(current().atHome());
  EXPECT_EQ(document.history().count(), 1);
}

TEST_F(CanvasTest, UndoDuringADragEndsIt) {
  markBlock(document, red);
  mouse(QTest::MousePress, red);
  mouse(QTest::MouseMove, bare);
  key(Qt::Key_Z, Qt::ControlModifier);
  mouse(QTest::MouseMove, blue);
  mouse(QTest::MouseRelease, blue);
  EXPECT_TRUE(document.shown().objects.empty());
  EXPECT_TRUE(document.history().canRedo());
}

TEST_F(CanvasTest, SpacePansAndTheWheelZoomsAtThePointer) {
  const QPoint before = onCanvas(red);
  QTest::keyPress(window.windowHandle(), Qt::Key_Space);
  mouse(QTest::MousePress, red);
  mouse(QTest::MouseMove, bare);
  mouse(QTest::MouseRelease, red);
  QTest::keyRelease(window.windowHandle(), Qt::Key_Space);
  const QPoint panned = onCanvas(red);
  EXPECT_GT(panned.x(), before.x() + 100);
  EXPECT_EQ(document.history().count(), 0);

  const double zoom = canvas.view().zoom();
  QWheelEvent wheel(panned, canvas.mapToGlobal(panned), {}, {0, 480}, {}, {}, Qt::NoScrollPhase, false);
  QApplication::sendEvent(&canvas, &wheel);
  EXPECT_DOUBLE_EQ(canvas.view().zoom(), 2 * zoom);
  EXPECT_LE((onCanvas(red) - panned).manhattanLength(), 3);
  key(Qt::Key_0, Qt::ControlModifier);
  EXPECT_EQ(onCanvas(red), before);
}

TEST_F(CanvasTest, APenPaintsWithoutScrollingAndItsOtherEndErases) {
  key(Qt::Key_B);
  const QPoint before = onCanvas(red);
  for (const auto end : {QPointingDevice::PointerType::Pen, QPointingDevice::PointerType::Eraser}) {
    pen(QEvent::TabletPress, red, end);
    pen(QEvent::TabletMove, bare, end);
    pen(QEvent::TabletRelease, bare, end);
  }
  const std::vector<Stroke>& strokes = current().marking->strokes;
  ASSERT_EQ(strokes.size(), 2U);
  EXPECT_LT(cv::norm(strokes[0].points.back() - cv::Point2d(bare)), 1);
  EXPECT_FALSE(strokes[0].erases);
  EXPECT_TRUE(strokes[1].erases);
  EXPECT_EQ(onCanvas(red), before);
}

TEST_F(CanvasTest, TransparencyShowsACheckerboard) {
  QImage clear(64, 64, QImage::Format_ARGB32);
  clear.fill(Qt::transparent);
  document.open(Source::fromImage("clear", clear));
  settle(document);
  std::set<int> greys;
  for (int x = 20; x < 40; ++x) greys.insert(shownAt(cv::Point2d(x, 32))[0]);
  EXPECT_EQ(greys.size(), 2U);
  EXPECT_GT(*greys.begin(), 80);
}

}  // namespace
}  // namespace restage
