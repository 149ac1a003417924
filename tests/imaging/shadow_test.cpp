#include <gtest/gtest.h>

#include <opencv2/imgproc.hpp>

#include "core/interpolate.h"
#include "geometry/robust.h"
#include "imaging/shadow/halo.h"
#include "imaging/shadow/refine.h"

namespace restage {
namespace {

class Halo : public testing::Test {
 protected:
  Halo() {
    cv::circle(object, {120, 120}, 35, 255, cv::FILLED);
    // Two materials, whose edge passes the object closely.
    surface.colRange(165, 240) = cv::Scalar(0.1, 0.3, 0.15, 1);
    cv::Mat1f grain(surface.size());
    cv::RNG(1).fill(grain, cv::RNG::NORMAL, 1, 0.03);
    surface = weighted(surface, grain);
  }

  cv::Mat3f found() const { return haloOf(surface, object, ~spread(object, 2), 100); }

  LinearImage surface = LinearImage(240, 240, cv::Vec4f(0.4F, 0.4F, 0.4F, 1));
  cv::Mat1b object = cv::Mat1b::zeros(240, 240);
};

TEST_F(Halo, IsNotMadeOfEdgesAndGrain) {
  EXPECT_LT(cv::norm(found(), cv::NORM_INF, ~object), 0.02);
}

TEST_F(Halo, HasTheColourAndStrengthOfAGlow) {
  const cv::Mat1f glow = blurred(cv::Mat1f(object) / 255, 12) * 0.6;
  surface.forEach([&](cv::Vec4f& pixel, const int* at) { pixel[0] *= std::exp(glow(at)); });
  const cv::Point beside(78, 120);
  EXPECT_NEAR(found()(beside)[0], glow(beside), 0.35 * glow(beside));
  EXPECT_NEAR(found()(beside)[2], 0, 0.03);
}

TEST(EnlargedShadow, KeepsAHardEdgeHardAndASoftOneSoft) {
  const auto widthOf = [](const cv::Mat1f& density) {
    return cv::countNonZero((density.row(4) > 0.2) & (density.row(4) < 1.8));
  };
  cv::Mat1f step(9, 100, 0.F);
  step.colRange(50, 100) = 2;
  EXPECT_LT(widthOf(enlargedCrisply(blurred(step, 1), step.size() * 3)),
            0.6 * widthOf(resized(blurred(step, 1), step.size() * 3)));
  EXPECT_NEAR(widthOf(enlargedCrisply(blurred(step, 8), step.size() * 3)),
              widthOf(resized(blurred(step, 8), step.size() * 3)), 1);
}

}  // namespace
}  // namespace restage
