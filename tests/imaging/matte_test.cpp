#include "imaging/matte.h"

#include <gtest/gtest.h>

#include <opencv2/imgproc.hpp>

#include "core/interpolate.h"
#include "imaging/srgb.h"

namespace restage {
namespace {

const cv::Vec4f fur(0.7F, 0.3F, 0.08F, 1);
const cv::Vec4f grass(0.05F, 0.25F, 0.1F, 1);

/// An orange disc on a grainy green ground, drawn at four times the size so that its coverage is known.
struct Composite {
  static constexpr int fine = 4;
  static constexpr int side = 200;

  explicit Composite(const std::function<void(cv::Mat1b&)>& addParts = [](cv::Mat1b&) {}, double blur = 0.3) {
    cv::Mat1b shape(side * fine, side * fine, uchar{0});
    cv::circle(shape, {400, 360}, 220, 255, cv::FILLED);
    addParts(shape);
    shape.convertTo(alpha, CV_32F, 1. / 255);
    cv::GaussianBlur(alpha, alpha, {}, blur * fine);
    alpha = resized(alpha, {side, side});
    cv::Mat1f grain(alpha.size());
    cv::RNG(2).fill(grain, cv::RNG::NORMAL, 1, 0.04);
    cv::Mat4f image;
    cv::add(weighted(cv::Mat4f(alpha.size(), fur), alpha),
            weighted(cv::Mat4f(alpha.size(), grass), 1 - alpha), image);
    image = weighted(image, grain);
    cv::insertChannel(cv::Mat1f::ones(alpha.size()), image, 3);
    pixels = toSrgb(image);
  }

  Photo photo() const { return Photo::fromSrgb(pixels); }
  Mask outline(const cv::Point& offBy = {}) const { return trimmed({offBy, alpha > 0.5}); }

  cv::Mat1f sharesOf(const Mask& matte) const {
    cv::Mat1f shares;
    matte.cut(frameOf(alpha.size())).convertTo(shares, CV_32F, 1. / 255);
    return shares;
  }

  /// The wrong coverage per pixel of the disc's edge.
  double errorOf(const Mask& matte) const {
    return cv::norm(sharesOf(matte), alpha, cv::NORM_L1) / (2 * CV_PI * 55);
  }

