#pragma once

#include <memory>
#include <vector>

#include "imaging/draft/defocus.h"
#include "imaging/draft/plate.h"

namespace restage {

namespace orbit {
struct Scenery;
class Mending;
}  // namespace orbit

/// An object that can be moved.
struct Subject {
  std::shared_ptr<const Figure> figure;
  std::shared_ptr<const Setting> setting;
  std::shared_ptr<const Shadow> shadow;
  std::shared_ptr<const Plate> plate;
  std::shared_ptr<const Figure> whole;  ///< Set where the photo hides a part of it.
  std::shared_ptr<const Figure> glass;  ///< Set where it is see-through.
  std::shared_ptr<const Shadow> sunny;  ///< For one that stands in shade: the shadow of something in the sun.
  cv::Vec3f balance{1, 1, 1};           ///< The gain that has brought an added object into the photo's light.

  /// What is drawn for `item` away from its place.
  const Figure& figureFor(const Item& item) const {
    return glass && item.treatment.seeThrough ? *glass : whole ? *whole : *figure;
  }
};

/// What a Stage draws from.
struct StageParts {
  Photo photo;
  std::vector<Subject> subjects;  ///< In the order in which their plates lie over each other.
  /// The other things that subjects are known to meet. They stay where they are, and may hide them.
  std::vector<std::shared_ptr<const Figure>> neighbours;
  /// The items whose neighbours were looked for. For any other pose, occlusion also comes from depth.
  std::vector<Item> settled;
  Surfaces backdrop;                              ///< The scene without the subjects.
  std::shared_ptr<const orbit::Scenery> scenery;  ///< Set where the camera may move.
  std::shared_ptr<const orbit::Mending> mending;  ///< Set where one move of it has been worked out in full.
  std::vector<std::shared_ptr<const Plate>> clonings;  ///< Over the subjects' plates.
  Defocus defocus;

  const Subject* find(const Item& item) const {
    const auto found =
        std::ranges::find(subjects, item.matte, [](const Subject& one) { return one.figure->matte(); });
    return found == subjects.end() ? nullptr : &*found;
  }
};

}  // namespace restage
