#include "imaging/monitor.h"

#include <lcms2.h>

namespace restage {

Monitor::Monitor(const Bytes& profile) {
  using Handle = std::unique_ptr<void, decltype(&cmsCloseProfile)>;
  if (profile.empty()) return;
  const Handle own(cmsOpenProfileFromMem(profile.data(), profile.size()), cmsCloseProfile);
  if (!own) return;
  const Handle srgb(cmsCreate_sRGBProfile(), cmsCloseProfile);
  constexpr auto flags = cmsFLAGS_COPY_ALPHA | cmsFLAGS_BLACKPOINTCOMPENSATION | cmsFLAGS_NOCACHE;
  if (void* made = cmsCreateTransform(srgb.get(), TYPE_RGBA_8, own.get(), TYPE_RGBA_8,
                                      INTENT_RELATIVE_COLORIMETRIC, flags))
    transform_.reset(made, cmsDeleteTransform);
}

cv::Mat4b Monitor::valuesFor(const cv::Mat4b& srgb) const {
  if (!transform_) return srgb;
  cv::Mat4b values(srgb.size());
  cv::parallel_for_({0, srgb.rows}, [&](const cv::Range& rows) {
    for (int y = rows.start; y < rows.end; ++y)
      cmsDoTransform(transform_.get(), srgb[y], values[y], srgb.cols);
  });
  return values;
}

}  // namespace restage
