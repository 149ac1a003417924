#include "imaging/fill.h"

#include "imaging/fill/paint.h"
#include "imaging/fill/plan.h"

namespace restage {

LinearImage fillHole(const FillTask& task, const Job& job) {
  if (cv::countNonZero(task.hole) == 0) return task.image.clone();
  const fill::Canvas canvas = fill::canvasFor(task, job);
  const fill::Mosaic mosaic = fill::planMosaic(canvas, job);
  return fill::painted(task, fill::blended(canvas, mosaic, job), canvas.hole.size(), job);
}

}  // namespace restage
