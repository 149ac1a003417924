#include "imaging/orbit/orbit.h"

#include <opencv2/imgproc.hpp>
#include <ranges>

#include "imaging/draft/painter.h"
#include "imaging/draft/sampling.h"

namespace restage::orbit {
namespace {

constexpr int baredSide = 384;
constexpr int shadeSide = 1024;

Sheets shownIn(const Scenery& scenery, const Cast& cast) {
  Sheets shown;
  for (size_t i = 0; i < scenery.sheets.size(); ++i) {
    shown[i] = std::ranges::none_of(cast.departed, [&](const Subject* subject) {
      return subject->figure->matte() == scenery.sheets[i].matte;
    });
  }
  return shown;
}

/// Where the things that are not `shown` were, and the rim that they spoiled round them, up to any other
/// thing.
Chart<uchar> baredBy(const Scenery& scenery, const Sheets& shown) {
  cv::Rect2d area;
  cv::Mat1b kinds(1, 256, uchar{0});
  constexpr uchar gone = 1;
  constexpr uchar standing = 2;
  for (size_t i = 0; i < scenery.sheets.size(); ++i) {
    if (!shown[i]) area |= scenery.sheets[i].coverage.view.area;
    if (scenery.sheets[i].matte) kinds(static_cast<int>(i)) = shown[i] ? standing : gone;
  }
  if (area.empty()) return {};
  const cv::Size& size = scenery.space.camera.size;
  const double rim = 3 + 0.008 * std::max(size.width, size.height);
  const View view = View::of(grown(enclosing(area), cvCeil(2 * rim)) & frameOf(size), baredSide);
  cv::Mat1b kind;
  cv::LUT(resample(scenery.owners.pixels, scenery.owners.view, view, cv::BORDER_REPLICATE, cv::INTER_NEAREST),
          kinds, kind);
  return {view, spread(kind == gone, 1 + rim * view.scale()) &
                    ~spread(kind == standing, 1 + rim * view.scale() / 3)};
}

/// The photo without the things that have left their places. It points into `parts` and `cast`.
Palette paletteOf(const StageParts& parts, const Cast& cast, const Sheets& shown) {
  const auto read = [&](const cv::Rect& area, const cv::Size& size) {
    LinearImage image = parts.photo.linear(area, size);
    cv::Mat1b changed(size);
    for (const auto& plate : cast.plates) plate->draw({area, size}, image, changed);
    return image;
  };
  return {read, baredBy(*parts.scenery, shown)};
}

Frame blank(const cv::Size& size, float value) {
  return {LinearImage(size, cv::Vec4f::all(value)), cv::Mat1b::zeros(size), cv::Mat1b::zeros(size)};
}

/// The movers' shadows on white, in the photo's view.
Chart<cv::Vec4f> shadeOf(const StageParts& parts, const Cast& cast, double scale) {
  cv::Rect2d reach;
  for (const Mover& mover : cast.movers) reach |= mover.reach();
  const cv::Rect frame = parts.photo.frame();
  const cv::Rect area = enclosing(reach & cv::Rect2d(grown(frame, frame.width / 2)));
  if (area.empty()) return {};
  const View view = View::of(area, std::min(shadeSide, cvCeil(scale * std::max(area.width, area.height))));
  Frame white = blank(view.size, 1);
  for (const Mover& mover : cast.movers) paintShadow(parts, cast, mover, view, white);
  return {view, white.image};
}

/// The movers in front of the camera, as it sees them, back to front.
std::vector<Mover> moversFrom(const Cast& cast, const Eigen::Isometry3d& viewpoint) {
  std::vector<Mover> movers = cast.movers;
  for (Mover& mover : movers) mover.placement = mover.placement.seenFrom(viewpoint);
  std::erase_if(movers, [](const Mover& mover) { return mover.placement.to.z() <= 0; });
  std::ranges::stable_sort(
      movers, {}, [](const Mover& mover) { return std::pair{mover.item->order, -mover.placement.to.z()}; });
  return movers;
}

/// Where the scenery, as rendered for `view`, stands in front of `mover`.
cv::Mat1b hiding(const Scenery& scenery, const Cast& cast, const Mover& mover, const View& view,
                 const cv::Mat1b& sheets, const cv::Mat1f& nearness) {
  std::array<int, 256> orders{};
  for (size_t i = 0; i < scenery.sheets.size(); ++i) {
    for (const Bystander& bystander : cast.bystanders) {
      if (bystander.figure->matte() == scenery.sheets[i].matte) orders[i] = bystander.order;
    }
  }
  const Box box = mover.placement.apply(mover.figure().solid().box);
  cv::Mat1b hidden(view.size);
  forEachSample(view.size, [&](int y, int x) {
    const uchar index = sheets(y, x);
    hidden(y, x) = 0;
    if (index == Scenery::nothing || orders[index] < mover.item->order) return;
    const Sheet& sheet = scenery.sheets[index];
    const Vec3 point = scenery.space.camera.ray(view.toPhoto(cv::Point(x, y))) / nearness(y, x);
    // What it stands on never hides it, and nor does a wall that it has only been pushed against.
    const bool stands = box.axes.col(1).dot(point - box.foot()) > 0.15 * box.size.y();
    const bool nearer = sheet.plane ? stands && point.z() < 0.75 * box.center.z()
                                    : point.z() < box.center.z() &&
                                          (stands || point.z() < box.center.z() - box.size.norm() / 2);
    if (nearer || (sheet.matte && orders[index] > mover.item->order)) hidden(y, x) = 255;
  });
  return hidden;
}

void paintMover(const StageParts& parts, const Cast& cast, const Mover& mover, const View& view,
                const Rendering& scene, Frame& frame) {
  const cv::Rect part = view.touching(mover.bounds());
  if (part.empty()) return;
  // The painter knows what hides a figure only in the photo's view, so it gets one that nothing does.
  Item foremost = *mover.item;
  foremost.order = std::numeric_limits<int>::max();
  Mover free = mover;
  free.item = &foremost;
  Frame layer = blank(part.size(), 0);
  paintFigure(parts, cast, free, view.part(part), layer);

  cv::Mat1b hidden =
      hiding(*parts.scenery, cast, mover, view.part(part), scene.sheets(part), scene.nearness(part));
  cv::GaussianBlur(hidden, hidden, {3, 3}, 0.7);
  LinearImage image = frame.image(part);
  cv::Mat1b invented = frame.invented(part);
  forEachSample(part.size(), [&](int y, int x) {
    const cv::Vec4f colour = layer.image(y, x) * (1 - static_cast<float>(hidden(y, x)) / 255);
    image(y, x) = colour + image(y, x) * (1 - colour[3]);
    if (colour[3] > 0.5F) invented(y, x) = layer.invented(y, x);
  });
}

}  // namespace

Frame draw(const StageParts& parts, const Edit& edit, const View& view) {
  const Scenery& scenery = *parts.scenery;
  const Cast cast(parts, edit);
  const Sheets shown = shownIn(scenery, cast);
  const Eigen::Isometry3d viewpoint = viewpointOf(scenery, edit.camera);
  Palette palette = paletteOf(parts, cast, shown);
  const bool mended =
      parts.mending && parts.mending->move() == edit.camera && parts.mending->shown() == shown;
  if (mended) palette.infills = parts.mending->infills(view, palette);
  palette.sharp = mended;
  palette.shade = shadeOf(parts, cast, view.scale());

  const Rendering scene = Shot(scenery, viewpoint, shown).render(view, palette);
  Frame frame{scene.image, cv::Mat1b(view.size, 255), scene.unseen > 127};
  for (const Mover& mover : moversFrom(cast, viewpoint)) paintMover(parts, cast, mover, view, scene, frame);
  return frame;
}

std::optional<int> pick(const StageParts& parts, const Edit& edit, const cv::Point2d& pixel) {
  const Scenery& scenery = *parts.scenery;
  const Cast cast(parts, edit);
  const Sheets shown = shownIn(scenery, cast);
  const Eigen::Isometry3d viewpoint = viewpointOf(scenery, edit.camera);
  const View view{{pixel.x, pixel.y, 1, 1}, {1, 1}};
  const Rendering scene = Shot(scenery, viewpoint, shown).render(view, paletteOf(parts, cast, shown));
  const std::vector<Mover> movers = moversFrom(cast, viewpoint);
  for (const Mover& mover : movers | std::views::reverse) {
    Frame frame = blank(view.size, 0);
    paintMover(parts, cast, mover, view, scene, frame);
    if (frame.image(0, 0)[3] > 0.5F) return mover.item->id;
  }
  if (scene.sheets(0, 0) == Scenery::nothing) return std::nullopt;
  for (const Item& item : edit.items) {
    if (item.atHome() && item.matte == scenery.sheets[scene.sheets(0, 0)].matte) return item.id;
  }
  return std::nullopt;
}

std::shared_ptr<const Mending> mend(const StageParts& parts, const Edit& edit, const Job& job) {
  const Cast cast(parts, edit);
  const Sheets shown = shownIn(*parts.scenery, cast);
  return std::make_shared<Mending>(parts.scenery, edit.camera, shown, paletteOf(parts, cast, shown), job);
}

}  // namespace restage::orbit
