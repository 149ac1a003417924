#include "imaging/mask_file.h"

#include <opencv2/imgproc.hpp>

#include "tests/support/picture_files.h"
#include "tests/support/temp_folder.h"

namespace restage {
namespace {

class MaskFile : public testing::Test {
 protected:
  MaskFile() { cv::circle(disc, {30, 22}, 13, 255, cv::FILLED); }

  cv::Mat drawn(int type, const cv::Scalar& object, const cv::Scalar& ground) const {
    return cv::Mat(disc.size(), type, ground).setTo(object, disc);
  }

  cv::Mat read(const cv::Mat& samples, const std::string& name = "mask.png") const {
    const ColourModel model = samples.channels() < 3 ? ColourModel::grey : ColourModel::rgb;
    writeFile({folder / name, fileOf(pictureOf(samples, model), name)});
    return readMask(folder / name, disc.size()).cut(frameOf(disc.size()));
  }

  TempFolder folder;
  cv::Mat1b disc = cv::Mat1b::zeros(50, 70);
};

TEST_F(MaskFile, TakesAnyDepthAndColour) {
  EXPECT_EQ(difference(read(disc), disc), 0);
  EXPECT_EQ(difference(read(drawn(CV_8U, 1, 0)), disc), 0);
  EXPECT_EQ(difference(read(drawn(CV_8U, 235, 16)), disc), 0);
  EXPECT_EQ(difference(read(drawn(CV_16U, 65535, 0)), disc), 0);
  EXPECT_EQ(difference(read(drawn(CV_16U, 255, 0)), disc), 0);
  EXPECT_EQ(difference(read(drawn(CV_32F, 1, 0), "mask.tif"), disc), 0);
  EXPECT_EQ(difference(read(drawn(CV_8UC3, {128, 0, 0}, {})), disc), 0);
}

TEST_F(MaskFile, TakesTransparency) {
  EXPECT_EQ(difference(read(drawn(CV_8UC4, {0, 0, 0, 255}, {255, 255, 255, 0})), disc), 0);
  EXPECT_EQ(difference(read(drawn(CV_8UC4, {255, 0, 0, 100}, {})), disc), 0);
  EXPECT_EQ(difference(read(drawn(CV_8UC2, {255, 255}, {0, 255})), disc), 0);
  cv::Mat cutOut = noise(disc.size(), CV_8UC4);
  cv::insertChannel(disc, cutOut, 3);
  EXPECT_EQ(difference(read(cutOut), disc), 0);
}

TEST_F(MaskFile, IgnoresJpegRingingAndKeepsSoftEdges) {
  EXPECT_EQ(difference(read(disc, "mask.jpg"), disc), 0);
  cv::blur(disc, disc, {5, 5});
  EXPECT_EQ(difference(read(disc), disc), 0);
}

TEST_F(MaskFile, RefusesAnEmptyMaskOrOneOfAnotherSize) {
  EXPECT_THAT([&] { read(drawn(CV_8U, 0, 0)); }, refuses("is empty"));
  EXPECT_THAT([&] { read(drawn(CV_8UC4, {255, 255, 255, 0}, {})); }, refuses("is empty"));
  EXPECT_THAT([&] { read(disc.t()); }, refuses("50x70, but the photo is 70x50"));
}

TEST_F(MaskFile, WritesMasksAndDepthExactly) {
  writeMask(folder / "a.png", trimmed({{}, disc}), disc.size());
  EXPECT_EQ(difference(originalIn(readFile(folder / "a.png")).samples, disc), 0);
  const cv::Mat1f depth = noise(disc.size(), CV_32F) * 900;
  writeDepth(folder / "a.tif", depth);
  EXPECT_EQ(difference(originalIn(readFile(folder / "a.tif")).samples, depth), 0);
  EXPECT_THAT([&] { checkMaskOutput(folder / "a.jpg"); }, refuses(".png"));
  EXPECT_THAT([&] { checkDepthOutput(folder / "a.png"); }, refuses(".tif"));
}

}  // namespace
}  // namespace restage
