#include "document/arrange.h"
#include "tests/support/document_fixture.h"
#include "viewport/tools/brush_tool.h"
#include "viewport/tools/move_tool.h"
#include "viewport/tools/select_tool.h"

namespace restage {
namespace {

using blocks::bare;
using blocks::blue;
using blocks::red;

class ToolsTest : public DocumentFixture {
 protected:
  static void drag(Tool& tool, const Pointer& from, const cv::Point2d& to) {
    const std::unique_ptr<Gesture> gesture = tool.press(from);
    ASSERT_TRUE(gesture);
    Pointer pointer = from;
    for (const double part : {0.3, 0.7, 1.0}) {
      pointer.at = from.at + (to - from.at) * part;
      gesture->move(pointer);
    }
    gesture->finish(pointer);
  }

  static void click(Tool& tool, const Pointer& pointer) { drag(tool, pointer, pointer.at); }

  int stagedBlock(const cv::Point2d& centre) {
    const int id = markBlock(document, centre);
    settle(document);
    return id;
  }

  const Object& current() const { return *document.composition().current(); }

  int diameter = 30;
  SelectTool select{document};
  MoveTool move{document};
  BrushTool brush{document, BrushTool::Kind::mask, diameter};
  BrushTool eraser{document, BrushTool::Kind::maskEraser, diameter};
  BrushTool region{document, BrushTool::Kind::region, diameter};
};

TEST_F(ToolsTest, ClicksAddAndSubtract) {
  click(select, {red});
  click(select, {bare, Qt::ShiftModifier});
  click(select, {blue, Qt::AltModifier});
  click(select, {{10, 10}, Qt::NoModifier, Qt::RightButton});
  EXPECT_EQ(current().marking->prompt, (Prompt{{red, bare}, {blue, {10, 10}}, std::nullopt}));
  EXPECT_EQ(steps(), 4);
}

TEST_F(ToolsTest, ARectangleIsKeptWithinThePhoto) {
  drag(select, {{100, 200}}, {-50, 140});
  EXPECT_EQ(current().marking->prompt.rect, cv::Rect2d(0, 140, 100, 60));
}

TEST_F(ToolsTest, ANewClickReplacesAnObjectThatWasOnlyLookedAt) {
  click(select, {red});
  click(select, {blue});
  EXPECT_EQ(document.composition().objects.size(), 1U);
  nudge(document, {1, 0});
  click(select, {red});
  click(select, {bare, Qt::ControlModifier});
  EXPECT_EQ(document.composition().objects.size(), 3U);
  EXPECT_EQ(document.composition().selection.size(), 2U);
}

TEST_F(ToolsTest, AClickWhereAnObjectWasSelectsItInsteadOfMarkingItAgain) {
  const int id = stagedBlock(red);
  removeSelected(document);
  click(select, {red});
  EXPECT_EQ(current().id, id);
  EXPECT_EQ(document.composition().objects.size(), 1U);
}

TEST_F(ToolsTest, AClickBesideThePhotoDeselects) {
  markBlock(document, red);
  click(select, {{-30, 50}});
  EXPECT_FALSE(document.composition().current());
  EXPECT_EQ(steps(), 1);
}

TEST_F(ToolsTest, ASecondClickOnTheSpotCyclesOnceThereIsAnOutline) {
  const int id = stagedBlock(red);
  click(select, {red, Qt::ShiftModifier});
  click(select, {red + cv::Point(1, 1)});
  EXPECT_EQ(object(id).marking->prompt.choice, 1);
  click(select, {blue});
  click(select, {blue});
  EXPECT_EQ(current().marking->prompt.choice, 0);
}

TEST_F(ToolsTest, ADragOfAnUnansweredClickIsKept) {
  click(select, {red});
  drag(select, {red}, bare);
  EXPECT_EQ(current().pose.by, cv::Point2d(bare - red));
}

TEST_F(ToolsTest, ADragIsOneStepAndKeepsTheObjectUnderThePointer) {
  const int id = stagedBlock(red);
  document.select({});
  const cv::Point2d nearer(150, 200);
  drag(select, {red}, nearer);
  EXPECT_EQ(steps(), 2);
  EXPECT_EQ(document.preview().pick(nearer), id);
  EXPECT_LT(cv::norm(toCv(document.preview().bounds(id).center()) - nearer), blocks::radius / 3.0);
  document.history().undo();
  EXPECT_TRUE(object(id).atHome());
}

TEST_F(ToolsTest, ADragOutlivesTheArrivalOfItsStageAndBuildsUpNoError) {
  const int id = markBlock(document, red);
  const std::unique_ptr<Gesture> gesture = select.press({red});
  gesture->move({bare});
  settle(document);
  ASSERT_TRUE(document.preview().staged(id));
  EXPECT_FALSE(object(id).atHome());
  for (const cv::Point2d& at : {cv::Point2d(300, -500), cv::Point2d(-80, 900), cv::Point2d(red)})
    gesture->move({at});
  gesture->finish({red});
  EXPECT_TRUE(object(id).atHome());
  EXPECT_EQ(steps(), 1);
}

TEST_F(ToolsTest, ShiftLocksAnAxis) {
  const int id = stagedBlock(red);
  drag(move, {red, Qt::ShiftModifier}, red + cv::Point(60, 20));
  EXPECT_NEAR(document.preview().bounds(id).center().x(), red.x + 60, blocks::radius / 3.0);
  EXPECT_NEAR(object(id).pose.by.y, 0, 0.5);
}

TEST_F(ToolsTest, SeveralObjectsMoveTogether) {
  const int first = stagedBlock(red);
  const int second = stagedBlock(blue);
  click(move, {red, Qt::ControlModifier});
  drag(move, {red}, red + cv::Point(30, 0));
  EXPECT_GT(object(first).pose.by.x, 25);
  EXPECT_EQ(object(second).pose, object(first).pose);
}

TEST_F(ToolsTest, ACornerScalesAboutTheFootWithinLimits) {
  const int id = stagedBlock(red);
  const cv::Point2d foot = document.preview().foot(id);
  const cv::Point2d corner = toCv(document.preview().bounds(id).topRight());
  drag(select, {corner}, foot + (corner - foot) * 1.5);
  EXPECT_NEAR(object(id).pose.scale, 1.5, 1e-6);
  EXPECT_EQ(object(id).pose.by, cv::Point2d());
  drag(move, {toCv(document.preview().bounds(id).topRight())}, foot - (corner - foot));
  EXPECT_EQ(object(id).pose.scale, smallestScale);
}

TEST_F(ToolsTest, TheBrushMarksFromNothingAndTheEraserTakesAway) {
  EXPECT_FALSE(eraser.press({red}));
  click(brush, {red});
  click(brush, {blue});
  settle(document);
  EXPECT_EQ(document.preview().pick(red), current().id);
  EXPECT_EQ(document.preview().pick(blue), current().id);
  diameter = 50;
  click(eraser, {blue});
  settle(document);
  EXPECT_FALSE(document.preview().pick(blue));
  click(brush, {.at = red, .eraser = true});
  settle(document);
  EXPECT_TRUE(document.preview().shape(current().id).blank());
}

TEST_F(ToolsTest, TheBrushWorksAfterAClickThatNoModelAnswers) {
  click(select, {red});
  click(brush, {red});
  settle(document);
  EXPECT_TRUE(document.preview().staged(current().id));
}

TEST_F(ToolsTest, ErasingTheRegionKeepsTheOriginalThere) {
  stagedBlock(red);
  removeSelected(document);
  click(region, {red, Qt::AltModifier});
  EXPECT_EQ(region.look().strokes.size(), 1U);
  document.exportTo(folder / "out.png");
  settle(document);
  EXPECT_TRUE(region.look().strokes.empty());
  EXPECT_TRUE(isRed(colourAt(Photo::open(folder / "out.png"), red)));
}

}  // namespace
}  // namespace restage
