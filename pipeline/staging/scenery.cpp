#include "pipeline/staging/scenery.h"

#include "imaging/draft/cast.h"
#include "imaging/orbit/orbit.h"
#include "pipeline/staging/masks.h"

namespace restage {
namespace {

constexpr int previewDetail = 1024;
constexpr int fullDetail = 3072;

}  // namespace

SceneShop::SceneShop(Photo photo, std::shared_ptr<const Space> space,
                     std::shared_ptr<const Selector> selector)
    : photo_(std::move(photo)), space_(std::move(space)), selector_(std::move(selector)) {}

void SceneShop::updateScenery(const Mattes& loose, Quality quality, const Job& job) {
  if (scenery_ && quality_ >= quality && std::ranges::is_permutation(loose, loose_)) return;
  if (quality == Quality::full && !things_ && selector_ && space_->measured) {
    job.report("Finding the objects");
    things_ = selector_->neighbours({{}, cv::Mat1b(photo_.size(), 255)}, {}, *space_, job);
  }
  Mattes things = things_.value_or(Mattes());
  std::erase_if(things, [&](const auto& thing) {
    return std::ranges::any_of(loose, [&](const auto& matte) { return sharedPart(*thing, *matte) > 0.4; });
  });
  const int detail = quality == Quality::full ? fullDetail : previewDetail;
  scenery_ = std::make_shared<orbit::Scenery>(orbit::sceneryOf(photo_, *space_, things, loose, detail, job));
  loose_ = loose;
  quality_ = quality;
  mending_.reset();
}

void SceneShop::furnish(StageParts& parts, const Edit& edit, Quality quality, const Job& job) {
  Mattes loose;
  for (const Item& item : edit.items) {
    if (!item.insert && std::ranges::find(loose, item.matte) == loose.end()) loose.push_back(item.matte);
  }
  updateScenery(loose, quality, job);
  parts.scenery = scenery_;

  const std::vector<std::shared_ptr<const Plate>> plates = Cast(parts, edit).plates;
  if (plates != mendedOver_) mending_.reset();
  if (quality == Quality::full && !(mending_ && mending_->move() == edit.camera)) {
    mending_.reset();
    mending_ = orbit::mend(parts, edit, job);
    mendedOver_ = plates;
  }
  parts.mending = mending_;
}

}  // namespace restage
