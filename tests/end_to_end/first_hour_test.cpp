#include "tests/support/window_fixture.h"

namespace restage {
namespace {

// Pixels of the sample.
const cv::Point carton(690, 345);
const cv::Point duck(584, 358);
const cv::Point cabinet(560, 160);
const cv::Point chairSeat(440, 285);

/// What artists try first, with the real models, on the sample. It also runs at a display scale of 150 %.
class FirstHour : public WindowFixture {
 protected:
  void SetUp() override {
    show({1280, 800});
    trigger("openSample");
    settle(document);
    const QString missing = document.workshop().perception().missing();
    if (!missing.isEmpty()) GTEST_SKIP() << missing.toStdString();
    QObject::connect(&document, &Document::failed,
                     [](const QString& cause) { ADD_FAILURE() << cause.toStdString(); });
  }

  void pick(const cv::Point& pixel) {
    click(pixel);
    const int id = current().id;
    ASSERT_TRUE(eventually([&] { return document.preview().staged(id); }));
  }

  /// How many pixels of the canvas the tint of invented surfaces changes.
  int invented() {
    const QImage plain = screenshot();
    key(Qt::Key_I);
    const QImage tinted = screenshot();
    key(Qt::Key_I);
    int count = 0;
    for (int y = 0; y < plain.height(); ++y) {
      for (int x = 0; x < plain.width(); ++x) count += plain.pixel(x, y) != tinted.pixel(x, y) ? 1 : 0;
    }
    return count;
  }

  static bool isOrange(const cv::Vec3b& colour) { return colour[0] > 130 && colour[2] < colour[0] / 4; }

  void turnTheCarton() {
    key(Qt::Key_X);
    pick(carton);
    EXPECT_NEAR(document.preview().space()->floor->heightOf(box().foot()), 0, 0.03);
    turn(Handle::Kind::turn, -20);
    EXPECT_NEAR(current().pose.turn, -20, 2);
    type("turn", "-50");
    EXPECT_GT(invented(), 100);
  }

  void putTheDuckBehindTheChairAndDuplicateIt() {
    key(Qt::Key_W);
    pick(duck);
    // There it shows under the seat's rim, which crosses its head.
    drag(duck, chairSeat + cv::Point(0, 12));
    EXPECT_FALSE(isOrange(shownAt(chairSeat)));
    EXPECT_TRUE(isOrange(shownAt(chairSeat + cv::Point(0, 18))));
    key(Qt::Key_BracketRight, Qt::ControlModifier);
    EXPECT_TRUE(isOrange(shownAt(chairSeat)));
    key(Qt::Key_J, Qt::ControlModifier);
    EXPECT_TRUE(
        isOrange(shownAt(toCv(document.preview().bounds(current().id).center()) + cv::Point2d(0, 8))));
  }

  void slideAndTurnTheCabinetAndCorrectTheFloor() {
    key(Qt::Key_X);
    pick(cabinet);
    const double height = box().size.y(), shownHeight = document.preview().bounds(current().id).height();
    drag(cabinet + cv::Point(15, 25), cabinet + cv::Point(-330, 95));
    turn(Handle::Kind::turn, 15, Qt::ShiftModifier);
    EXPECT_EQ(current().pose.turn, 15);
    EXPECT_NEAR(box().size.y(), height, 1e-6);
    EXPECT_GT(document.preview().bounds(current().id).height(), 1.1 * shownHeight);
    key(Qt::Key_F);
    type("floorTilt", "3");
    settle(document);
    const Plane& floor = *document.preview().space()->floor;
    EXPECT_NEAR(floor.heightOf(box().foot()), 0, 0.03);
    EXPECT_GT(box().axes.col(1).dot(floor.normal), 0.9999);
  }

  void orbitAndCancelAndGoHome() {
    key(Qt::Key_C);
    key(Qt::Key_H, Qt::ControlModifier);
    const QImage before = screenshot();
    for (int round = 0; round < 3; ++round) {
      dragFrom(canvas, {-30, 0});
      key(Qt::Key_Escape);
      EXPECT_FALSE(document.progress());
    }
    dragFrom(canvas, {-30, 0}, Qt::LeftButton, Qt::ShiftModifier);
    EXPECT_EQ(document.composition().camera.yaw, 15);
    EXPECT_GT(invented(), 1000);
    key(Qt::Key_Home);
    EXPECT_EQ(screenshot(), before);
    key(Qt::Key_H, Qt::ControlModifier);
  }

  void findTheObjects() {
    key(Qt::Key_F, Qt::ControlModifier);
    settle(document);
    for (const cv::Point& pixel : {carton, duck, cabinet, chairSeat})
      EXPECT_TRUE(document.preview().pickBox(pixel)) << pixel;
  }
};

// One test, since each would have to run the models again.
TEST_F(FirstHour, TheJobsPassOneAfterAnother) {
  orbitAndCancelAndGoHome();
  findTheObjects();
  document.history().setIndex(0);
  turnTheCarton();
  document.history().setIndex(0);
  putTheDuckBehindTheChairAndDuplicateIt();
  document.history().setIndex(0);
  slideAndTurnTheCabinetAndCorrectTheFloor();
}

}  // namespace
}  // namespace restage
