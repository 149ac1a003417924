#include "imaging/fill.h"

#include <opencv2/imgproc.hpp>

#include "imaging/fill/outline.h"
#include "imaging/fill/paint.h"
#include "imaging/fill/plan.h"

namespace restage {

LinearImage continued(const LinearImage& image, const cv::Mat1b& visible, const cv::Mat1b& room,
                      const cv::Mat1b& hidden, double focal, const Job& job, const cv::Mat1b& barred) {
  // Its outline holds some of what is behind it, so that is no source.
  const cv::Mat1b pure = visible & spread(visible | room, -2);
  if (!cv::hasNonZero(pure)) return {};
  // The two must meet, for the light to carry over.
  const cv::Mat1b hole = spread(hidden, 4) & ~pure;
  return fillHole({.image = image,
                   .hole = hole,
                   .hinted = cv::Mat1b::zeros(image.size()),
                   .forbidden = ~(pure | hole),
                   .labels = cv::Mat1b(image.size(), Surfaces::clutter),
                   .camera = Camera::centred(image.size(), focal),
                   .barred = barred},
                  job);
}

void complete(const FillTask& task, const Remnant& remnant, LinearImage& result, const Job& job) {
  const cv::Rect area = (remnant.certain.bounds() | remnant.room.bounds()) & frameOf(result.size());
  const cv::Mat1b visible = remnant.certain.cut(area) & ~task.hole(area);
  const cv::Mat1b room = remnant.room.cut(area);
  cv::Mat1b known;
  cv::GaussianBlur(remnant.certain.cut(area), known, {5, 5}, 0.7);
  const cv::Mat1b coverage = cv::max(fill::coverageBehind(visible, room), known) & task.hole(area);
  if (!cv::hasNonZero(coverage)) return;
  job.check();
  const LinearImage own = continued(task.image(area), visible, room, coverage > 0, task.camera.focal, job);
  if (own.empty()) return;
  LinearImage under = result(area);
  for (int y = 0; y < area.height; ++y) {
    for (int x = 0; x < area.width; ++x) {
      if (coverage(y, x) > 0) under(y, x) += (own(y, x) - under(y, x)) * (coverage(y, x) / 255.0);
    }
  }
}

struct Fill::Plan {
  cv::Size canvas;
  std::vector<fill::Piece> pieces;
};

Fill::Fill(const FillTask& task, const Job& job) {
  const fill::Canvas canvas = fill::canvasFor(task, job);
  plan_ =
      std::make_shared<Plan>(canvas.hole.size(), fill::blended(canvas, fill::planMosaic(canvas, job), job));
}

void Fill::paint(const cv::Size& size, const Source& source, const Mask& hole, LinearImage& result,
                 const Job& job) const {
  fill::paint({plan_->pieces, plan_->canvas, size, source, hole}, result, job);
}

LinearImage fillHole(const FillTask& task, const Job& job) {
  LinearImage result = task.image.clone();
  if (!cv::hasNonZero(task.hole)) return result;
  const auto source = [&](const cv::Rect& area) { return task.image(area); };
  Fill(task, job).paint(result.size(), source, {{}, task.hole}, result, job);
  for (const Remnant& remnant : task.remnants) complete(task, remnant, result, job);
  return result;
}

}  // namespace restage
