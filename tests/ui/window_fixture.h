#pragma once

#include <QAbstractButton>

#include "tests/support/document_fixture.h"
#include "ui/main_window.h"

namespace restage {

/// The real window with the blocks open, without models. Places are given in the photo's pixels.
class WindowTest : public testing::Test {
 protected:
  void SetUp() override {
    window.resize(1000, 700);
    window.show();
    ASSERT_TRUE(QTest::qWaitForWindowActive(&window));
    openBlocks(document, folder / "blocks.png");
  }

  QPoint onCanvas(const cv::Point2d& pixel) const {
    return canvas.widgetFromPhoto().map(toQt(pixel)).toPoint();
  }
  /// Goes through the window system's path, so that the display's scale applies as for a real mouse.
  void mouse(QTest::MouseAction action, const cv::Point2d& pixel, Qt::KeyboardModifiers modifiers = {}) {
    QTest::mouseEvent(action, window.windowHandle(),
                      action == QTest::MouseMove ? Qt::NoButton : Qt::LeftButton, modifiers,
                      canvas.mapTo(&window, onCanvas(pixel)));
  }
  void click(const cv::Point2d& pixel, Qt::KeyboardModifiers modifiers = {}) {
    mouse(QTest::MouseClick, pixel, modifiers);
  }
  void drag(const cv::Point2d& from, const cv::Point2d& to) {
    mouse(QTest::MousePress, from);
    mouse(QTest::MouseMove, (from + to) / 2);
    mouse(QTest::MouseMove, to);
    mouse(QTest::MouseRelease, to);
  }
  void key(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
    QTest::keyClick(window.windowHandle(), key, modifiers);
  }

  template <class Widget>
  Widget& child(const QString& name = {}) {
    Widget* found = window.findChild<Widget*>(name);
    if (!found) throw std::logic_error("no such widget: " + name.toStdString());
    return *found;
  }

  /// The canvas as drawn, in device pixels, once all work is done.
  QImage screenshot() {
    settle(document);
    EXPECT_TRUE(eventually([&] { return canvas.display().upToDate(); }));
    return canvas.grab().toImage();
  }
  cv::Vec3b shownAt(const cv::Point2d& pixel) {
    const QImage shown = screenshot();
    const QPointF at = canvas.view().screenFromPhoto().map(toQt(pixel));
    const QRgb colour = shown.pixel(cvFloor(at.x()), cvFloor(at.y()));
    return cv::Vec3i(qRed(colour), qGreen(colour), qBlue(colour));
  }

  /// Marks the red block and drags it to the bare floor.
  int moveRed() {
    const int id = markBlock(document, blocks::red);
    drag(blocks::red, blocks::bare);
    return id;
  }

  const Object& current() const { return *document.shown().current(); }

  WithoutModels withoutModels;
  TempFolder folder;
  MainWindow window;
  Document& document = window.document();
  Canvas& canvas = window.canvas();
};

}  // namespace restage
