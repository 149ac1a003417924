#include "document/marking.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "pipeline/staging/masks.h"

namespace restage {
namespace {

/// A thing of which one of the artist's objects covers this share is that object.
constexpr double sameThing = 0.5;

/// What the photo shows of `box`.
Mask silhouetteOf(const Camera& camera, const Box& box) {
  const double reach = 8.0 * std::max(camera.size.width, camera.size.height);
  std::vector<cv::Point> corners, hull;
  for (const Vec3& corner : box.corners()) {
    const cv::Point2d pixel = camera.project({corner.x(), corner.y(), std::max(corner.z(), 1e-6)});
    corners.emplace_back(cv::Point2d(std::clamp(pixel.x, -reach, reach), std::clamp(pixel.y, -reach, reach)));
  }
  cv::convexHull(corners, hull);
  const cv::Rect area = cv::boundingRect(hull) & frameOf(camera.size);
  if (area.empty()) return {};
  Mask mask{area.tl(), cv::Mat1b::zeros(area.size())};
  cv::fillPoly(mask.pixels, std::vector<std::vector<cv::Point>>{hull}, 255, cv::LINE_8, 0, -area.tl());
  return trimmed(mask);
}

/// The masks of the objects that the photo shows, as far as they are known.
std::vector<std::shared_ptr<const Mask>> masksOf(const Document& document) {
  std::vector<std::shared_ptr<const Mask>> masks;
  for (const Object& object : document.composition().objects) {
    const std::shared_ptr<const Mask>& matte = document.preview().shape(object.id).matte;
    if (!object.copy && (matte || object.marking->rough))
      masks.push_back(matte ? matte : object.marking->rough);
  }
  return masks;
}

void propose(Document& document, const std::vector<Thing>& things) {
  Composition composition = document.composition();
  const std::vector<int> selection = composition.selection;
  for (const Thing& thing : things) composition.add(Marking{thing.prompt, {}, thing.matte});
  composition.selection = selection;
  document.commit(Document::tr("Find Objects"), std::move(composition));
  Q_EMIT document.told(things.empty()       ? Document::tr("No more objects were found.")
                       : things.size() == 1 ? Document::tr("Found one object.")
                                            : Document::tr("Found %1 objects.").arg(things.size()));
}

}  // namespace

void mark(Document& document, Prompt prompt, bool besideSelection) {
  Composition composition = document.composition();
  if (!besideSelection) {
    // Objects that were only looked at would crowd the list, and each would cost a fill.
    composition.forget([&](const Object& object) {
      return object.casual() && !object.marking->rough && !document.composition().bears(object.id);
    });
    composition.selection.clear();
  }
  composition.add(Marking{std::move(prompt), {}});
  document.commit(Document::tr("Select"), std::move(composition));
}

void markWithin(Document& document, const Box& box) {
  const Space& space = *document.preview().space();
  const auto silhouette = std::make_shared<const Mask>(silhouetteOf(space.camera, box));
  if (silhouette->empty()) {
    Q_EMIT document.failed(Document::tr("The box lies outside the photo."));
    return;
  }
  Marking marking;
  if (document.workshop().perception().selectorFailed()) {
    marking.rough = silhouette;
  } else {
    marking.prompt.rect = cv::Rect2d(silhouette->origin, silhouette->bounds().br() - cv::Point(1, 1));
  }
  Composition composition = document.composition();
  composition.selection.clear();
  composition.add(std::move(marking));
  composition.rebox(PinnedBox(box, space));
  document.commit(Document::tr("Draw Box"), std::move(composition));
}

void findObjects(Document& document) {
  if (document.workshop().interrupted()) document.resume();
  document.whenAtLeisure([&document] {
    const std::shared_ptr<const Selector> selector = document.workshop().perception().selector();
    const std::shared_ptr<const Space> space = document.preview().space();
    if (!selector || !space->measured) {
      Q_EMIT document.failed(
          Document::tr("Finding objects takes both models. Draw a box by hand (D) instead."));
      return;
    }
    const Object* current = document.composition().current();
    const Solid* solid = current ? document.preview().solid(current->id) : nullptr;
    document.errands().start(
        Document::tr("Finding objects"),
        [selector, space, support = solid ? solid->support : std::nullopt,
         known = masksOf(document)](const Job& job) {
          std::vector<Thing> things = selector->things(*space, support, job);
          std::erase_if(things, [&](const Thing& thing) {
            return std::ranges::any_of(
                known, [&](const auto& mask) { return sharedPart(*thing.matte, *mask) > sameThing; });
          });
          return things;
        },
        [&document](const std::vector<Thing>& things) {
          document.whenAtLeisure([&document, things] { propose(document, things); });
        });
  });
}

}  // namespace restage
