#include "viewport/scene/layer.h"

#include "geometry/layout_image.h"
#include "tests/support/application.h"

namespace restage {
namespace {

class LayerTest : public testing::Test {
 protected:
  LayerTest() {
    space->camera = Camera::centred({400, 300}, 400);
    space->up = Vec3(0, -1, -0.6).normalized();
    space->floor = Plane{space->up, 1.5};
    space->depth = 1 / inverseDepthOf(*space->floor, space->camera);
    box = {*space->floor->hit(space->camera.ray({120, 200})) + space->up * 0.25, Vec3::Constant(0.5),
           levelAxes(space->up)};
    view.zoomTo(1.7, {90, 260});
  }

  QImage draw(const Sketch& sketch) {
    layer.show(sketch, view, 1, false);
    EXPECT_TRUE(eventually([&] { return layer.upToDate(); }));
    return layer.image();
  }

  QPoint onScreen(const cv::Point2d& pixel) const {
    return view.screenFromPhoto().map(QPointF(pixel.x, pixel.y)).toPoint();
  }

  std::shared_ptr<Space> space = std::make_shared<Space>();
  Box box;
  CanvasView view{{400, 300}, {500, 400}};
  SceneLayer layer;
};

TEST_F(LayerTest, FacesLieWhereTheEyeProjectsThemInEveryFrame) {
  for (const double yaw : {0.0, 25.0, -20.0}) {
    const Eye eye(*space, {{150, 200}, yaw});
    const QImage image = draw({.eye = eye, .alone = true, .blocks = {{box, true}}});
    if (layer.lacksOpenGl()) GTEST_SKIP() << "there is no OpenGL";
    const Quad front = cornersOf(box, Face::front);
    const Vec3 middle = (front[0] + front[2]) / 2;
    for (const Vec3& corner : front) {
      const QColor inside = image.pixelColor(onScreen(*eye.project(middle + 0.9 * (corner - middle))));
      EXPECT_EQ(inside.alpha(), 255) << yaw;
      EXPECT_GT(inside.red(), inside.green() + 60) << yaw;
      EXPECT_GT(inside.red(), inside.blue() + 60) << yaw;
    }
    EXPECT_EQ(image.pixelColor(onScreen(*eye.project(middle - box.axes.col(1) * 0.3))).alpha(), 0) << yaw;
  }
}

TEST_F(LayerTest, TheFloorIsHiddenByWhatStandsOnIt) {
  const cv::Rect thing(60, 130, 60, 50);
  space->depth(thing) *= 0.7;
  const Sketch::Floor floor{*space->floor, box.foot(), 10, 0.25, space, {}};
  const QImage image = draw({.eye = Eye(*space), .floor = floor});
  if (layer.lacksOpenGl()) GTEST_SKIP() << "there is no OpenGL";
  EXPECT_EQ(image.pixelColor(onScreen({90, 155})).alpha(), 0);
  EXPECT_GT(image.pixelColor(onScreen({90, 190})).alpha(), 40);
  EXPECT_GT(image.pixelColor(onScreen({130, 155})).alpha(), 40);
}

TEST_F(LayerTest, EdgesAreDrawnWithOrWithoutOpenGl) {
  const Eye eye(*space);
  const QImage image = draw({.eye = eye, .blocks = {{box, true}}});
  const Quad front = cornersOf(box, Face::front);
  const QPoint edge = onScreen(*eye.project((front[0] + front[1]) / 2));
  int strongest = 0;
  for (const QPoint& near : {QPoint(), {-1, 0}, {0, -1}})
    strongest = std::max(strongest, image.pixelColor(edge + near).alpha());
  EXPECT_GT(strongest, 200);
}

}  // namespace
}  // namespace restage
