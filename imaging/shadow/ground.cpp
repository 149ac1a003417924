#include "imaging/shadow/ground.h"

#include <opencv2/imgproc.hpp>

#include "core/interpolate.h"
#include "imaging/draft/sampling.h"

namespace restage {
namespace {

cv::Vec3f pointOn(const Plane& plane, const Vec3& ray) {
  const Vec3 point = plane.hit(ray).value_or(Vec3::Zero());
  return cv::Vec3d(point.x(), point.y(), point.z());
}

/// The weighted mean of `values` round each sample, from farther away where the weights near it are small.
cv::Mat3f localMean(const cv::Mat3f& values, const cv::Mat1f& weights, double reach) {
  cv::Mat4f weighted(values.size());
  forEachSample(values.size(), [&](int y, int x) {
    weighted(y, x) = cv::Vec4f(values(y, x)[0], values(y, x)[1], values(y, x)[2], 1) * weights(y, x);
  });
  constexpr double coarseReach = 2;
  const int longest = std::max(values.cols, values.rows);
  const cv::Mat4f coarse = resized(weighted, fitted(values.size(), cvCeil(longest * coarseReach / reach)));
  const double share = 1e-4;
  cv::Mat4f sum(coarse.size(), cv::Vec4f(cv::mean(coarse) * share));
  for (const auto& [width, weight] : {std::pair{1, 1.0}, {2, 0.1}, {4, 0.01}}) {
    cv::Mat4f blurred;
    cv::GaussianBlur(coarse, blurred, {}, coarseReach * width, 0, cv::BORDER_CONSTANT);
    sum += blurred * weight;
  }
  cv::Mat3f mean(sum.size());
  forEachSample(sum.size(), [&](int y, int x) {
    mean(y, x) = cv::Vec3f(sum(y, x).val) / std::max(sum(y, x)[3], 1e-20F);
  });
  return resized(mean, values.size());
}

}  // namespace

cv::Mat3f pointsOn(const Plane& plane, const Camera& camera, const View& view) {
  cv::Mat3f points(view.size);
  forEachSample(view.size, [&](int y, int x) {
    points(y, x) = pointOn(plane, camera.ray(view.toPhoto(cv::Point(x, y))));
  });
  return points;
}

Ground lookAtGround(const Photo& photo, const Figure& figure, const Setting& setting, int own,
                    const View& view) {
  Ground ground{.view = view};
  const cv::Rect shown = enclosing(view.area) & photo.frame();
  const View inFrame{shown, {cvCeil(shown.width * view.scaleX()), cvCeil(shown.height * view.scaleY())}};
  const LinearImage image = resample(photo.linear(shown, inFrame.size), inFrame, view);
  cv::cvtColor(image, ground.colour, cv::COLOR_RGBA2RGB);

  const Surfaces& surfaces = setting.surfaces;
  ground.labels = resample(surfaces.labels, {photo.frame(), surfaces.labels.size()}, view,
                           cv::BORDER_REPLICATE, cv::INTER_NEAREST);
  ground.object = coverageIn(*figure.matte(), view) > 12;
  ground.others = cv::Mat1b::zeros(view.size);
  for (const auto& other : setting.others) ground.others |= coverageIn(*other->matte(), view) > 64;
  cv::Mat1b covered = ground.object | spread(ground.others, 1);

  // Where planes meet, their border is only a guess, and a skirting board or a kerb is likely.
  cv::Mat1b lowest;
  cv::Mat1b highest = surfaces.labels.clone();
  highest.setTo(0, surfaces.labels == Surfaces::clutter);
  const cv::Mat1b window =
      cv::Mat1b::ones(cv::Size(1, 1) + cv::Size(2, 2) * (std::max(highest.cols, highest.rows) / 110));
  cv::erode(surfaces.labels, lowest, window);
  cv::dilate(highest, highest, window);
  covered |= resample(highest > lowest, {photo.frame(), lowest.size()}, view) > 127;

  ground.bare.create(view.size);
  ground.points.create(view.size);
  forEachSample(view.size, [&](int y, int x) {
    const cv::Point2d pixel = view.toPhoto(cv::Point(x, y));
    uchar& label = ground.labels(y, x);
    const bool bare =
        label != Surfaces::clutter && covered(y, x) == 0 && image(y, x)[3] > 0.99F && shown.contains(pixel);
    ground.bare(y, x) = bare ? 255 : 0;
    if (label == Surfaces::clutter) label = own;
    ground.points(y, x) = pointOn(surfaces.planes[label], figure.camera().ray(pixel));
  });

  if (const Daylight& daylight = setting.daylight; !daylight.shade.empty()) {
    const cv::Mat1f shade = resample(daylight.shade, daylight.view, view);
    forEachSample(view.size, [&](int y, int x) {
      for (int c = 0; c < 3 && ground.labels(y, x) == 0; ++c)
        ground.colour(y, x)[c] *= std::exp(shade(y, x) * daylight.strength[c]);
    });
  }
  return ground;
}

cv::Mat3f litLevel(const cv::Mat3f& logColour, const cv::Mat1b& labels, const cv::Mat1b& trusted,
                   double reach) {
  cv::Mat1f smooth;
  cv::GaussianBlur(greyOf(logColour), smooth, {}, 1.5);
  cv::Mat3f level = logColour.clone();
  double lastLabel = 0;
  cv::minMaxLoc(labels, nullptr, &lastLabel);
  for (int label = 0; label <= lastLabel; ++label) {
    const cv::Mat1b plane = labels == label;
    const cv::Mat1b used = plane & trusted;
    if (!cv::hasNonZero(used)) continue;
    // Other shadows and dark objects are the usual outliers, so start from the brighter side and close in.
    cv::Mat1f expected(smooth.size(), quantile(smooth, used, 0.65));
    cv::Mat3f mean;
    for (const auto& [width, tolerance] : {std::pair{3.0, 0.35F}, {1.5, 0.25F}, {1.0, 0.2F}}) {
      cv::Mat1f weights(smooth.size());
      forEachSample(smooth.size(), [&](int y, int x) {
        const float off = (smooth(y, x) - expected(y, x)) / tolerance;
        weights(y, x) = used(y, x) == 0 ? 0 : 1 / ((1 + off * off) * (1 + off * off));
      });
      mean = localMean(logColour, weights, reach * width);
      expected = greyOf(mean);
    }
    mean.copyTo(level, plane);
  }
  return level;
}

cv::Mat1b oddlyColoured(const cv::Mat3f& logColour, const cv::Mat3f& level, const cv::Mat1b& seen,
                        const cv::Vec3f& tint, double width) {
  const cv::Mat3f smooth = blurredWithin(logColour - level, seen, 1 + width / 2);
  const cv::Mat1f lightness = greyOf(level);
  const cv::Mat1f grey = greyOf(smooth);
  cv::Mat1b odd(seen.size());
  forEachSample(odd.size(), [&](int y, int x) {
    // A sheen stays in the shadow, which is then greyer than the lit surface.
    const cv::Vec3f greying = cv::normalize(cv::Vec3f::all(lightness(y, x)) - level(y, x));
    cv::Vec3f hue = smooth(y, x) - cv::Vec3f::all(grey(y, x));
    hue -= greying * std::clamp(hue.dot(greying), 0.0F, std::max(0.0F, -1.5F * grey(y, x)));
    const double off = std::min(cv::norm(smooth(y, x) - tint * grey(y, x)), cv::norm(hue));
    odd(y, x) = off > 0.2 + 0.3 * std::abs(grey(y, x)) ? seen(y, x) : 0;
  });
  return spread(spread(odd, -width / 2), width / 2) & odd;
}

float quantile(const cv::Mat1f& values, const cv::Mat1b& marked, double share) {
  std::vector<float> list;
  for (int y = 0; y < values.rows; ++y) {
    for (int x = 0; x < values.cols; ++x) {
      if (marked(y, x) != 0) list.push_back(values(y, x));
    }
  }
  const auto nth = list.begin() + static_cast<long>(share * static_cast<double>(list.size() - 1));
  std::ranges::nth_element(list, nth);
  return *nth;
}

cv::Mat3f logOf(const cv::Mat3f& colour) {
  constexpr double black = 0.002;
  cv::Mat3f result;
  cv::log(cv::max(colour, 0) + cv::Scalar::all(black), result);
  return result;
}

cv::Mat1f greyOf(const cv::Mat3f& colour) {
  cv::Mat1f grey;
  cv::transform(colour, grey, cv::Matx13f::all(1.0F / 3));
  return grey;
}

}  // namespace restage
