#include "document/repair.h"

#include <QCheckBox>
#include <QTabWidget>

#include "document/arrange.h"
#include "tests/support/window_fixture.h"

namespace restage {
namespace {

using RepairTest = WindowTest;

TEST_F(RepairTest, ASettingIsOneStepSurvivesAMoveAndIsSaved) {
  const int id = moveRed();
  const cv::Point2d there = toCv(document.preview().bounds(id).center());
  EXPECT_FALSE(child<QDoubleSpinBox>("exposure").isVisible());
  child<QTabWidget>().setCurrentIndex(2);
  type("exposure", "-3");
  EXPECT_FALSE(isRed(shownAt(there)));
  key(Qt::Key_Z, Qt::ControlModifier);
  EXPECT_TRUE(isRed(shownAt(there)));
  document.history().redo();
  child<QCheckBox>("keepsColour").click();
  drag(there, there + cv::Point2d(20, 0));
  document.saveTo(folder / "work.restage");
  settle(document);
  EXPECT_TRUE(readProject(folder / "work.restage").arrangements[0].composition.objects[0].treatment ==
              (Treatment{.exposure = -3, .keepsColour = true}));
}

TEST_F(RepairTest, ClonesWithClicksAloneAndWithoutAnyObject) {
  key(Qt::Key_K);
  click(blocks::red);
  drag(blocks::bare, blocks::bare + cv::Point(3, 0));
  EXPECT_TRUE(isRed(shownAt(blocks::bare)));
  document.exportTo(folder / "out.png");
  settle(document);
  EXPECT_TRUE(isRed(colourAt(Photo::open(folder / "out.png"), blocks::bare)));
  key(Qt::Key_Z, Qt::ControlModifier);
  EXPECT_FALSE(isRed(shownAt(blocks::bare)));
}

TEST_F(RepairTest, AGroupIsSelectedAndMovedAsOne) {
  const int red = markBlock(document, blocks::red), blue = markBlock(document, blocks::blue);
  settle(document);
  key(Qt::Key_A, Qt::ControlModifier);
  key(Qt::Key_G, Qt::ControlModifier);
  key(Qt::Key_D, Qt::ControlModifier);
  drag(blocks::red, blocks::red + cv::Point(30, 0));
  EXPECT_GT(document.composition().find(blue)->pose.by.x, 15);
  key(Qt::Key_G, Qt::ControlModifier);
  document.select({red});
  EXPECT_EQ(document.composition().selection.size(), 1);
}

TEST_F(RepairTest, WhatStandsOnAnObjectGoesAlongUnlessReleased) {
  const int table = markBlock(document, blocks::red),
            vase = markBlock(document, blocks::red - cv::Point(0, 28));
  settle(document);
  Box top = *document.preview().box(table);
  top.center += top.axes.col(1) * 0.75 * top.size.y();
  top.size /= 2;
  Composition composition = document.composition();
  composition.rebox(PinnedBox(top, *document.preview().space()));
  document.commit("Box", composition);
  document.select({table});
  nudge(document, {40, 0});
  EXPECT_NEAR(document.composition().find(vase)->pose.by.x, 40, 4);
  document.history().undo();
  document.select({vase});
  trigger("release");
  document.select({table});
  nudge(document, {40, 0});
  EXPECT_TRUE(document.composition().find(vase)->atHome());
}

TEST_F(RepairTest, VanishingLinesChangeNothingUntilOneIsDragged) {
  const Vec3 before = document.preview().space()->level();
  trigger("guides");
  const std::vector<Line> guides = document.composition().correction.guides;
  EXPECT_EQ(document.preview().space()->level(), before);
  const Space& space = *document.preview().space();
  EXPECT_LT(cv::norm(horizonOf(space.camera, guides)->at(0) - horizonOf(space)->at(0)), 1e-3);
  drag(guides[0][0], guides[0][0] + cv::Point2d(0, 4));
  EXPECT_LT(document.preview().space()->level().dot(before), 0.9999);
}

}  // namespace
}  // namespace restage
