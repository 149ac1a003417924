#pragma once

#include <Eigen/Geometry>
#include <QAbstractButton>
#include <QDoubleSpinBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenuBar>
#include <QPointer>

#include "tests/support/document_fixture.h"
#include "ui/main_window.h"

namespace restage {

/// The real window. Places are given in the photo's pixels.
class WindowFixture : public testing::Test {
 protected:
  void show(const QSize& size) {
    window.resize(size);
    window.show();
    ASSERT_TRUE(QTest::qWaitForWindowActive(&window));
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
  void drag(const cv::Point2d& from, const cv::Point2d& to, Qt::KeyboardModifiers modifiers = {}) {
    mouse(QTest::MousePress, from, modifiers);
    mouse(QTest::MouseMove, (from + to) / 2, modifiers);
    mouse(QTest::MouseMove, to, modifiers);
    mouse(QTest::MouseRelease, to, modifiers);
  }
  /// By units of the window, from the middle of `widget`.
  void dragFrom(const QWidget& widget, const QPoint& by, Qt::MouseButton button = Qt::LeftButton,
                Qt::KeyboardModifiers modifiers = {}) {
    const QPoint from = widget.mapTo(&window, widget.rect().center());
    QTest::mousePress(window.windowHandle(), button, modifiers, from);
    QTest::mouseMove(window.windowHandle(), from + by / 2);
    QTest::mouseRelease(window.windowHandle(), button, modifiers, from + by);
  }
  /// Types into a field of the side panel.
  void type(const QString& field, const QString& text) {
    auto& box = child<QDoubleSpinBox>(field);
    ASSERT_TRUE(box.isVisible() && box.isEnabled()) << field.toStdString();
    box.setFocus();
    box.selectAll();
    QTest::keyClicks(&box, text);
    key(Qt::Key_Return);
  }
  void trigger(const QString& command) {
    auto& commands = *window.findChild<QMenuBar*>();
    for (const QAction* menu : commands.actions()) {
      for (QAction* action : menu->menu()->actions()) {
        if (action->objectName() == command) return action->trigger();
      }
    }
    FAIL() << "no such command: " << command.toStdString();
  }
  /// Names a file in the dialog that is open, and waits for what follows.
  void choose(const std::filesystem::path& file) {
    const QPointer dialog = &child<QFileDialog>();
    auto& name = *dialog->findChild<QLineEdit*>("fileNameEdit");
    name.setText(QString::fromStdString(file));
    QTest::keyClick(&name, Qt::Key_Return);
    ASSERT_TRUE(eventually([&] { return dialog.isNull(); }));
    window.activateWindow();
    settle(document);
  }
  void drop(const std::filesystem::path& file, const cv::Point2d& pixel = {100, 100},
            Qt::KeyboardModifiers modifiers = {}) {
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(QString::fromStdString(file))});
    const QPoint at = canvas.mapTo(&window, onCanvas(pixel));
    QDragEnterEvent enter(at, Qt::CopyAction, &data, Qt::LeftButton, modifiers);
    QApplication::sendEvent(&window, &enter);
    ASSERT_TRUE(enter.isAccepted());
    QDropEvent event(at, Qt::CopyAction, &data, Qt::LeftButton, modifiers);
    QApplication::sendEvent(&window, &event);
    settle(document);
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
    EXPECT_TRUE(eventually([&] { return canvas.upToDate(); }));
    return canvas.grab().toImage();
  }
  cv::Vec3b shownAt(const cv::Point2d& pixel) {
    const QImage shown = screenshot();
    const QPointF at = canvas.view().screenFromPhoto().map(toQt(pixel));
    const QRgb colour = shown.pixel(cvFloor(at.x()), cvFloor(at.y()));
    return cv::Vec3i(qRed(colour), qGreen(colour), qBlue(colour));
  }

  /// Where the canvas shows a point of the scene.
  cv::Point2d pixelOf(const Vec3& point) const { return document.preview().eye().project(point).value(); }
  Box box() const { return document.preview().box(current().id).value(); }
  /// The current object's handle of `kind`; of a resize, that of the side `dimension`.
  Handle handle(Handle::Kind kind, int dimension = 0) const {
    for (const Handle& one : handlesOf(current(), document.preview(), canvas.unit(), {.tilt = true})) {
      if (one.kind == kind && one.dimension == dimension) return one;
    }
    throw std::logic_error("no such handle");
  }
  /// Drags a ring's knob round by `degrees`.
  void turn(Handle::Kind kind, double degrees, Qt::KeyboardModifiers modifiers = {}) {
    const Handle ring = handle(kind);
    const Vec3 arm = Eigen::AngleAxisd(degrees * CV_PI / 180, ring.axis) * (ring.at - ring.centre);
    drag(pixelOf(ring.at), pixelOf(ring.centre + arm), modifiers);
  }

  const Object& current() const { return *document.shown().current(); }

  TempFolder folder;
  MainWindow window;
  Document& document = window.document();
  Canvas& canvas = window.canvas();
};

/// With the blocks open, and without models.
class WindowTest : private WithoutModels, public WindowFixture {
 protected:
  void SetUp() override {
    show({1100, 700});
    openBlocks(document, folder / "blocks.png");
  }

  /// Marks the red block and drags it to the bare floor.
  int moveRed() {
    const int id = markBlock(document, blocks::red);
    drag(blocks::red, blocks::bare);
    return id;
  }
};

}  // namespace restage
