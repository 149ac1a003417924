#include "imaging/fill.h"

#include "core/interpolate.h"

namespace restage {

LinearImage fillHole(const FillTask& task, const Job& job) {
  job.check();
  LinearImage result = task.image.clone();
  interpolated(task.image, ~(task.hole | task.forbidden)).copyTo(result, task.hole);
  return result;
}

}  // namespace restage
