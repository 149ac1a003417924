#include "imaging/photo/profile.h"
#include "tests/support/picture_files.h"

namespace restage {
namespace {

using enum ColourModel;

struct Kind {
  std::string name;  ///< Of a file that holds it.
  int type;
  ColourModel model;
  std::optional<RgbSpace> space;
};

void PrintTo(const Kind& kind, std::ostream* out) {
  *out << kind.name;
}

class Export : public testing::TestWithParam<Kind> {
 protected:
  Export() {
    const Kind& kind = GetParam();
    const Bytes profile = kind.space ? standardProfile(*kind.space) : Bytes();
    const Bytes file = fileOf(pictureOf(noise({67, 45}, kind.type), kind.model, profile), kind.name);
    original = originalIn(file);
    photo = Photo::decode(file, kind.name);
  }

  Original exported(const std::string& name, const std::vector<Retouch>& retouches) const {
    return originalIn(photo->encode(name, retouches).bytes);
  }

  Original original;
  std::optional<Photo> photo;
};

TEST_P(Export, ChangesOnlyTheRegion) {
  const cv::Rect area(5, 7, 30, 20);
  const cv::Mat1b region = noise(area.size(), CV_8U) > 128;
  const cv::Vec4f grey(0.2F, 0.2F, 0.2F, 1);
  const Bytes file =
      photo->encode(GetParam().name, {{{{area.tl(), LinearImage(area.size(), grey)}, region}}}).bytes;

  const Original result = originalIn(file);
  EXPECT_EQ(result.model, original.model);
  EXPECT_EQ(result.profile, original.profile);
  cv::Mat expected = original.samples.clone();
  result.samples(area).copyTo(expected(area), region);
  EXPECT_EQ(difference(result.samples, expected), 0);
  EXPECT_LT(
      cv::norm(Photo::decode(file, "").linear(area), LinearImage(area.size(), grey), cv::NORM_INF, region),
      0.01);
}

TEST_P(Export, KeepsTheSamplesOfUnchangedLight) {
  const Retouch same{{{}, photo->linear(photo->frame())}, cv::Mat1b(photo->size(), 255)};
  EXPECT_EQ(difference(exported(GetParam().name, {same}).samples, original.samples), 0);
}

TEST_P(Export, KeepsTheLightOfMovedPixels) {
  const LinearImage moved = photo->linear({30, 20, 30, 20});
  const Bytes file = photo->encode(GetParam().name, {{{{{}, moved}, cv::Mat1b(moved.size(), 255)}}}).bytes;
  // Ink goes through tables that are only roughly each other's inverse.
  const double meanError =
      cv::norm(Photo::decode(file, "").linear(frameOf(moved.size())), moved, cv::NORM_L1) / moved.total();
  EXPECT_LT(meanError, original.model == cmyk ? 0.01 : 1e-5);
}

TEST_P(Export, LooksTheSameInEveryFormat) {
  const cv::Mat flat = cv::repeat(original.samples({3, 3, 1, 1}), 21, 35);
  const Photo source =
      Photo::decode(fileOf(pictureOf(flat, original.model, original.profile), GetParam().name), "");
  for (const ExportFormat& format : exportFormats()) {
    const std::string name = "a" + format.extensions[0];
    if (name == "a.jpg" && original.hasAlpha()) continue;
    const Bytes file = source.encode(name, {}).bytes;
    EXPECT_EQ(originalIn(file).hasAlpha(), original.hasAlpha()) << name;
    const Photo result = Photo::decode(file, name);
    EXPECT_LE(
        difference(result.srgb(result.frame(), result.size()), source.srgb(source.frame(), source.size())), 3)
        << name;
  }
}

TEST_P(Export, SuggestsAFormatThatHoldsThePhoto) {
  EXPECT_EQ(difference(exported("a" + photo->defaultExtension(), {}).samples, original.samples), 0);
}

INSTANTIATE_TEST_SUITE_P(
    Kinds, Export,
    testing::Values(Kind{"rgb8.png", CV_8UC3, rgb}, Kind{"p3.webp", CV_8UC3, rgb, RgbSpace::displayP3},
                    Kind{"rgba8.png", CV_8UC4, rgb, RgbSpace::srgb},
                    Kind{"adobe16.tif", CV_16UC3, rgb, RgbSpace::adobeRgb},
                    Kind{"rgba16.png", CV_16UC4, rgb, RgbSpace::rec2020}, Kind{"rgba16.tif", CV_16UC4, rgb},
                    Kind{"grey8.png", CV_8UC1, grey}, Kind{"greya16.png", CV_16UC2, grey},
                    Kind{"greya8.tif", CV_8UC2, grey}, Kind{"float.tif", CV_32FC3, rgb},
                    Kind{"floata.tif", CV_32FC4, rgb, RgbSpace::displayP3},
                    Kind{"greyfloat.tif", CV_32FC1, grey}, Kind{"cmyk8.tif", CV_8UC4, cmyk},
                    Kind{"cmyk16.tif", CV_16UC4, cmyk}, Kind{"lab16.tif", CV_16SC3, lab}));

TEST(ExportFormats, JpegShowsWhiteThroughTransparency) {
  const Photo photo = Photo::fromSrgb(cv::Mat_<cv::Vec4w>(8, 8, cv::Vec4w()));
  EXPECT_EQ(
      difference(originalIn(photo.encode("A.JPEG", {}).bytes).samples, cv::Mat3b(8, 8, cv::Vec3b::all(255))),
      0);
}

TEST(ExportFormats, JpegKeepsFullColourResolution) {
  const cv::Mat samples = noise({64, 64}, CV_8UC3);
  EXPECT_GT(cv::PSNR(originalIn(Photo::fromSrgb(samples).encode("a.jpg", {}).bytes).samples, samples), 35);
}

TEST(ExportFormats, AvifTakesTwelveBits) {
  EXPECT_EQ(originalIn(Photo::fromSrgb(noise({16, 16}, CV_16UC3)).encode("a.avif", {}).bytes).bits, 12);
}

TEST(ExportFormats, RefuseWhatTheyCannotHold) {
  const Photo wide = Photo::fromSrgb(noise({17000, 1}, CV_8UC3));
  EXPECT_THAT([&] { wide.encode("a.webp", {}); }, refuses("16383"));
  EXPECT_THAT([&] { wide.encode("a.gif", {}); }, refuses(".png"));
}

}  // namespace
}  // namespace restage
