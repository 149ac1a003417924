#include "pipeline/engines/light_forecast.h"

#include "imaging/draft/painter.h"
#include "imaging/draft/sampling.h"
#include "imaging/shadow/lights.h"

namespace restage {
namespace {

constexpr int directionsPerLight = 24, neighbourSide = 28;
/// The most neighbours whose shadows are cast, which bounds the time.
constexpr int mostNeighbours = 6;

cv::Mat3f pointsIn(const View& view, const std::function<Vec3(const cv::Point&)>& pointAt) {
  cv::Mat3f points(view.size);
  forEachSample(view.size, [&](int y, int x) {
    const Vec3 point = pointAt({x, y});
    points(y, x) = cv::Vec3d(point.x(), point.y(), point.z());
  });
  return points;
}

cv::Mat1f densityOf(std::span<const Proxy> proxies, const Shadow& shadow, const cv::Mat3f& points) {
  cv::Mat1f sum = cv::Mat1f::zeros(points.size());
  if (shadow.lighting.lights.empty()) return sum;
  for (const Proxy& proxy : proxies)
    sum = cv::max(sum, renderDensity(proxy, shadow.lighting, points, {}, directionsPerLight));
  for (float& density : sum) density = shadow.curve(density);
  return sum;
}

cv::Mat3f mirrorOf(const Figure& figure, const Placement& placement, const View& view) {
  return Reflection{.strength = 1, .blur = 0.03, .displaced = cv::Vec3f::all(0.2F)}.draw(figure, placement,
                                                                                         view);
}

/// The largest bystanders in `view`.
std::vector<Proxy> neighboursIn(const Cast& cast, const View& view) {
  std::vector<Bystander> others = cast.bystanders;
  const auto shown = [&](const Bystander& one) {
    return view.touching(one.figure->matte()->bounds()).area();
  };
  std::ranges::stable_sort(others, std::greater(), shown);
  std::vector<Proxy> proxies;
  for (const Bystander& other : others | std::views::take(mostNeighbours))
    proxies.push_back(closeProxy(*other.figure, neighbourSide));
  return proxies;
}

}  // namespace

LightForecast::LightForecast(const StageParts& parts, const Edit& edit, const View& view) {
  for (cv::Mat1f* map : {&oldShadow, &newShadow, &othersShadow, &shading}) *map = cv::Mat1f::zeros(view.size);
  for (cv::Mat3f* map : {&oldMirror, &newMirror}) *map = cv::Mat3f::zeros(view.size);
  const Cast cast(parts, edit);
  const std::vector<Proxy> neighbours = neighboursIn(cast, view);
  const auto groundOf = [&](const Figure& figure, const Shadow& shadow) {
    return pointsIn(view, [&](const cv::Point& sample) {
      return backdropAt(parts, figure.camera(), view.toPhoto(sample), shadow.ground);
    });
  };
  // Lights are fitted for each object, so the neighbours get those that are surest.
  double clearest = -1;
  const auto light = [&](const Shadow& shadow, const cv::Mat3f& ground) {
    if (shadow.clarity > clearest) {
      clearest = shadow.clarity;
      othersShadow = densityOf(neighbours, shadow, ground);
    }
  };
  for (const Subject* subject : cast.departed) {
    const Figure& figure = *subject->figure;
    if (view.touching(subject->plate->pixels.area()).empty()) continue;
    const cv::Mat3f ground = groundOf(figure, *subject->shadow);
    oldShadow += densityOf({&subject->shadow->proxy, 1}, *subject->shadow, ground);
    oldMirror += mirrorOf(figure, figure.placed({}), view);
    light(*subject->shadow, ground);
  }
  for (const Mover& mover : cast.movers) {
    if (view.touching(mover.reach()).empty()) continue;
    const Figure& figure = mover.figure();
    const Shadow& shadow = *mover.shadow;
    const cv::Mat3f ground = groundOf(figure, shadow);
    newShadow += densityOf({{placed(shadow.proxy, mover.placement)}}, shadow, ground);
    newMirror += mirrorOf(figure, mover.placement, view);
    light(shadow, ground);

    const Layer layer = mover.draw(view);
    const auto surfaceAt = [&](const cv::Point& sample) -> Vec3 {
      return figure.camera().ray(view.toPhoto(sample)) * std::min(layer.depth(sample), 1e6F);
    };
    const auto homeAt = [&](const cv::Point& sample) { return mover.placement.undo(surfaceAt(sample)); };
    const cv::Mat1f change = densityOf(neighbours, shadow, pointsIn(view, surfaceAt)) -
                             densityOf(neighbours, shadow, pointsIn(view, homeAt));
    forEachSample(view.size, [&](int y, int x) {
      shading(y, x) = std::lerp(shading(y, x), change(y, x), layer.image(y, x)[3]);
    });
  }
}

}  // namespace restage
