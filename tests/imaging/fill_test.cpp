#include "imaging/fill.h"

#include <gtest/gtest.h>

#include <Eigen/Geometry>
#include <numbers>
#include <opencv2/imgproc.hpp>

namespace restage {
namespace {

const cv::Size usualSize(320, 240);

cv::Vec4f greyLight(double value) {
  const auto level = static_cast<float>(value);
  return {level, level, level, 1};
}

template <class Shade>
LinearImage drawn(const cv::Size& size, const Shade& shade) {
  LinearImage fine(size * 2);
  for (int y = 0; y < fine.rows; ++y)
    for (int x = 0; x < fine.cols; ++x) fine(y, x) = shade(cv::Point2d(x - 0.5, y - 0.5) / 2);
  return resized(fine, size);
}

LinearImage grainy(const cv::Size& size, double level) {
  cv::RNG random(7);
  return drawn(size, [&](const cv::Point2d&) { return greyLight(level * random.uniform(0.7, 1.3)); });
}

/// An oval hole in the middle of `truth`, with nothing known of its planes. What it hides is painted out.
FillTask taskFor(const LinearImage& truth, double share = 0.3) {
  const cv::Size size = truth.size();
  const cv::Point2d centre(size.width / 2., size.height / 2.);
  FillTask task{truth.clone(),
                cv::Mat1b(size, 0),
                cv::Mat1b(size, 0),
                cv::Mat1b(size, 0),
                cv::Mat1b(size, Surfaces::clutter),
                {},
                {size, 1. * size.width, centre}};
  cv::ellipse(task.hole, cv::RotatedRect(centre, cv::Size2d(size) * share, 0), 255, cv::FILLED);
  task.image.setTo(cv::Scalar(1, 0, 1, 1), task.hole);
  return task;
}

double rms(const cv::Mat& image, const cv::Mat1b& where) {
  return cv::norm(image, cv::NORM_L2, where) / std::sqrt(3. * cv::countNonZero(where));
}

cv::Mat blurred(const cv::Mat& image, double sigma) {
  cv::Mat result;
  cv::GaussianBlur(image, result, {}, sigma);
  return result;
}

double detailOf(const LinearImage& image, const cv::Mat1b& where) {
  return rms(image - blurred(image, 1.5), where);
}

Plane floorSeenAt(double pitchDegrees, double rollDegrees) {
  constexpr double radians = std::numbers::pi / 180;
  return {Eigen::AngleAxisd(rollDegrees * radians, Vec3::UnitZ()) *
              (Eigen::AngleAxisd(pitchDegrees * radians, Vec3::UnitX()) * -Vec3::UnitY()),
          1};
}

/// Pale tiles with dark joints, laid askew.
LinearImage tiles(const Camera& camera, const Plane& floor) {
  const Vec3 across = floor.normal.cross(Vec3(0.4, 0, 1)).normalized();
  const Vec3 along = floor.normal.cross(across);
  return drawn(camera.size, [&](const cv::Point2d& pixel) {
    const Vec3 point = floor.hit(camera.ray(pixel)).value() / 0.2;
    const auto joint = [&](const Vec3& axis) { return std::abs(std::remainder(point.dot(axis), 1)) < 0.05; };
    return greyLight(joint(across) || joint(along) ? 0.15 : 0.6);
  });
}

TEST(Fill, KeepsOtherPixelsAndRepeatsItself) {
  const FillTask task = taskFor(grainy(usualSize, 0.4));
  const LinearImage filled = fillHole(task);
  EXPECT_EQ(cv::norm(filled, task.image, cv::NORM_INF, ~task.hole), 0);
  EXPECT_EQ(cv::norm(filled, fillHole(task), cv::NORM_INF), 0);
}

TEST(Fill, RunsTilesThroughInPhaseThoughThePlaneIsOff) {
  const Camera camera = taskFor(LinearImage(usualSize)).camera;
  const LinearImage truth = tiles(camera, floorSeenAt(40, 0));
  for (const Plane& estimate : {floorSeenAt(40, 0), floorSeenAt(45, 3), floorSeenAt(35, -3)}) {
    FillTask task = taskFor(truth);
    task.planes = {estimate};
    task.labels = 0;
    // A flat fill is off by 0.16.
    EXPECT_LT(rms(fillHole(task) - truth, task.hole), 0.04);
  }
}

TEST(Fill, BridgesASlopingBandAcrossAWideHole) {
  const LinearImage truth = drawn(usualSize, [](const cv::Point2d& pixel) {
    const double below = pixel.y - 100 - 0.13 * pixel.x;
    return greyLight(below < -6 ? 0.3 : below < 6 ? 0.8 : 0.1);
  });
  const FillTask task = taskFor(truth, 0.7);
  // The stairs of its edges fall differently.
  EXPECT_LT(rms(blurred(fillHole(task) - truth, 1), task.hole), 0.01);
}

TEST(Fill, KeepsTwoPlanesApartWhoseCreaseIsHidden) {
  const auto isWall = [](const cv::Point2d& pixel) { return pixel.y < 100 + 0.1 * pixel.x; };
  const LinearImage truth = drawn(usualSize, [&](const cv::Point2d& pixel) {
    return isWall(pixel) ? cv::Vec4f(0.3F, 0.04F, 0.06F, 1) : greyLight(0.55);
  });
  FillTask task = taskFor(truth, 0);
  task.hole.rowRange(70, 170) = 255;
  task.planes = {floorSeenAt(50, 0), {-Vec3::UnitZ(), 3}};
  task.labels.forEach([&](uchar& label, const int* at) { label = isWall(cv::Point(at[1], at[0])) ? 1 : 0; });
  const cv::Mat1b clear = spread(task.labels == 0, -4) | spread(task.labels == 1, -4);
  EXPECT_LT(rms(fillHole(task) - truth, task.hole & clear), 0.01);
}

TEST(Fill, CompletesAnObjectThatTheHoleHidesAPartOf) {
  const auto isBall = [](const cv::Point2d& pixel) { return cv::norm(pixel - cv::Point2d(100, 110)) < 45; };
  const auto isBox = [](const cv::Point2d& pixel) { return cv::Rect2d(180, 20, 110, 105).contains(pixel); };
  for (const auto& isObject : {+isBall, +isBox}) {
    const LinearImage truth = drawn(usualSize, [&](const cv::Point2d& pixel) {
      return isObject(pixel) ? cv::Vec4f(0.1F, 0.5F, 0.1F, 1) : greyLight(0.5);
    });
    FillTask task = taskFor(truth);
    cv::Mat1b object(usualSize);
    object.forEach([&](uchar& value, const int* at) { value = isObject(cv::Point(at[1], at[0])) ? 255 : 0; });
    task.forbidden = spread(object, 1) & ~task.hole;
    task.remnants = {{{{}, object & ~task.hole}, {{}, task.hole}}};
    cv::Mat1f red;
    cv::extractChannel(fillHole(task), red, 0);
    const cv::Mat1b drawnIn = (red < 0.3) & task.hole;
    EXPECT_GT(cv::countNonZero(drawnIn & object), 0.8 * cv::countNonZero((drawnIn | object) & task.hole));
  }
}

TEST(Fill, KeepsTheGrainAtAnySize) {
  for (const cv::Size& size : {usualSize, usualSize * 5}) {
    const LinearImage truth = grainy(size, 0.4);
    const FillTask task = taskFor(truth, 0.4);
    EXPECT_NEAR(detailOf(fillHole(task), task.hole) / detailOf(truth, task.hole), 1, 0.1) << size;
  }
}

TEST(Fill, KeepsASweepSmooth) {
  for (const cv::Size& size : {usualSize, usualSize * 4}) {
    const LinearImage truth = drawn(size, [&](const cv::Point2d& pixel) {
      return greyLight(0.3 + 0.3 * pixel.x / size.width + 0.2 * pixel.y / size.height);
    });
    const FillTask task = taskFor(truth, 0.4);
    const LinearImage error = fillHole(task) - truth;
    EXPECT_LT(cv::norm(error, cv::NORM_INF), 0.005) << size;
    EXPECT_LT(cv::norm(error - blurred(error, 1.5), cv::NORM_INF), 0.001) << size;
  }
}

TEST(Fill, LeavesNoBlotchOnAPlainSurfaceThatHasLittleToCopyFrom) {
  const LinearImage truth(usualSize, greyLight(0.6));
  FillTask task = taskFor(truth, 0.5);
  task.planes = {{-Vec3::UnitZ(), 1}};
  task.labels = 0;
  cv::Mat1f blotches(usualSize / 16);
  cv::RNG(2).fill(blotches, cv::RNG::UNIFORM, 0.7, 1.3);

  task.image.forEach([&, shade = cv::Mat1f(resized(blotches, usualSize)), near = spread(task.hole, 22)](
                         cv::Vec4f& pixel, const int* at) {
    if (near(at) == 0) pixel = greyLight(0.6 * shade(at));
  });
  EXPECT_LT(cv::norm(blurred(fillHole(task) - truth, 2), cv::NORM_INF, task.hole), 0.02);
}

TEST(Fill, TakesNothingFromForbiddenPixels) {
  FillTask task = taskFor(grainy(usualSize, 0.4));
  task.forbidden(cv::Rect(0, 0, 150, 240)) = 255;
  task.forbidden &= ~task.hole;
  const LinearImage plain = fillHole(task);
  task.image.setTo(cv::Scalar(0, 5, 0, 1), task.forbidden);
  EXPECT_LT(cv::norm(fillHole(task), plain, cv::NORM_INF, task.hole), 1e-3);
}

TEST(Fill, CopiesNoClutterIntoAPlane) {
  FillTask task = taskFor(grainy(usualSize, 0.4));
  task.planes = {{-Vec3::UnitZ(), 1}};
  task.labels = 0;
  for (const cv::Point& place :
       {cv::Point(50, 120), cv::Point(270, 120), cv::Point(160, 40), cv::Point(160, 200)}) {
    cv::circle(task.image, place, 14, cv::Scalar(0.5, 0.3, 0.3, 1), cv::FILLED);
    cv::circle(task.labels, place, 12, Surfaces::clutter, cv::FILLED);
  }
  cv::Mat1f redness;
  cv::transform(fillHole(task), redness, cv::Matx14f(1, -1, 0, 0));
  EXPECT_LT(cv::norm(redness, cv::NORM_INF, task.hole), 0.01);
}

TEST(Fill, TakesNoLightFromAHint) {
  const LinearImage truth = grainy(usualSize, 0.4);
  FillTask task = taskFor(truth);
  task.hinted = task.hole;
  cv::multiply(truth, cv::Scalar(0.5, 0.55, 0.7, 1), task.image);
  truth.copyTo(task.image, ~task.hole);
  EXPECT_LT(rms(blurred(fillHole(task) - truth, 5), task.hole), 0.008);
}

TEST(Fill, LeavesNoTraceOfAShadowsEdgeInAHint) {
  const LinearImage truth = grainy(usualSize, 0.4);
  FillTask task = taskFor(truth, 0.4);
  task.hinted = task.hole;
  truth.copyTo(task.image);
  cv::circle(task.image, {160, 120}, 30, greyLight(0.2), 3);
  EXPECT_LT(cv::norm(blurred(fillHole(task) - truth, 2), cv::NORM_INF), 0.04);
}

TEST(Fill, FillsAlphaAndKeepsOpaquePhotosOpaque) {
  LinearImage truth = grainy(usualSize, 0.4);
  truth.rowRange(0, 120) = cv::Vec4f();
  const FillTask task = taskFor(truth);
  cv::Mat1f alpha;
  cv::extractChannel(fillHole(task), alpha, 3);
  EXPECT_EQ(cv::countNonZero(alpha.rowRange(0, 117)), 0);
  EXPECT_EQ(cv::countNonZero(alpha.rowRange(123, 240) != 1), 0);
}

TEST(Fill, KeepsColoursOutsideSrgb) {
  const LinearImage truth(usualSize, cv::Vec4f(-0.1F, 1.4F, 0.2F, 1));
  EXPECT_LT(cv::norm(fillHole(taskFor(truth)), truth, cv::NORM_INF), 1e-3);
}

TEST(Fill, FillsAnyHoleInAnyPicture) {
  cv::RNG random(3);
  const std::array sides{1, 2, 3, 5, 9, 17, 40, 90};
  for (int trial = 0; trial < 150; ++trial) {
    const cv::Size size(sides[random(sides.size())], sides[random(sides.size())]);
    const auto anywhere = [&] {
      const cv::Point corner(random(size.width), random(size.height));
      return grown({corner, cv::Size(1, 1)}, random(40)) & frameOf(size);
    };
    FillTask task = taskFor(grainy(size, 0.4), 0);
    task.hole(anywhere()) = 255;
    task.hinted(anywhere()) = trial % 3 ? 0 : 255;
    task.hinted &= task.hole;
    task.forbidden(anywhere()) = trial % 2 ? 0 : 255;
    task.planes = {floorSeenAt(random.uniform(-20, 90), random.uniform(-30, 30))};
    task.labels(anywhere()) = 0;
    const LinearImage filled = fillHole(task);
    ASSERT_TRUE(cv::checkRange(filled, true, nullptr, -0.01, 1.01)) << trial;
    ASSERT_EQ(cv::norm(filled, task.image, cv::NORM_INF, ~task.hole), 0) << trial;
    cv::Mat1f alpha;
    cv::extractChannel(filled, alpha, 3);
    ASSERT_EQ(cv::countNonZero(alpha != 1), 0) << trial;
  }
}

TEST(Fill, StopsWhenCancelled) {
  std::stop_source source;
  source.request_stop();
  EXPECT_THROW(fillHole(taskFor(grainy(usualSize, 0.4)), {source.get_token(), {}}), Cancelled);
}

}  // namespace
}  // namespace restage
