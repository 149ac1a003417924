#include "imaging/fill/plain.h"

#include "core/interpolate.h"
#include "core/ramp.h"
#include "geometry/robust.h"

namespace restage::fill {
namespace {

constexpr double grain = 1.3, broad = 4;  // as blurs
constexpr double plainRimWidth = 18;
/// The strongest marks, in tones, on a surface that is surely plain, and on one that surely is not.
constexpr double faintMark = 0.04, clearMark = 0.055;

}  // namespace

Tones plainness(const Canvas& canvas, const Tones& filled) {
  Tones result(filled.size(), cv::Vec4f());
  const cv::Rect area = grown(cv::boundingRect(canvas.hole), 2 * plainRimWidth) & frameOf(filled.size());
  const cv::Mat1b hole = canvas.hole(area);
  for (int label = 0; label < std::ssize(canvas.horizons); ++label) {
    const cv::Mat1b members = canvas.labels(area) == label;
    if (!cv::hasNonZero(members & hole)) continue;
    const cv::Mat1b known = members & canvas.usable(area) & (canvas.labelTrust(area) > 0.3);
    const cv::Mat1b rim = known & spread(members & hole, plainRimWidth);
    if (cv::countNonZero(rim) < plainRimWidth * plainRimWidth) continue;

    const Tones soft = blurredWithin(filled(area), known, grain);
    cv::Mat1f marks;
    cv::transform(cv::abs(soft - blurredWithin(filled(area), known, broad)), marks,
                  cv::Matx14f(0.3F, 0.5F, 0.2F, 1));
    const float plain = 1 - ramp(quantile(valuesOf(marks, rim), 0.95), faintMark, clearMark);

    if (plain == 0) continue;

    const cv::Mat1b onLine = spread(canvas.bridged(area) > 0.3, 2);
    const cv::Mat1f share =
        blurred(cv::Mat1f(members & ~onLine) / 255, 2).mul(cv::min(2 * canvas.labelTrust(area), 1)) * plain;
    const Tones excess =
        blurredWithin(filled(area), members & (hole | known), grain) - interpolated(soft, known);
    cv::Mat(-weighted(excess, share)).copyTo(result(area), members & hole);
  }
  return result;
}

}  // namespace restage::fill
