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

/// Faces are told by their tint, which tiles all but lack, and edges by being dark.
cv::Mat3b ablated(const cv::Mat3b& layout, const Ablations& without) {
  cv::Mat3b result = layout.clone();
  for (cv::Vec3b& pixel : result) {
    const auto [least, most] = std::minmax({pixel[0], pixel[1], pixel[2]});
    const bool face = most - least > 22;
    if (face && without.faceColours) pixel = cv::Vec3b::all(135);
    if (!face && most > 60 && without.floor) pixel = cv::Vec3b::all(231);
  }
  return result;
}

cv::Mat3b drawnIn(const Brief& brief, Layout layout) {
  const EngineWindow& window = brief.window;
  const View& view = window.view;
  const View even{view.area,
                  {cvRound(view.area.width * view.scale()), cvRound(view.area.height * view.scale())}};
  layout.camera = {even.size, layout.camera.focal * view.scale(), even.fromPhoto(layout.camera.centre)};
  return window.padded(resized(ablated(layout.draw(even.size), brief.without), view.size));
}

}  // namespace

Pass givenLayoutPass(const EngineWindow& window, const Photo& photo, const std::array<cv::Mat3b, 2>& layouts,
                     const Ablations& without) {
  Pass pass{.references = {window.padded(photo.srgb(window.area(), window.view.size))}};
  for (const cv::Mat3b& layout : layouts)
    pass.references.emplace_back(
        window.padded(resized(ablated(layout(window.area()), without), window.view.size)));
  return pass;
}

std::vector<Pass> layoutPasses(const Brief& brief) {
  std::vector<Actor> actors;
  Edit drafted{.regionStrokes = brief.edit.regionStrokes, .repairs = brief.edit.repairs};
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
                                     drawnIn(brief, source), drawnIn(brief, target)}});
  } while (anyMoves());
  return passes;
}

}  // namespace restage
