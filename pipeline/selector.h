#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "geometry/space.h"
#include "imaging/photo.h"

namespace restage {

/// What the artist has said about one object.
struct Prompt {
  std::vector<cv::Point2d> inside;
  std::vector<cv::Point2d> outside;
  std::optional<cv::Rect2d> rect;
  int choice = 0;  ///< 0 is the whole object; higher values cycle through the other readings of a click.

  bool operator==(const Prompt&) const = default;
};

/// An object that was found unasked.
struct Thing {
  Prompt prompt;  ///< Selects it; Selector::matte then looks at it more closely.
  std::shared_ptr<const Mask> matte;
};

/// Turns clicks on one photo into masks. Immutable once made, and safe across threads.
class Selector {
 public:
  /// Gets the model if need be and encodes the photo. Throws Error, in one line, if the model cannot be had.
  explicit Selector(const Photo& photo, const Job& job = {});
  ~Selector();

  /// A first outline within a tenth of a second, over the whole frame at fitted(photo.size(), 1024).
  /// `space`, which may be null, helps to tell a whole object from its parts.
  cv::Mat1b outline(const Prompt& prompt, const Space* space) const;

  /// The same object, looked at closely and matted at full size. Empty if there is none.
  Mask matte(const Prompt& prompt, const Space* space, const Job& job = {}) const;

  /// The mattes of the things that stand out from the floor and walls and reach into `area`, apart from the
  /// object `except` and what it rests on. Each is found once and then remembered, so it keeps its address.
  /// There are none in a space that is not measured.
  std::vector<std::shared_ptr<const Mask>> neighbours(const Mask& area, const Mask& except,
                                                      const Space& space, const Job& job = {}) const;

  /// The level surface that `object` lies on, over the whole frame at a small size. All zero where none is
  /// seen.
  cv::Mat1b underlay(const Mask& object, const Space& space) const;

  /// Those of the same things that stand on `support`, or without one on any level surface; largest first.
  std::vector<Thing> things(const Space& space, const std::optional<Plane>& support,
                            const Job& job = {}) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace restage
