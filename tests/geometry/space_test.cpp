#include "geometry/space.h"

#include <gtest/gtest.h>

#include "tests/geometry/random_scene.h"

namespace restage {
namespace {

enum class Ground { tiles, carpet };

cv::Mat1f textureOf(Ground ground, cv::RNG& random) {
  cv::Mat1f texture(512, 512, 190.F);
  if (ground == Ground::carpet) {
    random.fill(texture, cv::RNG::NORMAL, 0, 1);
    return 128 + 120 * blurred(texture, 1.5) + 150 * blurred(texture, 5);
  }
  for (int i = 0; i < 512; i += 128) {
    texture.rowRange(i, i + 6) = 60;
    texture.colRange(i, i + 6) = 60;
  }
  return texture;
}

/// A picture of the floor before a plain wall, and a disparity of unknown scale and shift.
SpaceClues cluesOf(RandomScene& scene, Ground ground) {
  const cv::Mat1f texture = textureOf(ground, scene.random);
  const Camera fine = scene.camera.resizedTo(scene.camera.size * 3);
  const double texel = 0.7 * scene.box.center.z() / scene.camera.focal;
  cv::Mat1f shade(fine.size, 150.F);
  for (int y = 0; y < shade.rows; ++y)
    for (int x = 0; x < shade.cols; ++x)
      if (const auto point = scene.floor.hit(fine.ray(cv::Point(x, y)));
          point && scene.wall.heightOf(*point) > 0) {
        const Vec3 place = scene.room.transpose() * *point / texel;
        shade(y, x) = texture(cvFloor(place.z()) & 511, cvFloor(place.x()) & 511);
      }
  cv::Mat3b picture;
  cv::cvtColor(cv::Mat1b(resized(shade, scene.camera.size)), picture, cv::COLOR_GRAY2RGB);
  const cv::Mat1f inverse =
      cv::max(inverseDepthOf(scene.floor, scene.camera), inverseDepthOf(scene.wall, scene.camera));
  return {picture.size(), picture, inverse * scene.random.uniform(5., 50.) + scene.random.uniform(-2., 2.)};
}

class Spaces : public testing::TestWithParam<int> {
 protected:
  RandomScene truth_{GetParam()};
};

TEST_P(Spaces, TilesGiveTheLensTheFloorAndTheShift) {
  truth_.room = truth_.turned(30);
  const Space space = solveSpace(cluesOf(truth_, Ground::tiles));
  ASSERT_TRUE(space.floor);
  EXPECT_LT(degreesBetween(space.floor->normal, truth_.floor.normal), 1);
  EXPECT_NEAR(space.camera.focal / truth_.camera.focal, 1, 0.05);
  const cv::Mat1f ratio = space.depth / truth_.seen().first.depth;
  EXPECT_NEAR(ratio(5, 20) / ratio(310, 20), 1, 0.05);
}

TEST_P(Spaces, CarpetAloneGivesTheFloor) {
  const Space space = solveSpace(cluesOf(truth_, Ground::carpet));
  ASSERT_TRUE(space.floor);
  EXPECT_LT(degreesBetween(space.floor->normal, truth_.floor.normal), 4);
}

TEST_P(Spaces, ARecordedLensIsKeptUnlessItIsAbsurd) {
  SpaceClues clues = cluesOf(truth_, Ground::tiles);
  clues.focal = truth_.camera.focal * 1.1;
  EXPECT_DOUBLE_EQ(solveSpace(clues).camera.focal, *clues.focal);
  clues.focal = 3;
  EXPECT_GT(solveSpace(clues).camera.focal, 200);
}

TEST_P(Spaces, AMetricDepthKeepsItsMetres) {
  SpaceClues clues{truth_.camera.size};
  clues.depth = truth_.seen().first.depth;
  clues.depth.rowRange(0, 10) = 0;
  clues.depth(20, 20) = NAN;
  clues.depthFocal = truth_.camera.focal;
  const Space space = solveSpace(clues);
  ASSERT_TRUE(space.metric && space.floor);
  EXPECT_LT(degreesBetween(space.floor->normal, truth_.floor.normal), 0.2);
  EXPECT_NEAR(space.floor->distance / truth_.floor.distance, 1, 0.01);
  EXPECT_NEAR(space.depth(180, 240) / clues.depth(180, 240), 1, 0.01);
  EXPECT_GT(space.depth(5, 240), 100);
  EXPECT_TRUE(cv::checkRange(space.depth));

  clues.depth = 1 / inverseDepthOf({Vec3(0.1, -0.15, -1).normalized(), 2}, truth_.camera);
  EXPECT_FALSE(solveSpace(clues).floor);
}

TEST_P(Spaces, GroundSeenFromStraightAboveIsNoFloorEvenIfTheDepthRecedes) {
  const cv::Mat1f receding = inverseDepthOf(truth_.floor, truth_.camera);
  truth_.floor = {-Vec3::UnitZ(), truth_.box.center.z()};
  truth_.wall.distance = 1e3;
  truth_.room = truth_.turned(25);
  for (const Ground ground : {Ground::tiles, Ground::carpet}) {
    SpaceClues clues = cluesOf(truth_, ground);
    clues.disparity = receding;
    EXPECT_FALSE(solveSpace(clues).floor);
  }
}

INSTANTIATE_TEST_SUITE_P(Seeded, Spaces, testing::Range(0, 3));

TEST(Space, APortraitAndAWallHaveNoFloor) {
  const Camera camera = Camera::centred({240, 320}, 300);
  cv::Mat1f portrait = 0.8 + 0.45 * inverseDepthOf({-Vec3::UnitY(), 1.3}, camera);
  cv::Mat1b person(camera.size, 0);
  cv::circle(person, {120, 120}, 55, 255, cv::FILLED);
  cv::ellipse(person, {120, 320}, {110, 130}, 0, 0, 360, 255, cv::FILLED);
  portrait.setTo(-0.2, ~person);
  EXPECT_FALSE(solveSpace({camera.size, {}, portrait}).floor);
  EXPECT_FALSE(solveSpace({camera.size, {}, inverseDepthOf({Vec3(0.6, 0, -0.8), 2}, camera)}).floor);
}

TEST(Space, AnySizeAndAnyDisparityGiveAUsableDepth) {
  cv::Mat1f noise(40, 40);
  cv::RNG(1).fill(noise, cv::RNG::UNIFORM, -5, 5);
  for (const cv::Size& size : {cv::Size(1, 1), cv::Size(3000, 2), cv::Size(50, 70)})
    for (const cv::Mat1f& disparity : {noise, cv::Mat1f(), cv::Mat1f(4, 4, 2.F), cv::Mat1f(4, 4, NAN)}) {
      const Space space = solveSpace({size, cv::Mat3b(size, cv::Vec3b()), disparity});
      EXPECT_EQ(space.depth.size(), fitted(size, analysisSide));
      EXPECT_TRUE(cv::checkRange(space.depth, true, nullptr, 1e-6, 1e6));
    }
}

}  // namespace
}  // namespace restage
