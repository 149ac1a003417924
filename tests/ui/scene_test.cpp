#include <QClipboard>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QMessageBox>
#include <fstream>

#include "document/layouts.h"
#include "tests/support/window_fixture.h"

#include "ui/picker.h"
#include "viewport/tools/floor_tool.h"

namespace restage {
namespace {

using blocks::bare;
using blocks::red;
using Grip = FloorTool::Grip::Kind;

/// The camera and the floor. These also run at a display scale of 150 %.
class SceneTest : public WindowTest {
 protected:
  const Space& space() const { return *document.preview().space(); }
  const CameraMove& camera() const { return document.composition().camera; }
  QString cameraState() { return child<QLabel>("cameraState").text(); }

  void pull(Grip kind, double down) {
    const std::vector<FloorTool::Grip> grips = FloorTool(document).grips(canvas.unit());
    const cv::Point2d at = std::ranges::find(grips, kind, &FloorTool::Grip::kind)->at;
    drag(at, at + cv::Point2d(0, down));
  }
  double horizonAt(double share) const {
    const Line line = *horizonOf(space());
    return line[0].y + share * (line[1].y - line[0].y);
  }
};

TEST_F(SceneTest, AnOrbitChangesThePictureAndHomeRestoresItExactly) {
  key(Qt::Key_C);
  key(Qt::Key_H, Qt::ControlModifier);
  const QImage before = screenshot();
  dragFrom(canvas, {-120, 10}, Qt::LeftButton, Qt::ShiftModifier);
  EXPECT_EQ(camera().yaw, 15);
  EXPECT_EQ(camera().pitch, 0);
  EXPECT_TRUE(cameraState().contains("moved"));
  EXPECT_TRUE(document.wouldLoseWork());
  EXPECT_NE(screenshot(), before);
  EXPECT_TRUE(document.preview().pictured());
  key(Qt::Key_Home);
  EXPECT_EQ(screenshot(), before);
  EXPECT_FALSE(document.wouldLoseWork());
}

TEST_F(SceneTest, LookingRoundSaysSoAndChangesNothing) {
  key(Qt::Key_X);
  dragFrom(canvas, {80, 40}, Qt::MiddleButton);
  ASSERT_TRUE(document.lookout());
  EXPECT_TRUE(cameraState().contains("Only looking"));
  EXPECT_EQ(document.history().count(), 0);
  key(Qt::Key_Home);
  EXPECT_FALSE(document.lookout());
  dragFrom(canvas, {80, 40}, Qt::MiddleButton);
  key(Qt::Key_W);
  EXPECT_FALSE(document.lookout());
}

TEST_F(SceneTest, ThePadsOrbitDollyAndPanForAPen) {
  key(Qt::Key_X);
  trigger("moveCamera");
  dragFrom(child<QWidget>("orbit"), {-50, 25});
  EXPECT_GT(camera().yaw, 3);
  EXPECT_GT(camera().pitch, 1);
  dragFrom(child<QWidget>("dolly-pad"), {0, -50});
  EXPECT_GT(camera().dolly, 0.1);
  dragFrom(child<QWidget>("pan-pad"), {-40, 0});
  EXPECT_NEAR(camera().pan.x, -40 * canvas.unit(), 1e-6);
  EXPECT_EQ(document.history().count(), 3);
}

TEST_F(SceneTest, AClickSetsThePivotAndEscapeEndsAnOrbit) {
  key(Qt::Key_C);
  click(red);
  type("yaw", "10");
  EXPECT_TRUE(isRed(shownAt(red + cv::Point(7, -7))));
  EXPECT_LT(cv::norm(camera().around - cv::Point2d(red)), 1);
  mouse(QTest::MousePress, bare);
  mouse(QTest::MouseMove, red);
  EXPECT_GT(document.shown().camera.yaw, 15);
  key(Qt::Key_Escape);
  mouse(QTest::MouseRelease, red);
  EXPECT_EQ(document.shown().camera.yaw, 10);
}

TEST_F(SceneTest, AnObjectIsDraggedUnderAMovedCameraAndBothAreExported) {
  markBlock(document, red);
  key(Qt::Key_C);
  click(bare);
  type("yaw", "12");
  key(Qt::Key_V);
  settle(document);
  const cv::Point2d to(150, 200);
  drag(toCv(document.preview().bounds(current().id).center()), to);
  key(Qt::Key_E, Qt::ControlModifier);
  choose(folder / "out.png");
  EXPECT_TRUE(isRed(colourAt(Photo::open(folder / "out.png"), to)));
  EXPECT_EQ(camera().yaw, 12);
}

TEST_F(SceneTest, TheHorizonFollowsThePointerAndBoxesKeepTheirPlace) {
  canvas.zoomTo(1);  // The horizon is then clear of the banner.
  markBlock(document, red);
  settle(document);
  const cv::Point2d foot = pixelOf(box().foot());
  const double before = horizonAt(0.5);
  key(Qt::Key_F);
  pull(Grip::horizon, -20);
  EXPECT_NEAR(horizonAt(0.5), before - 20, 1);
  EXPECT_LT(cv::norm(pixelOf(box().foot()) - foot), 1e-6);
  pull(Grip::horizonRight, 15);
  EXPECT_NEAR(horizonAt(0.15), before - 20, 1);
  EXPECT_NEAR(horizonAt(0.85), before - 5, 1.5);
  settle(document);
  EXPECT_GT(box().axes.col(1).dot(space().floor->normal), 0.9999);
  trigger("resetSpace");
  EXPECT_EQ(horizonAt(0.5), before);
}

TEST_F(SceneTest, KnobsTiltRollAndRaiseTheFloor) {
  key(Qt::Key_F);
  const double horizon = horizonAt(0.5), height = space().floor->distance;
  pull(Grip::tilt, 20);
  EXPECT_LT(horizonAt(0.5), horizon - 10);
  pull(Grip::roll, 20);
  EXPECT_GT(horizonAt(1), horizonAt(0) + 10);
  pull(Grip::raise, -20);
  EXPECT_LT(space().floor->distance, height - 0.05);
  EXPECT_EQ(document.history().count(), 3);
}

TEST_F(SceneTest, TheLensAndAKnownLengthCanBeTyped) {
  key(Qt::Key_F);
  type("lens", "85");
  EXPECT_NEAR(lensOf(space().camera), 85, 1e-9);
  EXPECT_FALSE(child<QDoubleSpinBox>("length").isEnabled());
  const cv::Point2d from(20, 220), to(100, 225);
  drag(from, to);
  type("length", "0.4");
  const auto onFloor = [&](const cv::Point2d& pixel) {
    return *space().floor->hit(space().camera.ray(pixel));
  };
  EXPECT_NEAR((onFloor(to) - onFloor(from)).norm(), 0.4, 0.02);
}

class InterchangeTest : public WindowTest {
 protected:
  static bool isGreen(const cv::Vec3b& colour) {
    return colour[1] > colour[0] + 40 && colour[1] > colour[2] + 40;
  }

