#include "geometry/solid.h"

#include <gtest/gtest.h>

#include "tests/geometry/random_scene.h"

namespace restage {
namespace {

double overlap(const cv::Mat1b& a, const cv::Mat1b& b) {
  return 1.0 * cv::countNonZero(a & b) / cv::countNonZero(a | b);
}

/// The points of the relief that `matte` covers.
std::vector<Vec3> surfaceOf(const Solid& solid, const Mask& matte, const Camera& camera) {
  const cv::Mat1f depth = resized(solid.relief, solid.bounds.size());
  std::vector<cv::Point> pixels;
  cv::findNonZero(spread(matte.cut(solid.bounds), -2), pixels);
  std::vector<Vec3> points;
  points.reserve(pixels.size());
  for (const cv::Point& pixel : pixels)
    points.emplace_back(camera.ray(pixel + solid.bounds.tl()) * depth(pixel));
  return points;
}

/// How far `point` is outside `box`, negative inside, as a share of its diagonal.
double outside(const Box& box, const Vec3& point) {
  return ((box.axes.transpose() * (point - box.center)).cwiseAbs() - box.size / 2).maxCoeff() /
         box.size.norm();
}

class Solids : public testing::TestWithParam<int> {
 protected:
  Solids() { std::tie(space_, matte_) = truth_.seen(); }

  /// Puts a ball in the box's place, and returns its radius.
  double showBall() {
    const double radius = truth_.box.size.y() / 2;
    const Vec3 centre = truth_.box.center;
    space_.depth =
        1 / cv::max(inverseDepthOf(truth_.floor, space_.camera), inverseDepthOf(truth_.wall, space_.camera));
    cv::Mat1b mask(space_.camera.size, 0);
    space_.depth.forEach([&](float& z, const int* at) {
      const Vec3 ray = space_.camera.ray(cv::Point(at[1], at[0])).normalized();
      const double inside = squared(radius) - centre.cross(ray).squaredNorm();
      if (inside < 0) return;
      z = static_cast<float>(ray.z() * (centre.dot(ray) - std::sqrt(inside)));
      mask(at) = 255;
    });
    matte_ = trimmed({{}, mask});
    return radius;
  }

