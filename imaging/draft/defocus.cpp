#include "imaging/draft/defocus.h"

#include <opencv2/imgproc.hpp>

#include "geometry/robust.h"

namespace restage {
namespace {

constexpr int defocusSide = 1152, depthBands = 14;
constexpr size_t fewestEdges = 40, fewestBands = 6;
constexpr double fineBlur = 1, coarseBlur = 2.6;
constexpr float sharpestEdge = 0.65F;  // what reads as sharper is a thin line
constexpr double faintestEdge = 0.08;  // the step across it, in sRGB

struct Band {
  double inverse = 0;
  double blur = 0;
};

std::array<cv::Mat1f, 2> slopesOf(const cv::Mat1f& grey, double sigma) {
  std::array<cv::Mat1f, 2> slopes;
  const cv::Mat1f smooth = blurred(grey, sigma);
  cv::Sobel(smooth, slopes[0], CV_32F, 1, 0, 1, 0.5);
  cv::Sobel(smooth, slopes[1], CV_32F, 0, 1, 1, 0.5);
  return slopes;
}

/// The sharper an edge is, the more of its slope a further blur takes away (Zhuo and Sim, 2011).
std::vector<Band> bandsOf(const cv::Mat1f& grey, const cv::Mat1f& inverse) {
  const auto [across, down] = slopesOf(grey, coarseBlur);
  const auto [fineAcross, fineDown] = slopesOf(grey, fineBlur);
  cv::Mat1f steepness;
  cv::magnitude(across, down, steepness);
  const std::vector<float> all = valuesOf(resized(inverse, fitted(inverse.size(), 128)));
  const double least = quantile(all, 0.02), range = quantile(all, 0.98) - least + 1e-9;
  std::array<std::vector<float>, depthBands> blurs;
  for (int y = 4; y + 4 < grey.rows; ++y) {
    for (int x = 4; x + 4 < grey.cols; ++x) {
      const float steep = steepness(y, x);
      if (steep < 0.004F) continue;
      const cv::Point here(x, y), step(cvRound(across(y, x) / steep), cvRound(down(y, x) / steep));
      if (steep < steepness(here + step) || steep < steepness(here - step)) continue;
      const double ratio = squared(std::hypot(fineAcross(y, x), fineDown(y, x)) / steep);
      if (ratio <= 1.02) continue;
      const double variance = std::max(0.0, (squared(coarseBlur) - ratio * squared(fineBlur)) / (ratio - 1));
      if (steep * std::sqrt(2 * CV_PI * (variance + squared(coarseBlur))) < faintestEdge) continue;
      blurs[std::clamp(cvFloor((inverse(y, x) - least) / range * depthBands), 0, depthBands - 1)].push_back(
          std::sqrt(variance));
    }
  }
  std::vector<Band> bands;
  for (int i = 0; i < depthBands; ++i) {
    if (blurs[i].size() >= fewestEdges)
      bands.push_back(
          {least + (i + 0.5) * range / depthBands, std::max(sharpestEdge, quantile(blurs[i], 0.3))});
  }
  return bands;
}

}  // namespace

Defocus measureDefocus(const Photo& photo, const Space& space) {
  if (!space.measured) return {};
  const cv::Size size = fitted(photo.size(), defocusSide);
  cv::Mat levels;
  cv::cvtColor(photo.srgb(photo.frame(), size), levels, cv::COLOR_RGB2GRAY);
  cv::Mat1f grey, inverse;
  levels.convertTo(grey, CV_32F, 1.0 / 255);
  // An outline is as sharp as the nearer of the two things that meet there.
  cv::dilate(1 / space.depth, inverse, cv::Mat1b::ones(7, 7));
  const std::vector<Band> bands = bandsOf(grey, resized(inverse, size));
  if (bands.size() < fewestBands) return {};

  std::vector<double> blurs(bands.size());
  std::ranges::transform(bands, blurs.begin(), &Band::blur);
  // One soft band may be a shadow's edge. The far end of a scene is often only two bands deep.
  std::ranges::sort(blurs);
  const double sharpest = quantile(blurs, 0.2), softest = blurs[blurs.size() - 2];
  if (softest < 1.6 * sharpest + 0.3) return {};
  const auto misfit = [&](const auto& blurAt) {
    double sum = 0;
    for (const Band& band : bands) sum += std::abs(blurAt(band.inverse) - band.blur);
    return sum;
  };
  // Soft shadows and bare walls also leave some depths without sharp edges, but not in the order that a lens
  // does.
  double least = 0.66 * misfit([usual = quantile(blurs, 0.5)](double) { return usual; });
  Defocus best;
  const double range = bands.back().inverse - bands.front().inverse;
  for (int place = 0; place <= 40; ++place) {
    for (int step = 1; step <= 40; ++step) {
      const Defocus trial{bands.front().inverse + range * place / 40, softest / range * step / 10};
      const double off = misfit([&](double at) { return std::hypot(sharpest, trial.at(1 / at)); });
      if (off < least) std::tie(least, best) = std::pair(off, trial);
    }
  }
  best.growth *= static_cast<double>(photo.size().width) / size.width;
  return best;
}

}  // namespace restage
