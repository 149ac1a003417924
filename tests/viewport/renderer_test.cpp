#include "viewport/renderer.h"

#include <QColorSpace>

#include "document/arrange.h"
#include "tests/support/document_fixture.h"

namespace restage {
namespace {

class RendererTest : public DocumentFixture {
 protected:
  QImage render(const cv::Rect& area, const cv::Size& size, const Appearance& look = {}) {
    const Preview& preview = document.preview();
    return Renderer(document.photo()).render({area, size, preview.stage(), preview.edit(), look}).image;
  }

  void moveRed() {
    markBlock(document, blocks::red);
    nudge(document, blocks::bare - blocks::red);
    settle(document);
  }

  static cv::Vec3b at(const QImage& image, const cv::Point& pixel) {
    const QRgb colour = image.pixel(pixel.x, pixel.y);
    return cv::Vec3i(qRed(colour), qGreen(colour), qBlue(colour));
  }

  const cv::Rect frame = frameOf(blocks::size);
};

TEST_F(RendererTest, ShowsAtFullSizeExactlyWhatIsExported) {
  moveRed();
  document.exportTo(folder / "out.png");
  settle(document);
  const cv::Mat3b exported = Photo::open(folder / "out.png").srgb(frame, blocks::size);
  const QImage image = render(frame, blocks::size);
  cv::Mat3b shown(blocks::size);
  shown.forEach([&](cv::Vec3b& pixel, const int* place) { pixel = at(image, {place[1], place[0]}); });
  EXPECT_LE(cv::norm(shown, exported, cv::NORM_INF), 1);
}

TEST_F(RendererTest, ShowsThePhotoAndTheEditInTheDisplaysOwnValues) {
  moveRed();
  const Preview& preview = document.preview();
  const QByteArray adobe = QColorSpace(QColorSpace::AdobeRgb).iccProfile();
  const RenderRequest request{frame, blocks::size, preview.stage(), preview.edit()};
  QImage expected = render(frame, blocks::size);
  EXPECT_EQ(Renderer(document.photo(), Monitor(Bytes(200, 7))).render(request).image, expected);
  expected.setColorSpace(QColorSpace::SRgb);
  expected.convertToColorSpace(QColorSpace::AdobeRgb);
  const QImage shown =
      Renderer(document.photo(), Monitor({adobe.begin(), adobe.end()})).render(request).image;
  for (const cv::Point& place : {blocks::bare, blocks::blue})
    EXPECT_LE(cv::norm(cv::Vec3i(at(shown, place)) - cv::Vec3i(at(expected, place))), 3);
  EXPECT_LT(at(shown, blocks::bare)[0], 200);
}

TEST_F(RendererTest, EnlargesPixelsAsSquares) {
  const cv::Rect area(60, 150, 40, 30);
  const QImage image = render(area, area.size() * 4);
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      ASSERT_EQ(at(image, {x, y}), colourAt(document.photo(), area.tl() + cv::Point(x / 4, y / 4)));
    }
  }
}

TEST_F(RendererTest, DrawsTheEditAtAnyZoomOrTheOriginalOnRequest) {
  moveRed();
  Appearance original;
  original.original = true;
  for (const double zoom : {0.37, 0.5, 0.93, 1.7}) {
    const cv::Size size = cv::Size2d(blocks::size) * zoom;
    EXPECT_TRUE(isRed(at(render(frame, size), blocks::bare * zoom)));
    EXPECT_FALSE(isRed(at(render(frame, size), blocks::red * zoom)));
    EXPECT_TRUE(isRed(at(render(frame, size, original), blocks::red * zoom)));
  }
}

TEST_F(RendererTest, TintsOnlyTheRegion) {
  moveRed();
  Appearance look;
  look.wash = Appearance::Wash::region;
  const QImage plain = render(frame, blocks::size);
  const QImage tinted = render(frame, blocks::size, look);
  EXPECT_NE(at(tinted, blocks::red), at(plain, blocks::red));
  EXPECT_EQ(at(tinted, {310, 10}), at(plain, {310, 10}));
}

TEST(Renderer, KeepsTransparency) {
  const Photo photo = Photo::fromSrgb(cv::Mat4b(4, 4, cv::Vec4b(200, 0, 0, 0)));
  const Picture picture = Renderer(photo).render({photo.frame(), {8, 8}, std::nullopt, {}, {}});
  EXPECT_TRUE(picture.transparent);
  EXPECT_EQ(qAlpha(picture.image.pixel(3, 3)), 0);
}

}  // namespace
}  // namespace restage
