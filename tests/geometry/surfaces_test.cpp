#include "geometry/surfaces.h"

#include <gtest/gtest.h>

#include <opencv2/imgproc.hpp>

#include "core/raster.h"

namespace restage {
namespace {

const Camera camera{{384, 256}, 350, {191.5, 127.5}};
const Plane ground{Vec3(0, -0.92, -0.39).normalized(), 1.4};
const Plane wall{Vec3(0.25, 0.38, -0.89).normalized(), 3.2};
const Plane table{ground.normal, 0.8};

cv::Mat1f depthOf(const Plane& plane) {
  cv::Mat1f depth(camera.size);
  for (int y = 0; y < depth.rows; ++y)
    for (int x = 0; x < depth.cols; ++x)
      depth(y, x) = plane.hit(camera.ray(cv::Point(x, y))).value_or(Vec3(0, 0, 1000)).z();
  return depth;
}

cv::Mat1f room() {
  return cv::min(depthOf(ground), depthOf(wall));
}

cv::Mat1b boxAt(const cv::Rect& area) {
  cv::Mat1b mask(camera.size, 0);
  mask(area) = 255;
  return mask;
}

/// `depth` with an object in front, and with the soft edges of an estimate.
Space spaceWith(const cv::Mat1f& depth, const cv::Mat1b& object) {
  Space space;
  space.camera = camera;
  space.depth = depth.clone();
  space.depth.setTo(1, object);
  cv::GaussianBlur(space.depth, space.depth, {}, 1.2);
  return space;
}

double meanError(const cv::Mat1f& depth, const cv::Mat1f& truth, const cv::Mat1b& where) {
  return cv::mean(cv::abs(depth - truth) / truth, where)[0];
}

TEST(Surfaces, ATrayIsKeptApartFromTheFloorAndRunsOnBehindWhatIsOnIt) {
  const cv::Mat1b hidden = boxAt({170, 180, 40, 30}), neighbour = boxAt({210, 175, 40, 40});
  const cv::Mat1b tray = boxAt({110, 160, 170, 80}) & ~hidden & ~neighbour;
  const Surfaces surfaces =
      surfacesBehind(spaceWith(room(), hidden | neighbour), hidden, ground, {neighbour, tray});
  EXPECT_EQ(cv::countNonZero(hidden & (surfaces.labels != 0)), 0);
  EXPECT_EQ(surfaces.labels(195, 235), Surfaces::clutter);
  const uchar round = surfaces.labels(230, 40);
  ASSERT_TRUE(round != 0 && round != Surfaces::clutter);
  EXPECT_EQ(surfaces.planes[round].normal, ground.normal);
}

TEST(Surfaces, AFloorMeetsItsWallBehindAnObject) {
  const cv::Mat1b hidden = boxAt({120, 50, 130, 150});
  const Surfaces surfaces = surfacesBehind(spaceWith(room(), hidden), hidden, ground);
  ASSERT_EQ(surfaces.planes.size(), 2);
  EXPECT_EQ(surfaces.planes[0].normal, ground.normal);
  EXPECT_GT(surfaces.planes[1].normal.dot(wall.normal), 0.999);
  const cv::Mat1b onGround = depthOf(ground) < depthOf(wall);
  EXPECT_EQ(cv::countNonZero(spread(onGround, -2) & hidden & (surfaces.labels != 0)), 0);
  EXPECT_EQ(cv::countNonZero(spread(~onGround, -2) & hidden & (surfaces.labels != 1)), 0);
  EXPECT_LT(meanError(surfaces.depth, room(), hidden), 0.005);
}

TEST(Surfaces, ATableEndsAtItsEdge) {
  cv::Mat1f truth = room();
  depthOf(table).rowRange(170, 256).copyTo(truth.rowRange(170, 256));
  const cv::Mat1b hidden = boxAt({160, 120, 60, 100});
  const Surfaces surfaces = surfacesBehind(spaceWith(truth, hidden), hidden, table);
  EXPECT_EQ(surfaces.labels(190, 190), 0);
  EXPECT_NE(surfaces.labels(150, 190), 0);
  EXPECT_NEAR(surfaces.depth(150, 190), truth(150, 190), 0.1);
}

TEST(Surfaces, ANeighbourIsClutterAndEndsSoon) {
  cv::Mat1f depth = room();
  cv::circle(depth, {140, 190}, 18, 1.5, cv::FILLED);
  const cv::Mat1b hidden = boxAt({150, 150, 90, 80});
  const Surfaces surfaces = surfacesBehind(spaceWith(depth, hidden), hidden, ground);
  EXPECT_EQ(surfaces.labels(190, 135), Surfaces::clutter);
  EXPECT_EQ(surfaces.labels(190, 185), 0);
}

TEST(Surfaces, AnyDepthGivesValidSurfaces) {
  cv::RNG random(5);
  for (int trial = 0; trial < 60; ++trial) {
    const cv::Size size(1 + random(trial % 2 ? 4 : 120), 1 + random(trial % 3 ? 120 : 4));
    cv::Mat1f rough(1 + random(5), 1 + random(5));
    random.fill(rough, cv::RNG::UNIFORM, 0.5, 20);
    Space space;
    space.camera = camera.resizedTo(size);
    space.depth = resized(rough, size);
    cv::Mat1b hidden(size, 0);
    cv::circle(hidden, {random.uniform(0, 120), random.uniform(0, 120)}, random.uniform(0, 150), 1,
               cv::FILLED);
    const Surfaces surfaces = surfacesBehind(space, hidden, trial % 4 ? std::optional(ground) : std::nullopt);
    ASSERT_EQ(surfaces.labels.size(), size);
    ASSERT_TRUE(cv::checkRange(surfaces.depth, true, nullptr, 1e-3, 1e3)) << trial;
    const cv::Mat1b unnamed = surfaces.labels >= static_cast<int>(surfaces.planes.size());
    ASSERT_EQ(cv::countNonZero(unnamed & (surfaces.labels != Surfaces::clutter)), 0) << trial;
  }
}

}  // namespace
}  // namespace restage
