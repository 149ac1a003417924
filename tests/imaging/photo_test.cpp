#include "imaging/photo.h"

#include <gtest/gtest.h>

#include <opencv2/imgproc.hpp>

#include "imaging/srgb.h"
#include "tests/support/temp_folder.h"

namespace restage {
namespace {

TEST(Photo, ComesBackFromAFile) {
  cv::Mat3b pixels(130, 171);
  cv::RNG(1).fill(pixels, cv::RNG::UNIFORM, 0, 256);
  const TempFolder folder;
  Photo::fromSrgb(pixels).save(folder / "a.png", {});
  const Photo photo = Photo::open(folder / "a.png");
  EXPECT_EQ(cv::norm(photo.srgb(photo.frame(), photo.size()), pixels, cv::NORM_INF), 0);
  for (const cv::Size size : {cv::Size(100, 90), cv::Size(40, 30), cv::Size(300, 200)}) {
    EXPECT_NEAR(cv::mean(photo.linear(photo.frame(), size))[1], cv::mean(photo.linear(photo.frame()))[1],
                2e-3);
  }
}

}  // namespace
}  // namespace restage
