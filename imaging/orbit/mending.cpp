#include "imaging/orbit/mending.h"

#include <opencv2/imgproc.hpp>

#include "scene/viewpoint.h"

namespace restage::orbit {
namespace {

constexpr int workingSide =
    1600;  // of the frame; a closer look is painted from the photo when it is asked for
constexpr double holeMargin = 2.5;
constexpr double context = 0.12;  // round a hole, as a share of the frame
constexpr int leastHole = 12;

/// Looks each of `indices` up in `table`.
cv::Mat1b mapped(const cv::Mat1b& indices, const cv::Mat1b& table) {
  cv::Mat1b result;
  cv::LUT(indices, table, result);
  return result;
}

cv::Mat1b among(const cv::Mat1b& indices, const Sheets& sheets) {
  cv::Mat1b table(1, 256);
  for (int i = 0; i < table.cols; ++i) table(i) = sheets[i] ? 255 : 0;
  return mapped(indices, table);
}

/// The sets of sheets that are filled together.
std::vector<Sheets> setsOf(const Scenery& scenery, const Sheets& shown) {
  std::vector<Sheets> sets{Sheets().set(Scenery::nothing)};
  for (size_t i = 0; i < scenery.sheets.size(); ++i) {
    if (shown[i]) (scenery.sheets[i].plane ? sets.front() : sets.emplace_back()).set(i);
  }
  return sets;
}

}  // namespace

Eigen::Isometry3d viewpointOf(const Scenery& scenery, const CameraMove& move) {
  return viewFromPhoto(scenery.space, move, scenery.pointAt(move.around));
}

Mending::Mending(std::shared_ptr<const Scenery> scenery, const CameraMove& move, const Sheets& shown,
                 const Palette& palette, const Job& job)
    : scenery_(std::move(scenery)), move_(move), shown_(shown) {
  const View whole = View::of(frameOf(scenery_->space.camera.size), workingSide);
  const Rendering rendering = Shot(*scenery_, viewpointOf(*scenery_, move), shown).render(whole, palette);
  const std::vector<Sheets> sets = setsOf(*scenery_, shown);
  for (size_t i = 0; i < sets.size(); ++i) {
    job.report("Filling what the photo does not show", static_cast<double>(i) / sets.size());
    const cv::Mat1b needed = among(rendering.lacking, sets[i]) & (rendering.unseen > 0);
    if (cv::countNonZero(needed) >= leastHole) add(sets[i], needed, palette, job);
  }
}

void Mending::add(const Sheets& sheets, const cv::Mat1b& needed, const Palette& palette, const Job& job) {
  const Camera& camera = scenery_->space.camera;
  const Eigen::Isometry3d viewpoint = viewpointOf(*scenery_, move_);
  const View whole{frameOf(camera.size), needed.size()};
  const cv::Rect bounds = cv::boundingRect(needed);
  const double margin =
      std::min(context * std::max(needed.cols, needed.rows), 40.0 + std::max(bounds.width, bounds.height));
  const cv::Rect area = enclosing(whole.part(grown(bounds, cvRound(margin))).area);
  const View view{area, {cvRound(area.width * whole.scale()), cvRound(area.height * whole.scale())}};
  Shot shot(*scenery_, viewpoint, sheets);
  const Rendering alone = shot.render(view, palette);
  job.check();

  FillTask task{.image = alone.image,
                .hinted = cv::Mat1b::zeros(view.size),
                .camera = {view.size, camera.focal * view.scale(), view.fromPhoto(camera.centre)}};
  const cv::Mat1b unseen = alone.unseen > 0;
  task.hole = spread(resample(needed, whole, view, cv::BORDER_CONSTANT), holeMargin) & spread(unseen, 1.5);
  task.forbidden = unseen & ~task.hole;
  if (!cv::hasNonZero(task.hole) || !cv::hasNonZero(~(task.hole | unseen))) return;
  cv::Mat1b labels(1, 256, Surfaces::clutter);
  for (size_t i = 0; i < scenery_->sheets.size(); ++i) {
    const std::optional<Plane>& plane = scenery_->sheets[i].plane;
    if (!sheets[i] || !plane) continue;
    labels(static_cast<int>(i)) = static_cast<uchar>(task.planes.size());
    const Vec3 normal = viewpoint.linear() * plane->normal;
    task.planes.push_back({normal, plane->distance - normal.dot(viewpoint.translation())});
  }
  task.labels = mapped(alone.sheets, labels);

  const Fill fill(task, job);
  LinearImage picture = task.image.clone();
  fill.paint(
      view.size, [&](const cv::Rect& part) { return task.image(part); }, {{}, task.hole}, picture, job);
  const cv::Rect used = grown(cv::boundingRect(task.hole), 2) & frameOf(view.size);
  mends_.push_back(
      {sheets, std::move(shot), view, task.hole, fill, Pyramid(picture(used).clone(), view.part(used))});
}

std::vector<Infill> Mending::infills(const View& view, const Palette& palette) const {
  std::vector<Infill> infills;
  for (const Mend& mend : mends_) {
    const cv::Rect part = view.touching(mend.picture.area());
    if (part.empty()) continue;
    const View wanted = view.part(part);
    const cv::Mat1b known = resample(mend.hole, mend.view, wanted, cv::BORDER_CONSTANT) > 127;
    if (!cv::hasNonZero(known)) continue;
    LinearImage colours = mend.picture.seenBy(wanted, cv::BORDER_REPLICATE);

    const double scale = std::min(1.0, view.scale());
    if (scale > mend.view.scale() * (scale < 1 ? 1.3 : 1.001)) {
      const cv::Rect2d& area = mend.view.area;
      const View close{area, {cvRound(area.width * scale), cvRound(area.height * scale)}};
      const cv::Rect window = close.touching(wanted.area);
      const Mask hole{window.tl(), resample(mend.hole, mend.view, close.part(window)) > 127};
      LinearImage painted = mend.picture.seenBy(close.part(window), cv::BORDER_REPLICATE);
      const auto source = [&](const cv::Rect& from) {
        return mend.shot.render(close.part(from), palette).image;
      };
      mend.fill.paint(close.size, source, hole, painted);
      colours = resample(painted, close.part(window), wanted);
    }
    infills.push_back({mend.sheets, {part.tl(), colours}, known});
  }
  return infills;
}

}  // namespace restage::orbit
