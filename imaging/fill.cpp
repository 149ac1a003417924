#include "imaging/fill.h"

#include "imaging/fill/paint.h"
#include "imaging/fill/plan.h"

namespace restage {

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
  return result;
}

}  // namespace restage
