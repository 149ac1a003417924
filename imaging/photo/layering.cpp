#include <ranges>

#include "imaging/draft/sampling.h"
#include "imaging/photo/data.h"
#include "imaging/photo/psd.h"

// Photoshop blends the samples as they are, and the draft blends light. So each layer is solved from the
// picture before and after it, in the samples' own terms.
namespace restage {
namespace {

/// Some of a picture's samples, from 0 to 1.
struct Planes {
  Planes(const cv::Mat& samples, int count) {
    cv::Mat values;
    samples.convertTo(values, CV_32F, 1 / fullScale(samples.depth()));
    cv::split(values, colours);
    alpha = samples.channels() > count ? colours.back() : cv::Mat1f::ones(samples.size());
    colours.resize(count);
  }

  std::vector<cv::Mat1f> colours;
  cv::Mat1f alpha;
};

cv::Mat samplesFrom(const std::vector<cv::Mat1f>& planes, int depth) {
  cv::Mat merged;
  cv::merge(planes, merged);
  merged.convertTo(merged, depth, fullScale(depth));
  return merged;
}

PsdWriter::Layer wholeLayer(const std::string& name, const Original& picture) {
  std::vector<cv::Mat> planes;
  cv::split(picture.samples, planes);
  PsdWriter::Layer layer{.name = name, .alpha = picture.hasAlpha() ? planes.back() : cv::Mat()};
  cv::merge(planes.data(), picture.colours(), layer.colours);
  return layer;
}

/// One layer multiplies what has grown darker, and another adds what has grown lighter.
void addShade(PsdWriter& psd, const Sheet& sheet, const Planes& before, const Planes& after,
              const cv::Point& origin, int depth) {
  std::vector<cv::Mat1f> factors, terms;
  for (const auto& [from, to] : std::views::zip(before.colours, after.colours)) {
    factors.emplace_back(1 - cv::max(from - to, 0) / cv::max(from, 1e-9));
    terms.emplace_back(cv::max(to - from, 0));
  }
  psd.add({.name = sheet.name,
           .origin = origin,
           .colours = samplesFrom(factors, depth),
           .blending = "mul ",
           .clipped = true});
  const cv::Mat light = samplesFrom(terms, depth);
  if (cv::hasNonZero(light.reshape(1)))
    psd.add({.name = "Light and reflections",
             .origin = origin,
             .colours = light,
             .blending = "lddg",
             .clipped = true});
}

/// The mask is the sheet's coverage, raised where no colour could otherwise give the picture.
void addMasked(PsdWriter& psd, const Sheet& sheet, const Planes& before, const Planes& after,
               const cv::Rect& area, int depth) {
  const cv::Mat1b cover = sheet.cover.cut(area, sheet.cover.empty() ? 255 : 0);
  const auto steps = static_cast<float>(fullScale(depth));
  cv::Mat1f mask(area.size());
  auto colours = after.colours | std::views::transform(&cv::Mat1f::clone) | std::ranges::to<std::vector>();
  forEachSample(area.size(), [&](int y, int x) {
    const float under = before.alpha(y, x), over = after.alpha(y, x);
    float share = under < 1 ? (over - under) / (1 - under) : sheet.cover.empty() ? 0 : cover(y, x) / 255.F;
    for (size_t c = 0; c < colours.size(); ++c) {
      const float from = before.colours[c](y, x) * under, to = after.colours[c](y, x) * over;
      if (to != from)
        share = std::max(share, sheet.cover.empty() ? 1
                                : to > from         ? (to - from) / (1 - from)
                                                    : (from - to) / from);
    }
    mask(y, x) = share = std::ceil(std::clamp(share, 0.F, 1.F) * steps - 1e-2F) / steps;
    for (size_t c = 0; share > 0 && c < colours.size(); ++c)
      colours[c](y, x) =
          (after.colours[c](y, x) * over - before.colours[c](y, x) * under * (1 - share)) / share;
  });
  psd.add({.name = sheet.name,
           .origin = area.tl(),
           .colours = samplesFrom(colours, depth),
           .mask = samplesFrom({mask}, depth)});
}

}  // namespace

Output Photo::encodeLayers(const std::filesystem::path& path, std::span<const Sheet> sheets,
                           const Job& job) const {
  const Original& original = data_->original;
  const bool own = (original.model == ColourModel::rgb || original.model == ColourModel::grey) &&
                   original.samples.depth() != CV_32F;
  Original picture = data_->copy(own, job);
  PsdWriter psd;
  PsdWriter::Layer bottom = wholeLayer("Original", picture);
  bottom.hidden = picture.hasAlpha();
  psd.add(bottom);
  for (const Sheet& sheet : sheets) {
    job.report("Exporting layers",
               static_cast<double>(&sheet - sheets.data()) / static_cast<double>(sheets.size()));
    const std::vector<Retouch> retouches = sheet.draw(job);
    cv::Rect area;
    for (const Retouch& retouch : retouches) area |= cv::boundingRect(retouch.region) + retouch.patch.origin;
    const cv::Mat before = picture.samples(area).clone();
    for (const Retouch& retouch : retouches) data_->retouch(picture, retouch, job, /*overOthers=*/true);
    picture.metadata.generated =
        picture.metadata.generated || std::ranges::any_of(retouches, &Retouch::generated);
    if (sheet.kind == Sheet::Kind::plate) psd.add(wholeLayer(sheet.name, picture));
    if (sheet.kind == Sheet::Kind::plate || area.empty() ||
        cv::norm(before, picture.samples(area), cv::NORM_INF) == 0)
      continue;
    const Planes from(before, picture.colours()), to(picture.samples(area), picture.colours());
    sheet.kind == Sheet::Kind::shade ? addShade(psd, sheet, from, to, area.tl(), before.depth())
                                     : addMasked(psd, sheet, from, to, area, before.depth());
  }
  return {path, psd.finish(picture)};
}

}  // namespace restage
