#include <numbers>

#include "scene/viewpoint.h"
#include "training/dataset/truth.h"

namespace restage::dataset {
namespace {

/// Puts an object somewhere else on the floor, one time in three just before or behind another.
bool slide(Set& set, size_t index, Dice& dice) {
  Prop& prop = set.objects[index];
  const Vec3 from = prop.foot;
  if (const Prop& other = dice.oneOf(set.objects); &other != &prop && dice.chance(0.45)) {
    const double bearing = dice.around(0.7) + std::numbers::pi * dice.below(2);
    prop.foot = other.foot + Vec3(std::sin(bearing), 0, std::cos(bearing)) *
                                 (other.radius() + prop.radius()) * dice.between(1, 1.5);
  } else {
    const double x = dice.between(0.08, 0.92);
    prop.foot = set.floorAt(x, dice.between(0.3, 0.92)).value_or(from);
  }
  prop.foot.y() = 0;
  return (prop.foot - from).norm() > 0.4 * set.unit;
}

bool orbit(Pair& pair, const Truth& before, Dice& dice) {
  const cv::Point around = deepestIn(before.masks[pair.changed.front()]);
  pair.around = around;
  pair.yaw = dice.between(8, 35) * (dice.chance(0.5) ? 1 : -1);
  pair.pitch = dice.chance(0.5) ? dice.between(-5, 15) : 0;
  const Space space{.camera = pair.before.camera, .floor = pair.before.floor(), .depth = before.depth};
  const CameraMove move{pair.around, pair.yaw, pair.pitch};
  if (heldBack(space, move) != move) return false;
  pair.after.cameraFromWorld = viewFromPhoto(space, move, space.camera.ray(around) * before.depth(around)) *
                               pair.before.cameraFromWorld;
  return pair.after.floor().distance > 0.3 * space.floor->distance &&
         (!pair.after.wall || pair.after.seen(*pair.after.wall).distance > pair.after.unit);
}

/// False if the attempt has to be given up.
bool apply(Pair& pair, const Truth& before, Dice& dice) {
  const size_t index = pair.changed.front();
  Prop& prop = pair.after.objects[index];
  const double way = dice.chance(0.5) ? 1 : -1;
  if (pair.kind == "remove") prop.present = false;
  if (pair.kind == "add") pair.before.objects[index].present = false;
  if (pair.kind == "turn") prop.turn += way * dice.between(15, 60);
  if (pair.kind == "resize") prop.scale *= std::pow(dice.between(1.2, 1.5), way);
  const bool slides =
      pair.kind == "slide" ||
      (std::ranges::contains(std::array{"turn", "resize", "lift"}, pair.kind) && dice.chance(0.5));
  if (slides && !slide(pair.after, index, dice)) return false;
  if (pair.kind == "lift") prop.foot.y() = pair.after.unit * dice.between(0.2, 0.8);
  if (pair.kind == "stage") {
    const size_t second = (index + 1) % pair.after.objects.size();
    if (second != index && before.framed(second) && before.hidden(second) < 0.5)
      pair.changed.push_back(second);
    for (const size_t one : pair.changed) {
      pair.after.objects[one].turn += dice.around(180);
      pair.after.objects[one].scale *= dice.between(0.5, 1.5);
      if (!slide(pair.after, one, dice)) return false;
    }
  }
  if (std::ranges::any_of(pair.changed, [&](size_t one) { return !pair.after.fits(one); })) return false;
  return (pair.kind != "orbit" && pair.kind != "stage") || orbit(pair, before, dice);
}

/// Whether the edit can be seen; names a slide for how it ends.
bool shows(Pair& pair) {
  if (pair.kind == "remove") return true;
  const Truth after(pair.after);
  if (std::ranges::any_of(pair.changed,
                          [&](size_t one) { return !after.framed(one) || after.hidden(one) > 0.6; }))
    return false;
  if (pair.kind != "slide") return true;
  const size_t index = pair.changed.front();
  for (const cv::Mat1b& other : after.wholes) {
    if (&other != &after.wholes[index] &&
        cv::countNonZero(other & after.masks[index]) > 0.05 * cv::countNonZero(other))
      pair.kind = "front";
  }
  if (after.hidden(index) > 0.05) pair.kind = "behind";
  return true;
}

/// A turned sphere or bare vessel would look the same.
bool looksTheSameTurned(const Pair& pair) {
  const size_t index = pair.changed.front();
  if (pair.kind != "turn" || pair.after.objects[index].foot != pair.before.objects[index].foot) return false;
  const cv::Mat1b from = Truth(pair.before).wholes[index], to = Truth(pair.after).wholes[index];
  return cv::countNonZero(from ^ to) < 0.08 * cv::countNonZero(from);
}

}  // namespace

std::optional<Pair> anyPair(const Set& set, size_t index, const std::vector<std::string>& kinds, Dice& dice) {
  static const std::vector<std::string> ofPrimitives{"slide", "slide", "slide", "slide", "lift", "remove"};
  static const std::vector<std::string> ofMeshes{"slide", "slide", "slide",  "slide", "slide",
                                                 "turn",  "turn",  "remove", "add",   "resize",
                                                 "lift",  "orbit", "stage",  "stage"};
  const Truth before(set);
  std::string kind;
  for (int tries = 0; tries < 300; ++tries) {
    if (tries % 60 == 0) kind = dice.oneOf(!kinds.empty() ? kinds : set.primitives ? ofPrimitives : ofMeshes);
    Pair pair{kind, set, set, {index}};
    if (apply(pair, before, dice) && shows(pair) && !looksTheSameTurned(pair)) return pair;
  }
  return std::nullopt;
}

}  // namespace restage::dataset

const std::vector<std::string>& restage::editKinds() {
  static const std::vector<std::string> kinds{"slide",  "turn", "lift",  "resize",
                                              "remove", "add",  "orbit", "stage"};
  return kinds;
}
