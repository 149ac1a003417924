#include "pipeline/stager.h"

#include "pipeline/staging/props.h"

namespace restage {

struct Stager::State {
  Props props;
};

Stager::Stager(Photo photo, std::shared_ptr<const Space> space, std::shared_ptr<const Selector> selector)
    : state_(new State{{std::move(photo), std::move(space), std::move(selector)}}) {}

Stager::~Stager() = default;

Stage Stager::prepare(const Edit& edit, Quality quality, const Job& job) {
  return Stage(std::make_shared<StageParts>(state_->props.prepare(edit, quality, job)));
}

}  // namespace restage
