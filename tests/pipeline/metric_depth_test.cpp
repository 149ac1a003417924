#include <gmock/gmock.h>

#include <fstream>

#include "pipeline/depth/metric.h"
#include "pipeline/models/cached_file.h"
#include "tests/support/studio.h"
#include "tests/support/temp_folder.h"

namespace restage {
namespace {

using ::testing::HasSubstr;
using testing::Studio;

TEST(MetricDepth, RecoversTheLensAndTheShiftOfAPointMap) {
  cv::RNG random(4);
  for (int trial = 0; trial < 12; ++trial) {
    Studio studio{{{0.2, 2}}, Camera::centred({96, 72}, random.uniform(50., 300.))};
    const cv::Mat1f depth = studio.space()->depth;
    const double scale = random.uniform(0.3, 5.), shift = random.uniform(-1., 1.);
    cv::Mat3f points(depth.size());
    points.forEach([&](cv::Vec3f& point, const int* at) {
      const Vec3 seen = studio.camera.ray(cv::Point(at[1], at[0])) * depth(at) / scale;
      point = at[0] < 10 ? cv::Vec3d(9, 9, 9) : cv::Vec3d(seen.x(), seen.y(), seen.z() - shift);
    });
    cv::Mat1b valid(depth.size(), 255);
    valid.rowRange(0, 10) = 0;
    const auto measured = depthOfPoints(points, valid, scale,
                                        trial % 2 == 0 ? std::nullopt : std::optional(studio.camera.focal));
    ASSERT_TRUE(measured);
    EXPECT_NEAR(measured->focal / studio.camera.focal, 1, 0.01);
    EXPECT_LT(cv::norm(measured->depth, depth, cv::NORM_L2 | cv::NORM_RELATIVE, valid), 0.01);
    EXPECT_EQ(cv::countNonZero(measured->depth.rowRange(0, 10)), 0);
  }
}

TEST(MetricDepth, FitsNoCameraToNoiseOrToSky) {
  cv::Mat3f points(48, 64);
  cv::RNG(1).fill(points, cv::RNG::UNIFORM, -1, 1);
  EXPECT_FALSE(depthOfPoints(points, cv::Mat1b(points.size(), 255), 1, std::nullopt));
  EXPECT_FALSE(depthOfPoints(points, cv::Mat1b(points.size(), 0), 1, std::nullopt));
}

TEST(MetricDepth, TheCheckPassesARoomAndNamesEachFault) {
  const Studio studio{{{0.2, 2}}};
  const cv::Mat1f depth = studio.space()->depth;
  const auto fault = [&](const cv::Mat1f& z, double focal) {
    return faultOf({z, focal}, studio.camera, studio.floor);
  };
  EXPECT_EQ(fault(depth * 1.2, 430), "");
  EXPECT_THAT(fault(depth, 600), HasSubstr("lens is off by 50 %"));
  EXPECT_THAT(fault(depth * 3, 400), HasSubstr("3.00 times"));
  EXPECT_THAT(fault(depth * 0.3 + 1.4, 400), HasSubstr("floor"));
}

TEST(MetricDepth, RandomWeightsFailTheCheckOnTheSample) {
  EXPECT_THAT(checkOnSample(RESTAGE_SOURCE_DIR "/tests/inference/moge"), HasSubstr("no camera fits"));
}

TEST(MetricDepth, IsUsedOnlyWhenInstalledAndPassed) {
  const TempFolder cache;
  const Hub hub{.cache = cache.path(), .offline = true};
  const ModelStore store(hub);
  EXPECT_EQ(whyNotMetric(store), "is not installed");

  const Model& model = metricModel();
  const std::filesystem::path file = snapshotOf(hub, model) / model.files[0].name;
  std::filesystem::create_directories(file.parent_path());
  std::filesystem::create_directories(verdictFileOf(hub, model).parent_path());
  std::ofstream(file).close();
  std::filesystem::resize_file(file, model.bytes());
  EXPECT_EQ(whyNotMetric(store), "is damaged");
  store.keepVerdict(model, "its lens is off");
  EXPECT_THAT(whyNotMetric(store), HasSubstr("its lens is off"));
  store.keepVerdict(model, "");
  EXPECT_EQ(whyNotMetric(store), "");
}

}  // namespace
}  // namespace restage
