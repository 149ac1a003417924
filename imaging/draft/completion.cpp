#include "imaging/draft/completion.h"

#include <opencv2/imgproc.hpp>

#include "core/interpolate.h"
#include "imaging/draft/remnants.h"
#include "imaging/draft/sampling.h"
#include "imaging/fill/outline.h"
#include "imaging/shadow/ground.h"
#include "imaging/srgb.h"

namespace restage {
namespace {

constexpr double clearlyBehind = 0.02;  // as a share of the depth
/// As shares of what shows of the object: the least that is worth completing, and how far that goes past the
/// frame.
constexpr double leastHidden = 0.015, pastTheFrame = 0.35;

/// Whether `other` is plainly in front of `figure`: in the measured `depth` on both sides of where they meet,
/// and by where it stands. A wrong guess here grows a lump on an object that was whole.
bool standsBefore(const Figure& other, const cv::Mat1b& cover, const Figure& figure, const cv::Mat1b& visible,
                  const cv::Mat1f& depth) {
  const double band = 3 + 0.08 * std::sqrt(cv::countNonZero(visible));
  const cv::Mat1b theirs = cover & ~visible & spread(visible, band),
                  ours = visible & ~cover & spread(cover, band);
  if (!cv::hasNonZero(theirs) || !cv::hasNonZero(ours) ||
      quantile(depth, theirs, 0.5) > (1 - clearlyBehind) * quantile(depth, ours, 0.5))
    return false;
  const std::optional<Plane>& ground = figure.solid().support;
  return !ground || footDepth(other, *ground) < footDepth(figure, *ground);
}

/// Where the rest of `figure`, which covers `visible` in `view`, may be.
cv::Mat1b roomFor(const Space& space, const std::shared_ptr<const Figure>& figure,
                  const std::vector<std::shared_ptr<const Figure>>& others, const View& view,
                  const cv::Mat1b& visible, const Job& job) {
  cv::Mat1b room = spread(visible, pastTheFrame * std::sqrt(cv::countNonZero(visible)));
  room(view.touching(grown(frameOf(figure->camera().size), -cvCeil(2 / view.scale())))) = 0;
  const cv::Mat1f depth = resample(space.depth, {frameOf(space.camera.size), space.depth.size()}, view);
  for (const auto& other : others) {
    const cv::Mat1b cover = spread(coverageIn(*other->matte(), view) > 127, 3);
    if (!cv::hasNonZero(cover & visible) || !standsBefore(*other, cover, *figure, visible, depth)) continue;
    for (const Remnant& remnant : remnantsBehind(*other, {figure}, view, cover, job, clearlyBehind))
      room(remnant.room.bounds()) |= remnant.room.pixels;
  }
  if (const std::optional<Plane>& support = figure->solid().support) {
    // The rest of it does not reach down over the ground in front of what shows.
    const auto heightOf = [&](const Vec3& point) { return support->heightOf(point); };
    const Vec3 lowest = std::ranges::min(figure->samples(), {}, heightOf);
    const bool touches = heightOf(lowest) < 0.1 * figure->solid().box.size.y();
    const double nearest =
        touches ? 0.985 * footDepth(*figure, *support)
                : std::ranges::min(figure->samples(), {}, [](const Vec3& point) { return point.z(); }).z();
    forEachSample(view.size, [&](int y, int x) {
      const std::optional<Vec3> ground = support->hit(figure->camera().ray(view.toPhoto(cv::Point(x, y))));
      if (ground && ground->z() < nearest && visible(y, x) == 0) room(y, x) = 0;
    });
  }
  return room;
}

/// The parts of the `visible` object that stand out from its usual colour, such as an eye or a seam. A second
/// copy of one is noticed at once.
cv::Mat1b featuresOf(const LinearImage& image, const cv::Mat1b& visible) {
  std::vector<cv::Mat1f> channels;
  cv::split(toPerceptual(image), channels);
  cv::Mat1f oddness = cv::Mat1f::zeros(image.size());
  for (int c = 0; c < 3; ++c) oddness += cv::abs(channels[c] - quantile(channels[c], visible, 0.5));
  return visible & (oddness > std::max(0.25F, quantile(oddness, visible, 0.75)));
}

/// `space`, with the object's own depth where `hidden` covers it.
Space uncovered(Space space, const Mask& matte, const Mask& hidden) {
  const View whole{frameOf(space.camera.size), space.depth.size()};
  const cv::Mat1b rest = coverageIn(hidden, whole), own = coverageIn(matte, whole);
  const cv::Mat1b covered = spread(rest > 0, 2), core = spread((own > 200) & ~covered, -1.5);
  if (!cv::hasNonZero(core)) return space;
  space.depth = space.depth.clone();
  interpolated(space.depth, core).copyTo(space.depth, covered & ((rest | own) > 0));
  return space;
}

}  // namespace

std::shared_ptr<const Figure> completed(const Photo& photo, const Space& space,
                                        const std::shared_ptr<const Figure>& figure,
                                        const std::vector<std::shared_ptr<const Figure>>& others,
                                        const std::optional<Box>& box, const Job& job) {
  const Mask& matte = *figure->matte();
  const View view = View::of(grown(matte.bounds(), 8 + std::max(matte.pixels.cols, matte.pixels.rows)), 1024);
  const cv::Mat1b visible = coverageIn(matte, view) > 127;
  const cv::Mat1b room = roomFor(space, figure, others, view, visible, job);
  const cv::Rect around = grown(cv::boundingRect(room | visible), 4) & frameOf(view.size);
  if (!cv::hasNonZero(room & visible)) return nullptr;
  const cv::Mat1b rest = fill::coverageBehind(visible(around), room(around));
  if (cv::countNonZero((rest > 127) & ~spread(visible(around), 2)) <= leastHidden * cv::countNonZero(visible))
    return nullptr;

  const View part = view.part(around);
  const cv::Rect area = enclosing(part.part(cv::boundingRect(rest)).area) | matte.bounds();
  const Mask hidden{area.tl(), resample(rest, part, View::of(area), cv::BORDER_CONSTANT)};
  const cv::Mat1b open = resample(room, view, View::of(area)) > 0;
  const cv::Rect framed = area & photo.frame();
  const LinearImage image = Patch{framed.tl(), photo.linear(framed)}.cut(area);
  const cv::Mat1b shown = (matte.cut(area) > 127) & ~open;
  if (!cv::hasNonZero(shown)) return nullptr;
  job.report("Completing the object");
  const LinearImage own =
      continued(image, shown, open, hidden.pixels > 0, space.camera.focal, job, featuresOf(image, shown));
  if (own.empty()) return nullptr;

  LinearImage cutout = figure->drawAtHome(View::of(area));
  const auto whole = std::make_shared<Mask>(area.tl(), matte.cut(area));
  forEachSample(area.size(), [&](int y, int x) {
    const float share = static_cast<float>(hidden.pixels(y, x)) / 255;
    cutout(y, x) += (own(y, x) - cutout(y, x)) * share;
    whole->pixels(y, x) = cv::saturate_cast<uchar>(std::lerp(whole->pixels(y, x), 255, share));
  });
  Figure result(space.camera, whole, fitSolid(uncovered(space, matte, hidden), *whole, box), cutout);
  result.invented = hidden;
  return std::make_shared<Figure>(std::move(result));
}

}  // namespace restage
