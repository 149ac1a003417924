#include "tests/support/picture_files.h"

namespace restage {
namespace {

/// Files that cameras and other programs wrote.
class PublicFiles : public testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(folder)) GTEST_SKIP() << "the sample files are not at " << folder;
  }

  cv::Mat3b thumbnail(const std::string& name) const {
    const Photo photo = Photo::open(folder / name);
    return photo.srgb(photo.frame(), {24, 16});
  }

  std::filesystem::path folder = RESTAGE_SOURCE_DIR "/../shared/formats";
};

TEST_F(PublicFiles, AllComeBackFromATiffBitForBit) {
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::filesystem::path& path = entry.path();
    if (path.extension() == ".icc" || path.extension() == ".md") continue;
    SCOPED_TRACE(path);
    const Original original = originalIn(readFile(path));
    const Original result = originalIn(Photo::open(path).encode("a.tif", {}).bytes);
    EXPECT_EQ(difference(result.samples, original.samples), 0);
    EXPECT_EQ(result.profile, original.profile);
  }
}

TEST_F(PublicFiles, TheSamePictureLooksTheSameHoweverStored) {
  for (const std::string digit : {"3", "5", "6", "8"}) {
    EXPECT_GT(cv::PSNR(thumbnail("Landscape_" + digit + ".jpg"), thumbnail("Landscape_1.jpg")), 25);
  }
  EXPECT_GT(cv::PSNR(thumbnail("pil_sample_cmyk.jpg"), thumbnail("tiff_strip_cmyk_jpeg.tif")), 30);
}

TEST_F(PublicFiles, APhoneRecordsItsLens) {
  const Photo photo = Photo::open(folder / "arrow.heic");
  EXPECT_EQ(photo.size(), cv::Size(3024, 4032));
  EXPECT_NEAR(photo.focalLength().value_or(0), 3262, 1);
  EXPECT_EQ(photo.defaultExtension(), ".jpg");
}

}  // namespace
}  // namespace restage
