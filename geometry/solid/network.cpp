#include "geometry/solid/network.h"

#include <opencv2/imgproc.hpp>

namespace restage::fitting {
namespace {

using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

alignas(2) constexpr unsigned char halfFloats[] = {
#embed "network.f16"
};

const cv::Mat1f& weights() {
  static const cv::Mat1f all =
      cv::Mat(1, sizeof halfFloats / 2, CV_16F, const_cast<unsigned char*>(halfFloats));
  return all;
}

cv::Mat rectified(const cv::Mat& map) {
  return cv::Mat(cv::max(map.reshape(1), 0)).reshape(map.channels());
}

cv::Mat doubled(const cv::Mat& map) {
  return resized(map, map.size() * 2);
}

/// Applies the layers one after another to maps whose channels are features.
class Layers {
 public:
  /// A convolution over squares of `size` cells, without padding.
  cv::Mat linear(const cv::Mat& map, int outputs, int size = 1, int stride = 1) {
    const int run = size * map.channels(), inputs = size * run + 1;
    cv::Mat result((map.rows - size) / stride + 1, (map.cols - size) / stride + 1, CV_32FC(outputs));
    Matrix patches = Matrix::Ones(result.size().area(), inputs);
    for (int y = 0; y < result.rows; ++y)
      for (int x = 0; x < result.cols; ++x)
        for (int row = 0; row < size; ++row)
          std::copy_n(map.ptr<float>(y * stride + row, x * stride), run,
                      &patches(y * result.cols + x, row * run));
    const cv::Mat1f layer = weights().colRange(used_, used_ + outputs * inputs);
    used_ += layer.cols;
    Matrix::Map(result.ptr<float>(), patches.rows(), outputs).noalias() =
        patches * Matrix::Map(layer[0], outputs, inputs).transpose();
    return result;
  }

  cv::Mat padded(const cv::Mat& map, int outputs, int stride = 1) {
    cv::Mat larger;
    cv::copyMakeBorder(map, larger, 1, 1, 1, 1, cv::BORDER_CONSTANT);
    return linear(larger, outputs, 3, stride);
  }

  cv::Mat operator()(const cv::Mat& map, int outputs, int stride = 1) {
    return rectified(padded(map, outputs, stride));
  }

  bool spent() const { return used_ == weights().cols; }

 private:
  int used_ = 0;
};

Guess forward(const cv::Mat& cells) {
  Layers next;
  const cv::Mat fine = next(cells, 24, 2);
  const cv::Mat middle = next(next(fine, 32, 2), 32);
  const cv::Mat coarse = next(next(middle, 48, 2), 48);
  const cv::Mat whole = rectified(next.linear(rectified(next.linear(next(coarse, 64, 2), 128, 3)), 128));
  const cv::Mat1f box = next.linear(whole, 9).reshape(1);  // The last output only guides training.
  const cv::Mat hint = cv::repeat(next.linear(whole, 48), coarse.rows, coarse.cols);
  const cv::Mat fromCoarse = next(next(coarse + hint, 48), 32);
  const cv::Mat fromMiddle = next(next(middle + doubled(fromCoarse), 32), 24);
  const cv::Mat4f quads = next.padded(next(fine + doubled(fromMiddle), 16), 4);
  CV_Assert(next.spent());
  cv::Mat1f nearness(cells.size());
  for (int y = 0; y < nearness.rows; ++y)
    for (int x = 0; x < nearness.cols; ++x) nearness(y, x) = quads(y / 2, x / 2)[y % 2 * 2 + x % 2];
  return {nearness, {box(0), box(1)}, box(2), box(3), {box(4), box(5)}, {box(6), box(7)}};
}

cv::Mat mirrored(const cv::Mat& map) {
  cv::Mat result;
  cv::flip(map, result, 1);
  return result;
}

}  // namespace

Guess guessShape(const Portrait& portrait) {
  // Averaged with its guess at the mirror image, it errs less, and leaves symmetric things symmetric.
  const Guess a = forward(portrait.cells), b = forward(mirrored(portrait.cells));
  const auto mean = [](const cv::Point2d& plain, const cv::Point2d& other) {
    return cv::Point2d(plain.x + other.x, plain.y - other.y) / 2;
  };
  return {(a.nearness + mirrored(b.nearness)) / 2, mean(a.foot, -b.foot),      (a.height + b.height) / 2,
          (a.meanSide + b.meanSide) / 2,           mean(a.stretch, b.stretch), mean(a.heading, b.heading)};
}

}  // namespace restage::fitting
