#include "geometry/robust.h"

#include <cmath>
#include <opencv2/core/optim.hpp>
#include <opencv2/imgproc.hpp>

namespace restage {
namespace {

/// A cost as OpenCV's simplex method takes it.
class SimplexCost : public cv::MinProblemSolver::Function {
 public:
  SimplexCost(const Cost& cost, int count) : cost_(cost), count_(count) {}
  int getDims() const override { return count_; }
  double calc(const double* x) const override { return cost_(Eigen::VectorXd::Map(x, count_)); }

 private:
  const Cost& cost_;
  int count_;
};

}  // namespace

std::vector<float> valuesOf(const cv::Mat1f& image, const cv::Mat1b& mask) {
  std::vector<float> values;
  for (int y = 0; y < image.rows; ++y)
    for (int x = 0; x < image.cols; ++x)
      if (mask.empty() || mask(y, x)) values.push_back(image(y, x));
  return values;
}

float sampled(const cv::Mat1f& image, const cv::Point2d& point) {
  const float x = std::clamp<double>(point.x, 0, image.cols - 1),
              y = std::clamp<double>(point.y, 0, image.rows - 1);
  const int left = cvFloor(x), top = cvFloor(y), right = cvCeil(x), bottom = cvCeil(y);
  return std::lerp(std::lerp(image(top, left), image(top, right), x - left),
                   std::lerp(image(bottom, left), image(bottom, right), x - left), y - top);
}

cv::Mat1f blurred(const cv::Mat1f& image, double sigma) {
  cv::Mat1f result;
  cv::GaussianBlur(image, result, {}, sigma, sigma, cv::BORDER_REPLICATE);
  return result;
}

Eigen::VectorXd minimised(const Cost& cost, Eigen::VectorXd start, Eigen::VectorXd steps) {
  const int count = static_cast<int>(start.size());
  const cv::TermCriteria until(cv::TermCriteria::MAX_ITER + cv::TermCriteria::EPS, 100 * count, 1e-5);
  cv::DownhillSolver::create(cv::makePtr<SimplexCost>(cost, count), cv::Mat1d(1, count, steps.data()), until)
      ->minimize(cv::Mat1d(1, count, start.data()));
  return start;
}

}  // namespace restage
