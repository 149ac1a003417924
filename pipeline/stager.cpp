#include "pipeline/stager.h"

#include "pipeline/staging/props.h"
#include "pipeline/staging/scenery.h"

namespace restage {

struct Stager::State {
  Props props;
  SceneShop shop;
};

Stager::Stager(Photo photo, std::shared_ptr<const Space> space, std::shared_ptr<const Selector> selector)
    : state_(new State{{photo, space, selector}, {std::move(photo), std::move(space), std::move(selector)}}) {
}

Stager::~Stager() = default;

Stage Stager::prepare(const Edit& edit, Quality quality, const Job& job) {
  auto parts = std::make_shared<StageParts>(state_->props.prepare(edit, quality, job));
  if (!edit.camera.still()) state_->shop.furnish(*parts, edit, quality, job);
  return Stage(std::move(parts));
}

}  // namespace restage
