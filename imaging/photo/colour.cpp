#include "imaging/photo/colour.h"

#include <algorithm>
#include <limits>
#include <opencv2/core/hal/intrin.hpp>

#include "imaging/photo/profile.h"

namespace restage {
namespace {

cv::Vec3f straight(const cv::Vec4f& pixel) {
  return pixel[3] > 0 ? cv::Vec3f(pixel.val) / pixel[3] : cv::Vec3f();
}

template <class Sample>
class TableColour : public Colour {
 public:
  TableColour(Shaper shaper, const Original& original)
      : shaper_(std::move(shaper)),
        ownFromLinear_(cv::Matx33d(shaper_.linearFromOwn).inv()),
        colours_(original.colours()),
        hasAlpha_(original.hasAlpha()) {}

  bool isQuick() const override { return true; }
  bool isReversible() const override { return true; }

  void toLinear(const cv::Mat& row, cv::Vec4f* light) const override {
    const cv::Matx33f& m = shaper_.linearFromOwn;
    const cv::v_float32x4 red(m(0, 0), m(1, 0), m(2, 0), 0);
    const cv::v_float32x4 green(m(0, 1), m(1, 1), m(2, 1), 0);
    const cv::v_float32x4 blue(m(0, 2), m(1, 2), m(2, 2), 0);
    const cv::v_float32x4 opaque(0, 0, 0, 1);
    const float *r = shaper_.curves[0].data(), *g = shaper_.curves[1].data(), *b = shaper_.curves[2].data();
    const int colours = colours_, next = colours == 1 ? 0 : 1, stride = row.channels();
    const auto* own = row.ptr<Sample>();
    for (const cv::Vec4f* end = light + row.cols; light != end; ++light, own += stride) {
      cv::v_float32x4 pixel = cv::v_fma(red, cv::v_setall_f32(r[own[0]]), opaque);
      pixel = cv::v_fma(green, cv::v_setall_f32(g[own[next]]), pixel);
      pixel = cv::v_fma(blue, cv::v_setall_f32(b[own[2 * next]]), pixel);
      if (stride > colours) pixel = cv::v_mul(pixel, cv::v_setall_f32(own[colours] / top));
      cv::v_store(light->val, pixel);
    }
  }

  void fromLinear(const cv::Vec4f* light, cv::Mat row) const override {
    const cv::Vec3f luminance(0.2126F, 0.7152F, 0.0722F);
    for (int x = 0; x < row.cols; ++x) {
      cv::Vec3f colour = ownFromLinear_ * cv::Vec3d(straight(light[x]));
      if (colours_ == 1) colour[0] = colour.dot(luminance);
      auto* own = row.ptr<Sample>(0, x);
      for (int c = 0; c < colours_; ++c) own[c] = nearest(shaper_.curves[c], colour[c]);
      if (hasAlpha_) own[colours_] = cv::saturate_cast<Sample>(light[x][3] * top);
    }
  }

 private:
  static constexpr float top = std::numeric_limits<Sample>::max();

  static Sample nearest(const std::vector<float>& curve, float value) {
    const auto above = std::lower_bound(curve.begin() + 1, curve.end() - 1, value);
    return above - curve.begin() - (*above - value < value - above[-1] ? 0 : 1);
  }

  Shaper shaper_;
  cv::Matx33d ownFromLinear_;
  int colours_;
  bool hasAlpha_;
};

class ProfileColour : public Colour {
 public:
  explicit ProfileColour(const Original& original) : transform_(original), colours_(original.colours()) {}

  bool isQuick() const override { return false; }
  bool isReversible() const override { return transform_.isReversible(); }

  void toLinear(const cv::Mat& row, cv::Vec4f* light) const override {
    // Float files can hold anything. This is the most that the pyramid's half floats can.
    constexpr float brightest = 65504;
    cv::Mat1f table;
    row.reshape(1, row.cols).convertTo(table, CV_32F, 1 / fullScale(row.depth()));
    for (float& value : table) value = std::isnan(value) ? 0 : std::clamp(value, -brightest, brightest);
    const cv::Mat3f colours =
        transform_.toLinear(cv::Mat(table.colRange(0, colours_)).clone().reshape(colours_, 1));
    for (int x = 0; x < row.cols; ++x) {
      const float alpha = table.cols > colours_ ? std::clamp(table(x, colours_), 0.F, 1.F) : 1;
      for (int c = 0; c < 3; ++c) light[x][c] = std::clamp(colours(0, x)[c], -brightest, brightest) * alpha;
      light[x][3] = alpha;
    }
  }

  void fromLinear(const cv::Vec4f* light, cv::Mat row) const override {
    cv::Mat3f colours(1, row.cols);
    std::transform(light, light + row.cols, colours[0], straight);
    cv::Mat1f table(row.cols, row.channels());
    transform_.fromLinear(colours).reshape(1, row.cols).copyTo(table.colRange(0, colours_));
    if (table.cols > colours_) {
      for (int x = 0; x < row.cols; ++x) table(x, colours_) = std::clamp(light[x][3], 0.F, 1.F);
    }
    cv::Mat(table).reshape(row.channels(), 1).convertTo(row, row.depth(), fullScale(row.depth()));
  }

 private:
  ProfileTransform transform_;
  int colours_;
};

}  // namespace

std::unique_ptr<const Colour> Colour::of(const Original& original) {
  std::optional<Shaper> shaper = shaperOf(original);
  if (!shaper) return std::make_unique<ProfileColour>(original);
  if (original.samples.depth() == CV_8U)
    return std::make_unique<TableColour<uchar>>(std::move(*shaper), original);
  return std::make_unique<TableColour<ushort>>(std::move(*shaper), original);
}

}  // namespace restage