  static QImage cutOut() {
    QImage image(60, 60, QImage::Format_ARGB32);
    image.fill(Qt::transparent);
    QPainter(&image).fillRect(10, 10, 40, 40, QColor(20, 200, 20));
    return image;
  }

  cv::Vec3b shownOnCurrent() { return shownAt(toCv(document.preview().bounds(current().id).center())); }
};

TEST_F(InterchangeTest, ADroppedCutOutStandsWhereItFellAndCanBeDragged) {
  ASSERT_TRUE(cutOut().save(QString::fromStdString(folder / "leaf.png")));
  drop(folder / "leaf.png", bare);
  EXPECT_EQ(current().name, "leaf");
  EXPECT_LT(cv::norm(pixelOf(box().foot()) - cv::Point2d(bare)), 2);
  EXPECT_TRUE(isGreen(shownOnCurrent()));
  const cv::Point2d middle = toCv(document.preview().bounds(current().id).center());
  drag(middle, middle + cv::Point2d(-120, 0));
  EXPECT_TRUE(isGreen(shownAt(middle + cv::Point2d(-120, 0))));
  key(Qt::Key_Delete);
  EXPECT_TRUE(document.composition().objects.empty());
}

TEST_F(InterchangeTest, APastedCutOutIsAddedAndLeavesThePhoto) {
  QApplication::clipboard()->setImage(cutOut());
  key(Qt::Key_V, Qt::ControlModifier);
  settle(document);
  EXPECT_EQ(document.photo().size(), blocks::size);
  EXPECT_TRUE(isGreen(shownOnCurrent()));
}

TEST_F(InterchangeTest, AModelIsAddedByMenuAndABrokenOneGetsOneLine) {
  std::ofstream(folder / "broken.glb") << "glTF and nothing more";
  trigger("add");
  choose(folder / "broken.glb");
  EXPECT_TRUE(child<Banner>().text().contains("broken.glb"));
  EXPECT_EQ(document.history().count(), 0);

  std::ofstream(folder / "tent.obj")
      << "v -0.3 0 0.3 0 1 0\nv 0.3 0 0.3 0 1 0\nv 0 0 -0.3 0 1 0\nv 0 0.6 0 0 1 0\n"
         "f 1 2 4\nf 2 3 4\nf 3 1 4\nf 1 3 2\n";
  trigger("add");
  choose(folder / "tent.obj");
  EXPECT_NEAR(box().size.y(), 0.6, 1e-3);
  EXPECT_TRUE(isGreen(shownOnCurrent()));
}

TEST_F(InterchangeTest, AnObjectIsPickedFromAnotherPhoto) {
  drop(folder / "blocks.png", bare, Qt::ShiftModifier);
  auto& picker = child<Picker>();
  auto& add = child<QAbstractButton>("addPicked");
  settle(picker.document());
  EXPECT_FALSE(add.isEnabled());
  markBlock(picker.document(), red);
  ASSERT_TRUE(eventually([&] { return add.isEnabled(); }));
  add.click();
  settle(document);
  EXPECT_TRUE(isRed(shownOnCurrent()));
  EXPECT_LT(cv::norm(pixelOf(box().foot()) - cv::Point2d(bare)), 2);
}

TEST_F(InterchangeTest, LayoutsAreShownAndExportedAndNotReplacedUnasked) {
  moveRed();
  settle(document);
  trigger("showLayouts");
  EXPECT_NE(child<QLabel>("sourceLayout").pixmap().toImage(),
            child<QLabel>("targetLayout").pixmap().toImage());
  trigger("exportLayouts");
  choose(folder / "plan.png");
  const Photo source = Photo::open(folder / "plan-source.png"),
              target = Photo::open(folder / "plan-target.png");
  EXPECT_EQ(colourAt(source, red), colourOf(Face::front));
  EXPECT_NE(colourAt(source, bare), colourOf(Face::front));
  EXPECT_EQ(colourAt(target, bare), colourOf(Face::front));

  const Bytes before = readFile(folder / "plan-target.png");
  document.history().undo();
  trigger("exportLayouts");
  choose(folder / "plan.png");
  EXPECT_TRUE(child<QMessageBox>().isVisible());
  EXPECT_EQ(readFile(folder / "plan-target.png"), before);
}

TEST_F(InterchangeTest, TheSceneIsExportedAsGltf) {
  moveRed();
  settle(document);
  trigger("exportScene");
  choose(folder / "scene.gltf");
  QFile file(folder / "scene.gltf");
  ASSERT_TRUE(file.open(QIODevice::ReadOnly));
  const QJsonDocument scene = QJsonDocument::fromJson(file.readAll());
  EXPECT_EQ(scene["cameras"].toArray().size(), 1);
  EXPECT_TRUE(std::ranges::any_of(scene["nodes"].toArray(),
                                  [&](const QJsonValue& node) { return node["name"] == current().name; }));
}

TEST_F(InterchangeTest, FindingObjectsWithoutModelsSaysWhatToDoInstead) {
  key(Qt::Key_F, Qt::ControlModifier);
  settle(document);
  EXPECT_TRUE(child<Banner>().text().contains("Draw a box"));
}

}  // namespace
}  // namespace restage
