#include <format>

#include "imaging/photo/libvips.h"
#include "imaging/photo/profile.h"
#include "imaging/photo/xmp.h"
#include "tests/support/picture_files.h"

namespace restage {
namespace {

using testing::HasSubstr;
using testing::Not;
using Fields = std::map<std::string, std::string>;

std::string textOf(const Bytes& bytes) {
  return {bytes.begin(), bytes.end()};
}

Bytes packetWith(const std::string& attributes, const std::string& elements) {
  const std::string text = std::format(
      R"(<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
      <rdf:Description xmlns:e="http://ns.adobe.com/exif/1.0/" xmlns:dc="http://purl.org/dc/elements/1.1/"
      xmlns:hdrgm="http://ns.adobe.com/hdr-gain-map/1.0/" xmlns:tiff="http://ns.adobe.com/tiff/1.0/"
      xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmlns:ext="http://iptc.org/std/Iptc4xmpExt/2008-02-29/" {}>{}
      </rdf:Description></rdf:RDF></x:xmpmeta>)",
      attributes, elements);
  return {text.begin(), text.end()};
}

/// A camera's file, with its EXIF written by libexif rather than by the code under test.
Bytes jpegWith(const Fields& exif, const cv::Mat& samples = noise({60, 40}, CV_8UC3), int orientation = 1) {
  const Original picture = pictureOf(samples);
  vips::VImage image = vipsView(picture);
  for (const auto& [name, value] : exif) image.set(("exif-" + name).c_str(), value.c_str());
  image.set(VIPS_META_ORIENTATION, orientation);
  setBlob(image, "jpeg-thumbnail-data", fileOf(pictureOf(noise({8, 8}, CV_8UC3)), "a.jpg"));
  return savedBy("jpegsave_buffer", image, vips::VImage::option());
}

TEST(Metadata, EveryOrientationIsTurnedOnce) {
  for (int orientation = 1; orientation <= 8; ++orientation) {
    const Bytes file = jpegWith({}, noise({24, 16}, CV_8UC3), orientation);
    const vips::VImage turned =
        vips::VImage::new_from_buffer(file.data(), file.size(), "").autorot().copy_memory();
    const cv::Mat expected(turned.height(), turned.width(), CV_8UC3, const_cast<void*>(turned.data()));
    EXPECT_EQ(difference(originalIn(Photo::decode(file, "").encode("a.png", {}).bytes).samples, expected), 0)
        << orientation;
  }
}

TEST(Metadata, ExportsKeepCreditsAndLosePositionsAndThumbnails) {
  Original picture = originalIn(jpegWith({{"ifd0-Artist", "Artist"},
                                          {"ifd2-FocalLengthIn35mmFilm", "28"},
                                          {"ifd3-GPSLatitude", "48/1 51/1 30/1"}}));
  const ExifValue copyright = ExifValue::of("© 2020 写真 (Studio) & <Co>" + std::string(600, '.'));
  picture.metadata.exif.picture[0x8298] = copyright;
  picture.metadata.xmp = packetWith(R"(e:GPSLatitude="48,51N")", "<dc:rights>All mine</dc:rights>");
  picture.metadata.pixelsPerMillimetre = {12, 12};
  for (const ExportFormat& format : exportFormats()) {
    SCOPED_TRACE(format.name);
    const Bytes file = fileOf(picture, "a" + format.extensions[0]);
    Metadata metadata = originalIn(file).metadata;
    EXPECT_EQ(metadata.exif.picture[0x8298], copyright);
    EXPECT_EQ(metadata.exif.picture[0x013B], ExifValue::of("Artist"));
    EXPECT_NEAR(Photo::decode(file, "").focalLength().value_or(0), 28.0 / 36 * 60, 1e-6);
    EXPECT_THAT(textOf(metadata.xmp),
                AllOf(HasSubstr("All mine"), HasSubstr("humanEdits"), Not(HasSubstr("GPS"))));
    if (format.name != "AVIF" && format.name != "WebP") {
      EXPECT_NEAR(metadata.pixelsPerMillimetre.x, 12, 0.05);
    }
    const vips::VImage loaded = vips::VImage::new_from_buffer(file.data(), file.size(), "");
    EXPECT_EQ(loaded.get_typeof("exif-ifd3-GPSLatitude"), 0U);
    EXPECT_EQ(loaded.get_typeof("jpeg-thumbnail-data"), 0U);
  }
}

TEST(Metadata, ThePositionStaysOnlyWhereThatIsAskedFor) {
  const Photo photo = Photo::decode(jpegWith({{"ifd3-GPSLatitude", "48/1 51/1 30/1"}}), "");
  for (const char* name : {"a.jpg", "a.tif", "a.png"}) {
    EXPECT_EQ(
        numberIn(originalIn(photo.encode(name, {}, {}, {.keepsPlace = true}).bytes).metadata.exif.place, 2),
        48)
        << name;
    EXPECT_TRUE(originalIn(photo.encode(name, {}).bytes).metadata.exif.place.empty()) << name;
  }
}

TEST(Metadata, IptcCopyrightReachesFormatsWithoutIptc) {
  Original picture = pictureOf(noise({8, 8}, CV_8UC3));
  picture.metadata.iptc = {0x1C, 2, 0, 0, 2, 0, 4, 0x1C, 2, 116, 0, 3, 'A', 'n', 'n'};
  EXPECT_EQ(originalIn(fileOf(picture, "a.jpg")).metadata.iptc, picture.metadata.iptc);
  EXPECT_EQ(originalIn(fileOf(picture, "a.png")).metadata.exif.picture[0x8298], ExifValue::of("Ann"));
}

TEST(Metadata, TheCameraRuleForAdobeRgbStandsForAProfile) {
  using namespace std::string_view_literals;
  // Big-endian: the picture's directory points to the camera's, and that to the one with the rule.
  constexpr std::string_view segment =
      "\xFF\xE1\0\x46"
      "Exif\0\0MM\0*\0\0\0\x08"
      "\0\1\x87\x69\0\4\0\0\0\1\0\0\0\x1A\0\0\0\0"
      "\0\1\xA0\x05\0\4\0\0\0\1\0\0\0\x2C\0\0\0\0"
      "\0\1\x00\x01\0\2\0\0\0\4R03\0\0\0\0\0"sv;
  const Original green = pictureOf(cv::Mat3b(8, 8, cv::Vec3b(0, 255, 0)));
  Bytes file = savedBy("jpegsave_buffer", vipsView(green),
                       vips::VImage::option()->set("keep", VIPS_FOREIGN_KEEP_NONE));
  file.insert(file.begin() + 2, segment.begin(), segment.end());
  const Photo photo = Photo::decode(file, "");
  EXPECT_NEAR(Photo::decode(photo.encode("a.png", {}).bytes, "").linear({0, 0, 1, 1})(0, 0)[0], -0.398, 0.01);
}

TEST(Metadata, FocalLengthComesFromALargeSensorUnlessCropped) {
  EXPECT_FALSE(Photo::decode(jpegWith({{"ifd2-FocalLength", "50/1"}}), "").focalLength());
  // 60 pixels across a sensor of 36 mm.
  const Exif exif =
      originalIn(jpegWith({{"ifd2-FocalLength", "50/1"}, {"ifd2-FocalPlaneXResolution", "127/3"}}))
          .metadata.exif;
  EXPECT_NEAR(focalLengthOf(exif, {400, 600}).value_or(0), 50.0 / 36 * 600, 1e-6);
  EXPECT_FALSE(focalLengthOf(exif, {400, 400}));
}

TEST(Exif, DamagedBlocksYieldWhatCanBeWrittenAgain) {
  const Exif exif =
      originalIn(jpegWith({{"ifd0-Artist", "Artist"}, {"ifd2-FocalLength", "50/1"}})).metadata.exif;
  cv::RNG random(5);
  for (int trial = 0; trial < 3000; ++trial) {
    Bytes block = writeExif(exif);
    block.resize(block.size() - random.uniform(0, 40));
    for (int i = 0; i < 4; ++i) block[random(block.size())] = random(256);
    const Exif read = readExif(block);
    ASSERT_EQ(readExif(writeExif(read)), read);
  }
}

TEST(Xmp, DropsWhatAnEditOutdates) {
  const std::string text = textOf(exportedXmp(packetWith(
      R"(hdrgm:Version="1.0" tiff:Orientation="6" xmp:Label="a &amp; &lt;b")",
      R"(<xmp:Thumbnails>/9j/</xmp:Thumbnails><e:GPSLongitude>2,21E</e:GPSLongitude><ext:LocationShown><rdf:Bag>
      <rdf:li e:GPSLatitude="48,51N" ext:City="Paris"/></rdf:Bag></ext:LocationShown>)")));
  for (const char* gone : {"hdrgm", "Orientation", "Thumbnails", "GPS"})
    EXPECT_THAT(text, Not(HasSubstr(gone)));
  EXPECT_THAT(text, AllOf(HasSubstr(R"(ext:City="Paris")"), HasSubstr("a &amp; &lt;b")));
}

TEST(Xmp, KeepsTheMarkOfAGeneratedPicture) {
  const Bytes packet = packetWith(
      R"(ext:DigitalSourceType="http://cv.iptc.org/newscodes/digitalsourcetype/trainedAlgorithmicMedia")",
      "");
  EXPECT_THAT(textOf(exportedXmp(packet)),
              AllOf(HasSubstr("trainedAlgorithmicMedia"), Not(HasSubstr("humanEdits"))));
}

TEST(Xmp, FitsAJpegAndIsStable) {
  const Bytes packet = exportedXmp(
      packetWith("", "<dc:title>" + std::string(70'000, 'a') + "</dc:title><dc:rights>Mine</dc:rights>"));
  EXPECT_LT(packet.size(), 60'000U);
  EXPECT_THAT(textOf(packet), HasSubstr("Mine"));
  EXPECT_EQ(textOf(exportedXmp(packet)), textOf(packet));
  EXPECT_THAT(textOf(exportedXmp({'<', 'a', 0xFF})), HasSubstr("humanEdits"));
}

}  // namespace
}  // namespace restage