  cv::Mat1f alpha;
  cv::Mat4b pixels;
};

TEST(Matte, FindsTheEdgeFromAnOutlineThatIsOff) {
  const Composite scene;
  for (const int slack : {2, 4, 8}) {
    const Mask outline = scene.outline({slack * 3 / 4, -slack / 2});
    const double error = scene.errorOf(solveMatte(scene.photo(), outline, slack));
    EXPECT_LT(error, 0.35) << slack;
    EXPECT_LT(error, scene.errorOf(outline) / 3) << slack;
  }
}

TEST(Matte, KeepsALegTwoPixelsWide) {
  const Composite scene([](cv::Mat1b& shape) { shape({396, 560, 8, 200}) = 255; });
  for (const int slack : {1, 2, 4}) {
    const cv::Mat1f shares = scene.sharesOf(solveMatte(scene.photo(), scene.outline(), slack));
    for (int y = 155; y < 185; ++y)
      ASSERT_NEAR(cv::sum(shares.row(y))[0], 2, 0.6) << slack << " in row " << y;
  }
}

TEST(Matte, FindsHairsThatTheOutlineLeavesOut) {
  const Composite scene([](cv::Mat1b& shape) {
    for (int degrees = 0; degrees < 360; degrees += 6) {
      const cv::Point2d way(std::cos(degrees * CV_PI / 180), std::sin(degrees * CV_PI / 180));
      cv::line(shape, {400, 360}, cv::Point2d(400, 360) + way * 234, 255, 3);
    }
  });
  const Mask bald = Composite().outline();
  const cv::Mat1b beyond = ~spread(bald.cut(frameOf(scene.alpha.size())), 1);
  const cv::Mat1f shares = scene.sharesOf(solveMatte(scene.photo(), bald, 2.5));
  EXPECT_GT(cv::mean(shares, beyond & (scene.alpha > 0.5))[0], 0.4);
  EXPECT_LT(cv::mean(shares, beyond & (scene.alpha < 0.05))[0], 0.002);
}

TEST(Matte, LeavesAnEdgeWithoutContrastWhereItIs) {
  const Mask outline = Composite().outline();
  const Photo blank = Photo::fromSrgb(cv::Mat3b(200, 200, {90, 90, 90}));
  const cv::Mat1b matte = solveMatte(blank, outline, 4).cut(blank.frame());
  EXPECT_LT(cv::countNonZero((matte > 127) != outline.cut(blank.frame())),
            0.02 * cv::countNonZero(outline.pixels));
}

TEST(Matte, AHardMaskKeepsItsHalfWayLineAndGetsNearerTheTruth) {
  const Composite scene;
  for (const Mask& mask : {scene.outline(), scene.outline({5, 5})}) {
    const Mask matte = matteFromMask(scene.photo(), mask);
    EXPECT_EQ(cv::countNonZero((matte.pixels > 127) != mask.cut(matte.bounds())), 0);
  }
  EXPECT_LT(scene.errorOf(matteFromMask(scene.photo(), scene.outline())), scene.errorOf(scene.outline()) / 2);
}

TEST(Matte, ASoftMaskIsKept) {
  const Mask soft{{20, 30}, cv::Mat1b(10, 10, 100)};
  const Mask matte = matteFromMask(Composite().photo(), soft);
  EXPECT_EQ(matte.bounds(), soft.bounds());
  EXPECT_EQ(cv::norm(matte.pixels, soft.pixels), 0);
}

TEST(Matte, TakesAnEmptyMaskOnePixelAndTheWholeFrame) {
  const Photo photo = Composite().photo();
  EXPECT_TRUE(solveMatte(photo, {}, 2).empty());
  EXPECT_TRUE(cutOut(photo, {}).empty());
  EXPECT_GT(matteFromMask(photo, {{199, 199}, cv::Mat1b(1, 1, 255)}).cut({199, 199, 1, 1})(0), 127);
  EXPECT_EQ(cv::countNonZero(solveMatte(photo, {{}, cv::Mat1b(photo.size(), 255)}, 6).pixels == 255),
            200 * 200);
  const Photo dot = Photo::fromSrgb(cv::Mat3b(1, 1, {1, 2, 3}));
  EXPECT_EQ(cutOut(dot, solveMatte(dot, {{}, cv::Mat1b(1, 1, 255)}, 6)).pixels(0)[3], 1);
}

TEST(CutOut, LeavesTheBackgroundsColourBehindAndTheInsideUntouched) {
  const Composite scene([](cv::Mat1b&) {}, 1.5);
  const Photo photo = scene.photo();
  const Mask matte = solveMatte(photo, scene.outline({1, 0}), 3);
  const Patch patch = cutOut(photo, matte);
  ASSERT_EQ(patch.bounds(), matte.bounds());
  const cv::Scalar edge = cv::mean(patch.pixels, (matte.pixels > 0) & (matte.pixels < 200));
  const cv::Scalar mixed = cv::mean(photo.linear(matte.bounds()), (matte.pixels > 0) & (matte.pixels < 200));
  EXPECT_GT(mixed[1] / mixed[0], 0.8);
  EXPECT_NEAR(edge[1] / edge[0], fur[1] / fur[0], 0.05);
  EXPECT_EQ(cv::norm(patch.pixels, photo.linear(matte.bounds()), cv::NORM_INF, matte.pixels == 255), 0);
  EXPECT_EQ(cv::norm(patch.pixels, cv::NORM_INF, matte.pixels == 0), 0);
}

TEST(Matte, StopsWhenCancelled) {
  const Composite scene;
  std::stop_source stop;
  stop.request_stop();
  EXPECT_THROW(solveMatte(scene.photo(), scene.outline(), 2, {stop.get_token()}), Cancelled);
  EXPECT_THROW(cutOut(scene.photo(), scene.outline(), {stop.get_token()}), Cancelled);
}

}  // namespace
}  // namespace restage