  RandomScene truth_{GetParam()};
  Space space_;
  Mask matte_;
};

TEST_P(Solids, ACartonGetsItsBoxAndFlatFaces) {
  const Solid solid = fitSolid(space_, matte_);
  ASSERT_TRUE(solid.support);
  EXPECT_EQ(solid.support->distance, truth_.floor.distance);
  EXPECT_GT(overlap(outlineOf(solid.box, space_.camera), outlineOf(truth_.box, space_.camera)), 0.94);
  EXPECT_LT((solid.box.foot() - truth_.box.foot()).norm(), 0.03 * truth_.box.size.norm());
  EXPECT_LT(degreesBetween(solid.box.axes.col(0), truth_.box.axes.col(0)), 4);
  for (const Vec3& point : surfaceOf(solid, matte_, space_.camera))
    ASSERT_NEAR(outside(solid.box, point), 0, 0.02);
}

TEST_P(Solids, ACartonsFacesRunStraightPastItsOutline) {
  const Solid solid = fitSolid(space_, matte_);
  const cv::Mat1f inverse = 1 / solid.relief;
  const cv::Mat1b inside = resized(matte_.cut(solid.bounds), inverse.size()) > 127;
  cv::Mat1f bend;
  cv::Laplacian(inverse, bend, CV_32F);
  double least = 0, most = 0;
  cv::minMaxLoc(inverse, &least, &most, nullptr, nullptr, inside);
  const cv::Mat1b rim = spread(inside, 1) & ~spread(inside, -1);
  EXPECT_LT(quantile(valuesOf(cv::abs(bend), rim), 0.5), 1e-4 * (most - least));
}

TEST_P(Solids, ABallComesOutRound) {
  const double radius = showBall();
  const Solid solid = fitSolid(space_, matte_);
  EXPECT_LT((solid.box.foot() - truth_.box.foot()).norm(), 0.35 * radius);
  EXPECT_LT((solid.box.size / radius - Vec3::Constant(2)).cwiseAbs().maxCoeff(), 0.45);
  std::vector<double> errors;
  for (const Vec3& point : surfaceOf(solid, matte_, space_.camera))
    errors.push_back(std::abs((point - solid.box.center).norm() / radius - 1));
  EXPECT_LT(quantile(errors, 0.9), 0.25);
}

TEST_P(Solids, AMatLiesFlat) {
  truth_.box.center = truth_.box.foot();
  truth_.box.size = truth_.box.size.cwiseProduct(Vec3(1.5, 0.01, 1.5));
  std::tie(space_, matte_) = truth_.seen();
  EXPECT_LT(fitSolid(space_, matte_).box.size.y(), 0.12 * truth_.box.size.x());
}

TEST_P(Solids, ATableIsTheSupportOfWhatStandsOnIt) {
  space_.floor->distance *= 2;
  const Solid solid = fitSolid(space_, matte_);
  ASSERT_TRUE(solid.support);
  EXPECT_NEAR(solid.support->distance / truth_.floor.distance, 1, 0.02);
}

TEST_P(Solids, AThingThatIsMeasuredALittleTooNearStillStandsOnTheFloor) {
  const double gap = 1.09 + 0.8 * std::sqrt(cv::countNonZero(matte_.pixels)) / space_.camera.focal;
  cv::Mat1f(space_.depth / gap).copyTo(space_.depth, matte_.cut(frameOf(space_.depth.size())));
  const Solid solid = fitSolid(space_, matte_);
  ASSERT_TRUE(solid.support);
  EXPECT_EQ(solid.support->distance, truth_.floor.distance);
}

TEST_P(Solids, APictureOnAWallHasNoSupport) {
  space_.depth = 1 / inverseDepthOf(truth_.wall, space_.camera);
  space_.floor->distance *= 10;
  EXPECT_FALSE(fitSolid(space_, matte_).support);
}

TEST_P(Solids, TheReliefKeepsWithinTheArtistsBox) {
  showBall();
  Box box = truth_.box;
  box.size = box.size.y() * Vec3(1.3, 1.3, 0.5);
  box.center *= 0.9;
  const Solid solid = fitSolid(space_, matte_, box);
  EXPECT_EQ(solid.box, box);
  EXPECT_NEAR(solid.support.value().heightOf(box.foot()), 0, 1e-9);
  std::vector<double> distances;
  for (const Vec3& point : surfaceOf(solid, matte_, space_.camera)) distances.push_back(outside(box, point));
  EXPECT_LT(quantile(distances, 0.95), 0.01);
}

TEST_P(Solids, ThePhotosSizeDoesNotMatter) {
  showBall();
  const Box small = fitSolid(space_, matte_).box;
  space_.camera = space_.camera.resizedTo(space_.camera.size * 12);
  const Box large =
      fitSolid(space_, {matte_.origin * 12, resized(matte_.pixels, matte_.pixels.size() * 12)}).box;
  EXPECT_LT((large.center - small.center).norm(), 0.05 * small.size.norm());
}

TEST_P(Solids, AnyMaskGetsASoundSolid) {
  const cv::Size frame = space_.camera.size;
  cv::Mat1b specks(frame), corners(frame, 0);
  truth_.random.fill(specks, cv::RNG::UNIFORM, 0, 256);
  corners(0, 0) = corners(319, 479) = 1;
  space_.measured = GetParam() != 1;
  if (GetParam() == 2) space_.floor.reset();
  if (GetParam() == 3) space_.camera.focal = 60;
  if (GetParam() == 4) space_.floor->normal = -Vec3::UnitZ();
  for (const Mask& matte : {Mask{{479, 319}, cv::Mat1b(1, 1, 255)}, Mask{{0, 2}, cv::Mat1b(1, 480, 255)},
                            Mask{{}, cv::Mat1b(frame, 255)}, Mask{{}, specks > 250}, Mask{{}, corners}}) {
    const Solid solid = fitSolid(space_, matte);
    EXPECT_TRUE(cv::checkRange(solid.relief, true, nullptr, 1e-6, 1e6));
    EXPECT_GT(solid.box.size.minCoeff(), 0);
    EXPECT_GT(solid.box.center.z(), 0);
    EXPECT_GT(solid.box.foot().z(), 0);
    EXPECT_TRUE(solid.box.axes.isUnitary(1e-6));
    EXPECT_NEAR(solid.box.axes.determinant(), 1, 1e-6);
  }
}

INSTANTIATE_TEST_SUITE_P(Seeded, Solids, testing::Range(0, 6));

}  // namespace
}  // namespace restage
