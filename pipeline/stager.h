#pragma once

#include <memory>

#include "imaging/stage.h"
#include "pipeline/selector.h"

namespace restage {

enum class Quality {
  preview,  ///< Holes are filled at a reduced size and neighbours are not looked for: ready in about a
            ///< second.
  full,     ///< What an export needs.
};

/// Takes one photo apart for edits, and keeps each piece of work for as long as the edits need it.
/// For one thread at a time.
class Stager {
 public:
  /// Without a `selector`, occlusion comes from depth alone.
  Stager(Photo photo, std::shared_ptr<const Space> space, std::shared_ptr<const Selector> selector);
  ~Stager();

  /// A stage that knows every item of `edit`, those still at home included. A preview reuses whatever is
  /// there at full quality already. If the camera of `edit` has moved, the stage follows any camera move; at
  /// full quality, what this one uncovers is filled from the photo as holes are.
  Stage prepare(const Edit& edit, Quality quality, const Job& job = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace restage
