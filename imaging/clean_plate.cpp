#include "imaging/clean_plate.h"

#include <Eigen/Dense>
#include <opencv2/imgproc.hpp>

#include <format>
#include "geometry/robust.h"
#include "imaging/shadow/ground.h"

namespace restage {
namespace {

constexpr int matchSide = 96, tilesAcross = 9, tilesDown = 7, firstSide = 384;
/// Of the tiles with any detail, the share and the number that must agree.
constexpr double leastAgreeing = 0.4;
constexpr size_t fewestAgreeing = 8;

struct Match {
  cv::Point2d inPhoto, inPlate;
};

cv::Point2d mapped(const cv::Matx33d& map, const cv::Point2d& point) {
  const cv::Vec3d result = map * cv::Vec3d(point.x, point.y, 1);
  return {result[0] / result[2], result[1] / result[2]};
}

/// What is left of a picture without its exposure and its slow changes.
cv::Mat1f edgesOf(const LinearImage& image) {
  cv::Mat3f colour;
  cv::cvtColor(image, colour, cv::COLOR_RGBA2RGB);
  const cv::Mat1f level = greyOf(logOf(colour + cv::Scalar::all(0.02)));
  return blurred(level, 0.8) - blurred(level, 4);
}

/// Where the middle of `view` lies in the plate, if the same is seen there.
std::optional<Match> matchIn(const cv::Mat1f& wanted, const CleanPlate& plate, const View& view, int reach) {
  const cv::Mat1f around = edgesOf(plate.seenBy(view.part(grown(frameOf(view.size), reach))));
  cv::Mat1f likeness;
  cv::matchTemplate(around, wanted, likeness, cv::TM_CCOEFF_NORMED);
  double best = 0;
  cv::Point at;
  cv::minMaxLoc(likeness, nullptr, &best, nullptr, &at);
  if (best < 0.5 || !grown(frameOf(likeness.size()), -1).contains(at)) return std::nullopt;
  const auto peak = [&](const cv::Point& step) {
    const double before = likeness(at - step), after = likeness(at + step);
    return (after - before) / std::max(2 * (2 * best - before - after), 1e-9);
  };
  const cv::Point2d middle = cv::Point2d(view.size.width - 1, view.size.height - 1) / 2;
  const cv::Point2d shift(at.x - reach + peak({1, 0}), at.y - reach + peak({0, 1}));
  return Match{view.toPhoto(middle), mapped(plate.fromPhoto, view.toPhoto(middle + shift))};
}

/// The homography that most of `matches` follow to within about `tolerance` pixels. `start` is near it.
cv::Matx33d followedBy(const std::vector<Match>& matches, cv::Matx33d start, double tolerance, double side) {
  const cv::Matx33d shrink = cv::Matx33d::diag({1 / side, 1 / side, 1});
  for (const double slack : {12, 6, 3, 2, 1, 1}) {
    Eigen::Matrix<double, 8, 8> normal = Eigen::Matrix<double, 8, 8>::Identity() * 1e-9;
    Eigen::Vector<double, 8> goal = Eigen::Vector<double, 8>::Zero();
    for (const Match& match : matches) {
      const double weight =
          1 /
          squared(1 + squared(cv::norm(mapped(start, match.inPhoto) - match.inPlate) / (slack * tolerance)));
      const cv::Point2d from = match.inPhoto / side, to = match.inPlate / side;
      const Eigen::Vector<double, 8> across(from.x, from.y, 1, 0, 0, 0, -to.x * from.x, -to.x * from.y);
      const Eigen::Vector<double, 8> down(0, 0, 0, from.x, from.y, 1, -to.y * from.x, -to.y * from.y);
      normal += weight * (across * across.transpose() + down * down.transpose());
      goal += weight * (across * to.x + down * to.y);
    }
    const Eigen::Vector<double, 8> h = normal.ldlt().solve(goal);
    start = shrink.inv() * cv::Matx33d(h[0], h[1], h[2], h[3], h[4], h[5], h[6], h[7], 1) * shrink;
  }
  return start;
}

/// Improves the plate's map from tiles with `scale` samples to a pixel. False if too few of them agree.
bool refine(const Photo& photo, CleanPlate& plate, double scale, int reach, const Job& job) {
  const cv::Size size = photo.size();
  const int side =
      std::min({cvRound((reach > 8 ? matchSide / 2 : matchSide) / scale), size.width, size.height});
  std::vector<Match> matches;
  size_t detailed = 0;
  for (int tile = 0; tile < tilesAcross * tilesDown; ++tile) {
    job.report("Aligning the clean plate");
    const cv::Rect area((size.width - side) * (tile % tilesAcross) / (tilesAcross - 1),
                        (size.height - side) * (tile / tilesAcross) / (tilesDown - 1), side, side);
    const View view = View::of(area, cvRound(side * scale));
    const cv::Mat1f wanted = edgesOf(photo.linear(area, view.size));
    if (cv::norm(wanted) < 0.006 * view.size.width) continue;
    ++detailed;
    if (const std::optional<Match> match = matchIn(wanted, plate, view, reach)) matches.push_back(*match);
  }
  if (matches.size() < fewestAgreeing) return false;
  const cv::Matx33d map = followedBy(matches, plate.fromPhoto, 1 / scale, size.width);
  std::erase_if(matches, [&](const Match& match) {
    return !(cv::norm(mapped(map, match.inPhoto) - match.inPlate) * scale < 1.5);
  });
  if (matches.size() < fewestAgreeing || std::ssize(matches) < leastAgreeing * detailed) return false;
  plate.fromPhoto = map;
  return true;
}

}  // namespace

LinearImage CleanPlate::seenBy(const View& view) const {
  const cv::Rect2d& area = view.area;
  cv::Rect2d reach;
  for (const cv::Point2d& corner : {area.tl(), area.br(), {area.x, area.br().y}, {area.br().x, area.y}})
    reach |= cv::Rect2d(mapped(fromPhoto, corner), cv::Size2d(1, 1));
  const cv::Rect shown = grown(enclosing(reach & cv::Rect2d(photo->frame())), 3) & photo->frame();
  const cv::Size size(std::min(shown.width, cvCeil(shown.width * view.scale())),
                      std::min(shown.height, cvCeil(shown.height * view.scale())));
  const cv::Point2d origin = view.toPhoto({0, 0});
  const cv::Matx33d toPhoto(1 / view.scaleX(), 0, origin.x, 0, 1 / view.scaleY(), origin.y, 0, 0, 1);
  LinearImage result;
  cv::warpPerspective(photo->linear(shown, size), result, cropping(shown, size) * fromPhoto * toPhoto,
                      view.size, cv::INTER_CUBIC | cv::WARP_INVERSE_MAP, cv::BORDER_REPLICATE);
  return result;
}

std::shared_ptr<const CleanPlate> alignPlate(const Photo& photo, const Photo& plate, const std::string& name,
                                             const Job& job) {
  const std::string refusal = "The clean plate " + inQuotes(name);
  if (plate.size() != photo.size())
    throw Error(std::format("{} has the size {}x{}, but the photo is {}x{}", refusal, plate.size().width,
                            plate.size().height, photo.size().width, photo.size().height));
  const auto result = std::make_shared<CleanPlate>(plate, cv::Matx33d::eye());
  double scale = std::min(1.0, 1.0 * firstSide / std::max(photo.size().width, photo.size().height));
  if (!refine(photo, *result, scale, 16, job))
    throw Error(refusal +
                " cannot be aligned with the photo: it shows another scene, or the camera has moved");
  // Noise can drown the finest detail, and the map of the step before then stands.
  do {
    scale = std::min(1.0, 2.5 * scale);
  } while (refine(photo, *result, scale, 6, job) && scale < 1);
  return result;
}

}  // namespace restage
