#include <gmock/gmock.h>

#include "pipeline/delivery.h"
#include "tests/support/session.h"

namespace restage::testing {
namespace {

/// Reads the layers of an uncompressed 16-bit RGB Photoshop file, and blends them as Photoshop does.
class PsdReader {
 public:
  explicit PsdReader(Bytes file) : file_(std::move(file)) {
    at_ = 14;
    const int height = number(4), width = number(4);
    picture = cv::Mat3f::zeros(height, width);
    at_ += 8;
    skipBlock();
    at_ += 24;  // The section's length, two empty parts, and the head of the Lr16 block.
    std::vector<Record> records(number(2));
    std::ranges::generate(records, [this] { return record(); });
    for (const Record& one : records) blend(one);
  }

  cv::Mat3f picture;
  std::vector<std::string> names;

 private:
  struct Record {
    cv::Rect area;
    int channels;
    std::string blending;
  };

  int number(int size) {
    int value = 0;
    while (size-- > 0) value = value << 8 | file_.at(at_++);
    return value;
  }

  std::string text(int size) {
    at_ += size;
    return {&file_.at(at_ - size), &file_.at(at_)};
  }

  void skipBlock() { text(number(4)); }

  Record record() {
    const int top = number(4), left = number(4), bottom = number(4), right = number(4), channels = number(2);
    at_ += 6 * channels + 4;
    Record result{{left, top, right - left, bottom - top}, channels, text(4)};
    at_ += 4;
    const size_t length = number(4), end = at_ + length;
    skipBlock();
    skipBlock();
    names.push_back(text(number(1)));
    at_ = end;
    return result;
  }

  void blend(const Record& layer) {
    std::vector<cv::Mat1f> planes(layer.channels);
    for (cv::Mat1f& plane : planes) {
      at_ += 2;
      plane.create(layer.area.size());
      for (float& value : plane) value = static_cast<float>(number(2)) / 65535;
    }
    picture(layer.area).forEach([&](cv::Vec3f& under, const int* at) {
      const cv::Vec3f own(planes[1](at), planes[2](at), planes[3](at));
      const cv::Vec3f mixed = layer.blending == "mul "   ? under.mul(own)
                              : layer.blending == "lddg" ? under + own
                                                         : own;
      under += (mixed - under) * planes[0](at) * (layer.channels > 4 ? planes[4](at) : 1);
    });
  }

  Bytes file_;
  size_t at_ = 0;
};

TEST(Layers, RecompositeToTheFlatExportWhereOneObjectHidesAnother) {
  Session session({red, green}, 0.3);
  session.move(0, {0, 2.2});
  session.move(1, {0.1, 1.7});
  cv::Mat deep;
  session.photo.srgb(session.photo.frame(), session.photo.size()).convertTo(deep, CV_16U, 257);
  const auto space = session.studio.space();
  const Stage stage = Stager(Photo::fromSrgb(deep), space, nullptr).prepare(session.edit, Quality::full);
  const Piece piece{stage, *space, session.edit, {{1, "Red"}, {2, "Green"}}};
  const PsdReader layers(deliver({"out.psd"}, piece).bytes);
  EXPECT_THAT(layers.names, ::testing::ElementsAre("Original", "Clean plate", "Shadows",
                                                   "Light and reflections", "Red", "Green"));
  const Photo flat = Photo::decode(deliver({"out.png"}, piece).bytes, "flat");
  layers.picture.convertTo(deep, CV_16U, 65535);
  EXPECT_LT(cv::norm(Photo::fromSrgb(deep).linear(flat.frame()), flat.linear(flat.frame()), cv::NORM_INF),
            2e-4);
}

}  // namespace
}  // namespace restage::testing
