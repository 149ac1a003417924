#include "imaging/photo.h"

#include <opencv2/imgproc.hpp>

#include "imaging/photo/profile.h"
#include "imaging/srgb.h"
#include "tests/support/picture_files.h"
#include "tests/support/temp_folder.h"

namespace restage {
namespace {

Photo photoOf(const Original& picture, const std::string& name) {
  return Photo::decode(fileOf(picture, name), name);
}

/// Red is x / 1000 and green is y / 1000, in linear light.
Photo ramps(const cv::Size& size) {
  cv::Mat3f samples(size);
  samples.forEach([](cv::Vec3f& pixel, const int* at) { pixel = cv::Vec3f(at[1], at[0], 0) / 1000; });
  return photoOf(pictureOf(samples), "a.tif");
}

TEST(Srgb, FollowsTheStandardCurveAndGoesOnPastItsEnds) {
  EXPECT_NEAR(linearFromSrgb(0.5F), 0.214041, 1e-6);
  const LinearImage image(1, 1, cv::Vec4f(-0.214041F, 0.001F, 4, 0.5F));
  EXPECT_LT(cv::norm(toPerceptual(image)(0, 0), cv::Vec4f(-0.5F, 0.01292F, 1.8248F, 0.5F)), 1e-4);
  EXPECT_LT(difference(fromPerceptual(toPerceptual(image)), image), 1e-5);
}

TEST(Srgb, ClipsAndUndoesPremultiplication) {
  EXPECT_EQ(toSrgb(LinearImage(1, 1, cv::Vec4f(-1, 0.0432F, 1e20F, 0.2F)))(0, 0), cv::Vec4b(0, 128, 255, 51));
  EXPECT_EQ(toSrgb(LinearImage(1, 1, cv::Vec4f()))(0, 0), cv::Vec4b());
}

TEST(Photo, GivesEveryEightBitValueBack) {
  cv::Mat4b pixels = noise({130, 171}, CV_8UC4);
  for (cv::Vec4b& pixel : pixels) pixel[3] |= 1;
  const Photo photo = Photo::fromSrgb(pixels);
  EXPECT_EQ(difference(toSrgb(photo.linear(photo.frame())), pixels), 0);
}

TEST(Photo, ShowsMidGreyThroughTransparency) {
  const Photo photo = Photo::fromSrgb(cv::Mat4b(1, 1, cv::Vec4b(255, 0, 0, 0)));
  EXPECT_EQ(photo.srgb(photo.frame(), {3, 2})(1, 2), cv::Vec3b::all(128));
}

TEST(Photo, SamplesWhereCroppingSays) {
  const Photo photo = ramps({1001, 703});
  cv::RNG random(3);
  for (int trial = 0; trial < 200; ++trial) {
    const cv::Rect area(random.uniform(30, 200), random.uniform(30, 200), random.uniform(1, 700),
                        random.uniform(1, 400));
    const double zoom = std::exp(random.uniform(-3.0, 0.7));
    const cv::Size size(cvCeil(area.width * zoom), cvCeil(area.height * zoom));
    const LinearImage image = photo.linear(area, size);
    const cv::Matx33d photoFromImage = cropping(area, size).inv();
    const cv::Point at(random.uniform(0, size.width), random.uniform(0, size.height));
    const cv::Vec3d expected = photoFromImage * cv::Vec3d(at.x, at.y, 1);
    // Enlarging is exact. Shrinking averages steps, which it holds in half floats.
    const double tolerance = zoom >= 1 ? 1e-3 : 0.1 / zoom + (zoom < 0.5 ? 0.4 : 0);
    ASSERT_NEAR(image(at)[0] * 1000, expected[0], tolerance) << area << size;
    ASSERT_NEAR(image(at)[1] * 1000, expected[1], tolerance) << area << size;
    ASSERT_EQ(image(at)[3], 1);
  }
}

TEST(Photo, ShrinksInLinearLightWithoutAliasing) {
  cv::Mat1b chequers;
  cv::repeat(cv::Mat1b({2, 2}, {0, 255, 255, 0}), 200, 300, chequers);
  const Photo photo = Photo::fromSrgb(chequers);
  EXPECT_LT(difference(photo.linear(photo.frame(), {83, 57}), LinearImage(57, 83, {0.5, 0.5, 0.5, 1})), 1e-3);
}

TEST(Photo, SamplesEveryShapeUpToItsEdges) {
  for (const cv::Size own : {cv::Size(1, 1), cv::Size(2, 900), cv::Size(257, 129)}) {
    const Photo photo = Photo::fromSrgb(cv::Mat3b(own, cv::Vec3b(10, 128, 255)));
    for (const cv::Size size : {cv::Size(1, 1), cv::Size(300, 2), cv::Size(31, 17), cv::Size(384, 384)}) {
      EXPECT_EQ(difference(photo.srgb(photo.frame(), size), cv::Mat3b(size, cv::Vec3b(10, 128, 255))), 0);
    }
  }
}

TEST(Photo, KeepsColoursOutsideSrgb) {
  const cv::Mat3b red(1, 1, cv::Vec3b(255, 0, 0));
  const Photo photo =
      photoOf(pictureOf(red, ColourModel::rgb, standardProfile(RgbSpace::displayP3)), "a.png");
  EXPECT_LT(cv::norm(photo.linear(photo.frame())(0, 0), cv::Vec4f(1.2249F, -0.0421F, -0.0196F, 1)), 1e-3);
}

TEST(Photo, ReadsInkAndLab) {
  const auto colourOf = [](const cv::Mat& samples, ColourModel model) {
    return cv::Vec3d(photoOf(pictureOf(samples, model), "a.tif").srgb({0, 0, 1, 1}, {1, 1})(0, 0));
  };
  EXPECT_LT(cv::norm(colourOf(cv::Mat4b(1, 1, cv::Vec4b()), ColourModel::cmyk), cv::Vec3d::all(255)), 3);
  EXPECT_LT(cv::norm(colourOf(cv::Mat4b(1, 1, cv::Vec4b(0, 255, 255, 0)), ColourModel::cmyk),
                     cv::Vec3d(237, 28, 36)),
            35);
  const cv::Mat3s labRed(1, 1, cv::Vec3s(54.29 * 327.67, 80.8 * 256, 69.89 * 256));
  EXPECT_LT(cv::norm(colourOf(labRed, ColourModel::lab), cv::Vec3d(255, 0, 0)), 3);
}

TEST(Photo, SurvivesFloatsThatAreNotNumbers) {
  const Photo photo = photoOf(pictureOf(cv::Mat3f(70, 70, cv::Vec3f(NAN, INFINITY, -INFINITY))), "a.tif");
  EXPECT_TRUE(cv::checkRange(photo.linear(photo.frame(), {9, 9})));
}

TEST(Photo, RefusesEveryCutFile) {
  const Original picture = pictureOf(noise({96, 64}, CV_8UC3));
  for (const std::string name : {"a.jpg", "a.png", "a.tif", "a.webp", "a.avif"}) {
    const Bytes file = fileOf(picture, name);
    for (size_t twentieths = 0; twentieths < 20; ++twentieths) {
      const Bytes cut(file.data(), file.data() + file.size() * twentieths / 20);
      EXPECT_THAT([&] { Photo::decode(cut, name); }, refuses(name)) << twentieths;
    }
  }
}

TEST(Photo, RefusesAJpegThatWasCutAndThenClosed) {
  Bytes file = fileOf(pictureOf(noise({96, 64}, CV_8UC3)), "a.jpg");
  file.erase(file.begin() + file.size() / 2, file.end() - 2);
  EXPECT_THAT([&] { Photo::decode(file, "a.jpg"); }, refuses("cut short"));
}

TEST(Photo, OpensAJpegWithStrayBytesBetweenItsParts) {
  Bytes file = fileOf(pictureOf(noise({96, 64}, CV_8UC3)), "a.jpg");
  file.insert(std::ranges::search(file, Bytes{0xFF, 0xC0, 0, 17}).begin(), 40, 0x55);
  EXPECT_EQ(Photo::decode(file, "a.jpg").size(), cv::Size(96, 64));
}

TEST(Photo, RefusesWhatIsNotAPhoto) {
  for (const std::string text :
       {R"(<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>)", "P1 1 1 0\n", "hello"}) {
    EXPECT_THAT([&] { Photo::decode(Bytes(text.begin(), text.end()), "a.jpg"); }, refuses("not a JPEG"));
  }
  const TempFolder folder;
  EXPECT_THAT([&] { Photo::open(folder.path()); }, refuses("folder"));
  EXPECT_THAT([&] { Photo::open(folder / "a\nb.jpg"); }, refuses("No such file"));
}

TEST(Photo, RefusesAHugePictureFromItsHeader) {
  Bytes file = fileOf(pictureOf(noise({8, 8}, CV_8UC3)), "a.jpg");
  const Bytes frameHeader{0xFF, 0xC0, 0, 17, 8};
  std::fill_n(std::ranges::search(file, frameHeader).end(), 4, 0xC0);
  EXPECT_THAT([&] { Photo::decode(file, "a.jpg"); }, refuses("49344x49344"));
}

TEST(Photo, StopsWhenCancelled) {
  const std::stop_source source;
  source.request_stop();
  const Original picture = pictureOf(noise({96, 64}, CV_8UC3));
  EXPECT_THROW(Photo::decode(fileOf(picture, "a.png"), "a.png", {source.get_token()}), Cancelled);
  const TempFolder folder;
  EXPECT_THROW(Photo::fromSrgb(picture.samples).save(folder / "a.png", {}, {source.get_token()}), Cancelled);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

}  // namespace
}  // namespace restage
