#include "document/arrange.h"
#include "document/posing.h"
#include "tests/support/window_fixture.h"
#include "viewport/scene/scenery.h"

namespace restage {
namespace {

using blocks::bare;
using blocks::blue;
using blocks::red;
using Kind = Handle::Kind;

/// These also run at a display scale of 150 %. The floor is seen from above, and the red block is selected.
class BoxesTest : public WindowTest {
 protected:
  void SetUp() override {
    WindowTest::SetUp();
    Composition composition;
    composition.correction.horizon = Line{{{0, -60}, {320, -60}}};
    document.commit("Horizon", composition);
    redId = boxed(red);
    key(Qt::Key_X);
    home = box();
  }

  int boxed(const cv::Point2d& centre) {
    const int id = markBlock(document, centre);
    settle(document);
    return id;
  }

  /// Drags a knob along its axis.
  void push(const Handle& knob, double metres) {
    drag(pixelOf(knob.at), pixelOf(knob.at + knob.axis * metres));
  }
  /// A spot on the box that is clear of its knobs.
  cv::Point2d body() const {
    return pixelOf(box().center + box().axes * box().size.cwiseProduct(Vec3(0.28, -0.22, 0.5)));
  }
  /// What the pointer's whole units leave open, in metres.
  double slack() const { return 2 * canvas.unit() * document.preview().eye().metresPerPixel(home.center); }
  const Plane& floor() const { return *document.preview().space()->floor; }

