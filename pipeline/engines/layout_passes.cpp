#include "geometry/layout_image.h"
#include "pipeline/engines/conditioning.h"

namespace restage {
namespace {

/// Boxes whose sides all differ by less than this factor can be taken for each other.
constexpr double likeness = 1.35;

/// An object of the photo that the engine is given, and where it goes.
struct Actor {
  StagedBox box;
  bool moves = false;
};

bool similar(const Actor& a, const Actor& b) {
  const auto sidesOf = [](const Actor& actor) {
    Vec3 sides = actor.box.from->size;
    std::sort(sides.begin(), sides.end());
    return sides;
  };
  const Eigen::Array3d ratios = sidesOf(a).array() / sidesOf(b).array();
  return ratios.max(ratios.inverse()).maxCoeff() < likeness;
}

/// The actors of the next pass: those that still have to move first, and none like another.
std::vector<Actor*> nextCast(std::vector<Actor>& actors, Fidelity fidelity) {
  std::vector<Actor*> cast;
  for (const bool moving : {true, false}) {
    for (Actor& actor : actors) {
      const auto confusable = [&](const Actor* other) {
        return fidelity == Fidelity::exact && similar(actor, *other);
      };
      if (actor.moves == moving && std::ranges::none_of(cast, confusable)) cast.push_back(&actor);
    }
  }
  return cast;
}

cv::Mat3b pictureOf(Layout layout, const EngineWindow& window) {
  const View& view = window.view;
  const View even{view.area,
                  {cvRound(view.area.width * view.scale()), cvRound(view.area.height * view.scale())}};
  layout.camera = {even.size, layout.camera.focal * view.scale(), even.fromPhoto(layout.camera.centre)};
  return window.padded(resized(layout.draw(even.size), view.size));
}

}  // namespace

std::vector<Pass> layoutPasses(const Brief& brief) {
  std::vector<Actor> actors;
  Edit drafted{.regionStrokes = brief.edit.regionStrokes};
  const std::vector<Item> changing = brief.items();
  for (const Item& item : brief.edit.items) {
    if (!brief.stage.parts().find(item)) continue;
    // Boxes say how things move, and not that they come or go.
    if (item.copy || item.removed) drafted.items.push_back(item);
    const bool changes = std::ranges::contains(changing, item);
    if (item.removed ||
        !(changes || (item.atHome() && !(item.matte->bounds() & brief.window.area()).empty())))
      continue;
    const Solid& solid = brief.figureOf(item).solid();
    const Box to = facing(brief.figureOf(item).placed(item.pose).apply(solid.box), item.front);
    actors.push_back(
        {{item.copy ? to : facing(solid.box, item.front), to, solid.support}, changes && !item.copy});
  }

  std::vector<Pass> passes;
  const auto anyMoves = [&] { return std::ranges::any_of(actors, &Actor::moves); };
  do {
    std::vector<StagedBox> boxes;
    for (Actor* actor : nextCast(actors, brief.fidelity)) {
      boxes.push_back(actor->box);
      *actor = {{actor->box.to, actor->box.to, actor->box.support}};
    }
    // The camera moves with the last of them.
    const auto [source, target] = layoutsOf(
        brief.space, boxes, brief.stage.viewFromPhoto(anyMoves() ? CameraMove() : brief.edit.camera));
    passes.push_back({.references = {passes.empty() ? brief.draft(drafted) : cv::Mat3b(),
                                     pictureOf(source, brief.window), pictureOf(target, brief.window)}});
  } while (anyMoves());
  return passes;
}

}  // namespace restage
