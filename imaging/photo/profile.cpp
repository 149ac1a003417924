#include "imaging/photo/profile.h"

#include <lcms2.h>

#include "imaging/photo/libvips.h"
#include "imaging/srgb.h"

namespace restage {
namespace {

using Profile = std::shared_ptr<void>;
using Curve = std::shared_ptr<cmsToneCurve>;

constexpr cmsCIExyY d65{0.3127, 0.3290, 1};

Profile owned(cmsHPROFILE profile) {
  return profile == nullptr ? Profile() : Profile(profile, cmsCloseProfile);
}

Profile opened(const Bytes& bytes) {
  return bytes.empty() ? Profile() : owned(cmsOpenProfileFromMem(bytes.data(), bytes.size()));
}

Bytes bytesOf(const Profile& profile) {
  cmsUInt32Number size = 0;
  cmsSaveProfileToMem(profile.get(), nullptr, &size);
  Bytes bytes(size);
  cmsSaveProfileToMem(profile.get(), bytes.data(), &size);
  return bytes;
}

Curve gammaCurve(double gamma) {
  return {cmsBuildGamma(nullptr, gamma), cmsFreeToneCurve};
}

Curve srgbCurve() {
  constexpr int linearNearBlack = 4;
  constexpr std::array parameters{2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
  return {cmsBuildParametricToneCurve(nullptr, linearNearBlack, parameters.data()), cmsFreeToneCurve};
}

Profile rgbProfile(const cmsCIExyYTRIPLE& primaries, const Curve& curve) {
  const std::array curves{curve.get(), curve.get(), curve.get()};
  return owned(cmsCreateRGBProfile(&d65, &primaries, curves.data()));
}

Profile linearSrgb() {
  return rgbProfile({{0.64, 0.33, 1}, {0.30, 0.60, 1}, {0.15, 0.06, 1}}, gammaCurve(1));
}

Profile profileOf(const Original& original) {
  if (!original.profile.empty()) return opened(original.profile);
  switch (original.model) {
    case ColourModel::grey:
      return owned(cmsCreateGrayProfile(cmsD50_xyY(), gammaCurve(1).get()));
    case ColourModel::cmyk:
      return opened(defaultCmykProfile());
    case ColourModel::lab:
      return owned(cmsCreateLab4Profile(nullptr));
    default:
      return linearSrgb();
  }
}

cmsUInt32Number floatFormatOf(ColourModel model) {
  return model == ColourModel::grey   ? TYPE_GRAY_FLT
         : model == ColourModel::cmyk ? TYPE_CMYK_FLT
         : model == ColourModel::lab  ? TYPE_Lab_FLT
                                      : TYPE_RGB_FLT;
}

/// Null where a profile does not work in that direction.
std::shared_ptr<void> transform(const Profile& from, ColourModel fromModel, const Profile& to,
                                ColourModel toModel) {
  // Ink is never quite black; without compensation a CMYK photo looks washed out.
  const bool ink = fromModel == ColourModel::cmyk || toModel == ColourModel::cmyk;
  cmsHTRANSFORM made =
      cmsCreateTransform(from.get(), floatFormatOf(fromModel), to.get(), floatFormatOf(toModel),
                         INTENT_RELATIVE_COLORIMETRIC, ink ? cmsFLAGS_BLACKPOINTCOMPENSATION : 0);
  return made == nullptr ? nullptr : std::shared_ptr<void>(made, cmsDeleteTransform);
}

cv::Matx33d xyzFromRgb(const Profile& profile) {
  const auto colorant = [&](cmsTagSignature tag) {
    return *static_cast<cmsCIEXYZ*>(cmsReadTag(profile.get(), tag));
  };
  const cmsCIEXYZ r = colorant(cmsSigRedColorantTag);
  const cmsCIEXYZ g = colorant(cmsSigGreenColorantTag);
  const cmsCIEXYZ b = colorant(cmsSigBlueColorantTag);
  return {r.X, g.X, b.X, r.Y, g.Y, b.Y, r.Z, g.Z, b.Z};
}

cv::Matx33f linearFromRgb(const Profile& profile) {
  // sRGB profiles differ from one another in how their makers rounded.
  constexpr double rounding = 2e-3;
  const cv::Matx33f matrix = xyzFromRgb(linearSrgb()).inv() * xyzFromRgb(profile);
  return cv::norm(matrix - cv::Matx33f::eye(), cv::NORM_INF) < rounding ? cv::Matx33f::eye() : matrix;
}

template <class Function>
std::vector<float> tabulated(int depth, const Function& curve) {
  const int top = static_cast<int>(fullScale(depth));
  std::vector<float> table(top + 1);
  for (int i = 0; i <= top; ++i) table[i] = curve(static_cast<float>(i) / top);
  return table;
}

}  // namespace

bool describes(const Bytes& profile, ColourModel model) {
  const Profile own = opened(profile);
  return own && transform(own, model, linearSrgb(), ColourModel::rgb);
}

Bytes standardProfile(RgbSpace space) {
  const auto described = [](const char* name, const cmsCIExyYTRIPLE& primaries, const Curve& curve) {
    const Profile profile = rgbProfile(primaries, curve);
    const std::shared_ptr<cmsMLU> text(cmsMLUalloc(nullptr, 1), cmsMLUfree);
    cmsMLUsetASCII(text.get(), "en", "US", name);
    cmsWriteTag(profile.get(), cmsSigProfileDescriptionTag, text.get());
    return bytesOf(profile);
  };
  switch (space) {
    case RgbSpace::adobeRgb:
      return described("Compatible with Adobe RGB (1998)",
                       {{0.64, 0.33, 1}, {0.21, 0.71, 1}, {0.15, 0.06, 1}}, gammaCurve(563.0 / 256));
    case RgbSpace::displayP3:
      return described("Display P3", {{0.68, 0.32, 1}, {0.265, 0.69, 1}, {0.15, 0.06, 1}}, srgbCurve());
    case RgbSpace::rec2020:
      return described("Rec. 2020 primaries", {{0.708, 0.292, 1}, {0.17, 0.797, 1}, {0.131, 0.046, 1}},
                       srgbCurve());
    default:
      return bytesOf(owned(cmsCreate_sRGBProfile()));
  }
}

std::optional<Shaper> shaperOf(const Original& original) {
  const int depth = original.samples.depth();
  const bool grey = original.model == ColourModel::grey;
  if (depth == CV_32F || (!grey && original.model != ColourModel::rgb)) return {};

  Shaper shaper;
  const Profile profile = opened(original.profile);
  if (!profile) {
    shaper.curves.fill(tabulated(depth, linearFromSrgb));
    return shaper;
  }
  if (!cmsIsMatrixShaper(profile.get()) || cmsGetPCS(profile.get()) != cmsSigXYZData ||
      cmsIsTag(profile.get(), cmsSigAToB0Tag)) {
    return {};
  }
  constexpr std::array tags{cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag};
  for (int c = 0; c < 3; ++c) {
    const auto* curve =
        static_cast<cmsToneCurve*>(cmsReadTag(profile.get(), grey ? cmsSigGrayTRCTag : tags[c]));
    if (curve == nullptr) return {};
    shaper.curves[c] = tabulated(depth, [&](float value) { return cmsEvalToneCurveFloat(curve, value); });
    if (!std::ranges::is_sorted(shaper.curves[c])) return {};
  }
  if (!grey) shaper.linearFromOwn = linearFromRgb(profile);
  return shaper;
}

ProfileTransform::ProfileTransform(const Original& original) : colours_(original.colours()) {
  const Profile own = profileOf(original);
  forward_ = transform(own, original.model, linearSrgb(), ColourModel::rgb);
  backward_ = transform(linearSrgb(), ColourModel::rgb, own, original.model);
  constexpr double chroma = 32767.0 / 256;
  units_ = original.model == ColourModel::lab
               ? cv::Scalar(100, chroma, chroma)
               : cv::Scalar::all(original.model == ColourModel::cmyk ? 100 : 1);
}

cv::Mat3f ProfileTransform::toLinear(const cv::Mat& own) const {
  cv::Mat scaled;
  cv::multiply(own, units_, scaled);
  cv::Mat3f linear(own.size());
  cmsDoTransform(forward_.get(), scaled.data, linear.data, own.total());
  return linear;
}

cv::Mat ProfileTransform::roughlyFromLinear(const cv::Mat3f& linear) const {
  CV_Assert(backward_ && linear.isContinuous());
  cv::Mat own(linear.size(), CV_32FC(colours_));
  cmsDoTransform(backward_.get(), linear.data, own.data, linear.total());
  cv::divide(own, units_, own);
  return own;
}

// A profile's two tables are only roughly each other's inverse, which would show as a seam round a patch.
// Aiming off by what the last try missed closes the gap.
cv::Mat ProfileTransform::fromLinear(const cv::Mat3f& linear) const {
  constexpr int mostTries = 4;
  constexpr float unseen = 2e-4F;
  cv::Mat best(linear.size(), CV_32FC(colours_));
  cv::Mat1f leastMiss(linear.size(), INFINITY);
  cv::Mat3f aim = linear.clone();
  for (int i = 0; i < mostTries && cv::hasNonZero(leastMiss > unseen); ++i) {
    const cv::Mat own = roughlyFromLinear(aim);
    const cv::Mat3f error = linear - toLinear(own);
    cv::Mat1f miss;
    cv::transform(cv::abs(error), miss, cv::Matx13f::ones());
    own.copyTo(best, i == 0 ? cv::Mat() : cv::Mat(miss < leastMiss));
    miss.copyTo(leastMiss, miss < leastMiss);
    aim += error;
  }
  return best;
}

}  // namespace restage