  int redId = 0;
  Box home;
};

TEST_F(BoxesTest, ADragSlidesTheBoxOnTheFloorAndTheMaskToolsGoOnFromThere) {
  const int steps = document.history().count();
  const cv::Point2d from = body(), to = from + cv::Point2d(bare - red);
  drag(from, to);
  EXPECT_EQ(document.history().count(), steps + 1);
  EXPECT_NEAR(floor().heightOf(box().foot()), floor().heightOf(home.foot()), 1e-9);
  EXPECT_LT(cv::norm(body() - to), 1);
  key(Qt::Key_V);
  EXPECT_TRUE(isRed(shownAt(bare)));
  drag(bare, red);
  EXPECT_LT((box().center - home.center).norm(), 3 * slack());
}

TEST_F(BoxesTest, ADragPastTheHorizonOrTheCameraIsHeldBack) {
  for (const double down : {-900.0, 9000.0}) {
    drag(body(), body() + cv::Point2d(0, down));
    EXPECT_NE(current().pose, Pose());
    EXPECT_TRUE(box().center.allFinite());
    EXPECT_GT(box().foot().z(), 0);
    key(Qt::Key_Z, Qt::ControlModifier);
  }
}

TEST_F(BoxesTest, TheRingTurnsAndShiftSnaps) {
  turn(Kind::turn, 40);
  EXPECT_NEAR(current().pose.turn, 40, 2);
  EXPECT_LT((box().foot() - home.foot()).norm(), 1e-9);
  turn(Kind::turn, -66, Qt::ShiftModifier);
  EXPECT_EQ(current().pose.turn, -30);
}

TEST_F(BoxesTest, TheArrowLiftsAndLandsOnTheFloorAgain) {
  push(handle(Kind::lift), 0.3);
  EXPECT_NEAR(current().pose.lift, 0.3, slack());
  push(handle(Kind::lift), -0.5);
  EXPECT_EQ(current().pose.lift, 0);
}

TEST_F(BoxesTest, ACornerScalesAboutTheFoot) {
  const cv::Point2d corner = pixelOf(handle(Kind::scale).at), foot = pixelOf(home.foot());
  drag(corner, foot + (corner - foot) * 1.5);
  EXPECT_NEAR(current().pose.scale, 1.5, 0.03);
  EXPECT_LT((box().foot() - home.foot()).norm(), 1e-9);
}

TEST_F(BoxesTest, EachFaceResizesAndHoldsTheOppositeOne) {
  // From here three faces show.
  type("turn", "40");
  for (const int dimension : {0, 1, 2}) {
    const Box before = box();
    const Handle knob = handle(Kind::resize, dimension);
    push(knob, 0.12);
    const Box after = box();
    EXPECT_LT((after.size - before.size - 0.12 * Vec3::Unit(dimension)).norm(), slack()) << dimension;
    const auto opposite = [&](const Box& of) -> Vec3 {
      return of.center - knob.axis * of.size[dimension] / 2;
    };
    EXPECT_LT((opposite(after) - opposite(before)).norm(), 1e-6) << dimension;
    key(Qt::Key_Z, Qt::ControlModifier);
  }
}

TEST_F(BoxesTest, TiltAndRollAreOptIn) {
  // On a small box, the knobs crowd each other.
  setPose(document, "Scale", {.scale = 2});
  const Handle ring = handle(Kind::roll);
  mouse(QTest::MouseMove, pixelOf(ring.at));
  EXPECT_NE(canvas.cursor().shape(), Qt::PointingHandCursor);
  EXPECT_FALSE(child<QDoubleSpinBox>("tilt").isVisible());
  key(Qt::Key_T);
  type("turn", "-50");
  turn(Kind::tilt, 25);
  EXPECT_NEAR(current().pose.tilt, 25, 3);
  type("tilt", "0");
  turn(Kind::roll, 25);
  EXPECT_NEAR(current().pose.roll, 25, 3);
  EXPECT_EQ(current().pose.turn, -50);
}

TEST_F(BoxesTest, ValuesCanBeTyped) {
  type("lift", "0.25");
  type("height", "0.5");
  EXPECT_NEAR(floor().heightOf(box().foot()) - floor().heightOf(home.foot()), 0.25, 1e-9);
  EXPECT_NEAR(box().size.y(), 0.5, 1e-9);
  EXPECT_NEAR(box().size.x(), home.size.x(), 1e-9);
}

TEST_F(BoxesTest, SnappingPutsTheFootOnTheGrid) {
  key(Qt::Key_S);
  drag(body(), body() + cv::Point2d(53, 17));
  const Vec3 steps = levelAxes(floor().normal).transpose() * box().foot() / (tileOf(floor()) / 2);
  EXPECT_NEAR(std::remainder(steps.x(), 1), 0, 1e-6);
  EXPECT_NEAR(std::remainder(steps.z(), 1), 0, 1e-6);
  EXPECT_GT(current().pose.by.x, 30);
}

TEST_F(BoxesTest, SeveralBoxesSlideAndTurnAsOne) {
  const int other = boxed(blue);
  click(red, Qt::ControlModifier);
  ASSERT_EQ(document.composition().selection, (std::vector{other, redId}));
  const auto otherInOwnAxes = [&]() -> Vec3 {
    return box().axes.transpose() * (document.preview().box(other)->foot() - box().foot());
  };
  const Vec3 before = otherInOwnAxes();
  drag(body(), body() + cv::Point2d(20, -30));
  turn(Kind::turn, 20);
  EXPECT_LT((otherInOwnAxes() - before).norm(), 1e-6);
  EXPECT_EQ(document.shown().find(other)->pose.turn, current().pose.turn);
  EXPECT_GT(current().pose.turn, 15);
}

TEST_F(BoxesTest, WhatIsSetOnTopGoesAlongAndComesDownWhenSlidOff) {
  const int base = boxed(blue);
  document.select({redId});
  key(Qt::Key_T, Qt::ShiftModifier);
  click(blue);
  const auto offTop = [&] { return (box().foot() - topOf(*document.preview().box(base))).norm(); };
  EXPECT_LT(offTop(), 1e-6);

  document.select({base});
  drag(body(), body() + cv::Point2d(-60, 10));
  turn(Kind::turn, 30, Qt::ShiftModifier);
  document.select({redId});
  EXPECT_LT(offTop(), 1e-6);
  EXPECT_EQ(current().pose.turn, 30);

  drag(body(), body() + cv::Point2d(-90, 0));
  EXPECT_EQ(current().pose.lift, 0);
  EXPECT_EQ(current().on, 0);
}

TEST_F(BoxesTest, SetFrontMovesTheRedFaceAndNotTheObject) {
  const cv::Point2d onFront =
      pixelOf(home.center + home.axes * home.size.cwiseProduct(Vec3(0.44, -0.44, 0.5)));
  const cv::Vec3b before = shownAt(onFront);
  key(Qt::Key_F, Qt::ShiftModifier);
  EXPECT_EQ(current().front, 1);
  EXPECT_TRUE(current().atHome());
  EXPECT_EQ(box(), home);
  if (canvas.layer().lacksOpenGl()) GTEST_SKIP() << "there is no OpenGL to draw the faces";
  EXPECT_GT(cv::norm(cv::Vec3d(shownAt(onFront)) - cv::Vec3d(before)), 20);
}

TEST_F(BoxesTest, CorrectingTheBoxMovesNothingAndCanBeTakenBack) {
  key(Qt::Key_X, Qt::ShiftModifier);
  push(handle(Kind::resize, 1), 0.1);
  turn(Kind::turn, 30, Qt::ShiftModifier);
  EXPECT_TRUE(current().atHome());
  EXPECT_NEAR(box().size.y(), home.size.y() + 0.1, slack());
  EXPECT_NEAR(box().axes.col(0).dot(home.axes.col(0)), std::sqrt(0.75), 1e-9);
  settle(document);
  EXPECT_TRUE(document.workshop().staged()->edit.items.at(0).box->size.isApprox(box().size));
  trigger("refit");
  settle(document);
  EXPECT_EQ(box(), home);
}

TEST_F(BoxesTest, ABoxDrawnByHandBecomesAnObject) {
  const Camera& camera = document.preview().space()->camera;
  const auto onFloor = [&](double x, double y) {
    return *floor().hit(camera.ray(cv::Point2d(blue) + cv::Point2d(x, y)));
  };
  const Vec3 first = onFloor(-22, 22), second = onFloor(22, 22),
             third = second + levelAxes(floor().normal).col(2) * -0.3;
  key(Qt::Key_D);
  click(bare);
  key(Qt::Key_Escape);
  drag(pixelOf(first), pixelOf(second));
  click(pixelOf(third));
  click(pixelOf(third + floor().normal * 0.35));
  ASSERT_EQ(document.composition().objects.size(), 2U);
  EXPECT_LT((box().size - Vec3((second - first).norm(), 0.35, 0.3)).norm(), 2 * slack());
  EXPECT_LT((box().foot() - (first + third) / 2).norm(), 2 * slack());
  EXPECT_NEAR(box().axes.determinant(), 1, 1e-9);

  settle(document);
  drag(body(), body() + cv::Point2d(-90, 0));
  key(Qt::Key_W);
  EXPECT_GT(shownAt(cv::Point2d(blue) + current().pose.by)[2], 180);
  EXPECT_LT(shownAt(blue)[2], 180);
}

TEST_F(BoxesTest, HandlesWorkWhileLookingRound) {
  dragFrom(canvas, {-100, 50}, Qt::MiddleButton);
  ASSERT_TRUE(document.lookout());
  turn(Kind::turn, 45, Qt::ShiftModifier);
  EXPECT_EQ(current().pose.turn, 45);
  const Vec3 grabbed = box().center + box().axes * box().size.cwiseProduct(Vec3(0.25, 0.5, 0.25));
  const Vec3 way = home.axes.col(0) * 0.4;
  drag(pixelOf(grabbed), pixelOf(grabbed + way));
  EXPECT_LT((box().foot() - home.foot() - way).norm(), 2 * slack());
  EXPECT_TRUE(document.composition().camera.still());
}

}  // namespace
}  // namespace restage
