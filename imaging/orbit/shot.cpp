#include "imaging/orbit/shot.h"

#include "imaging/orbit/band.h"

namespace restage::orbit {
namespace {

// Depth is only good to a few per cent, so where two sheets nearly meet, the one that the photo shows wins,
// and a thing wins over what it rests on.
constexpr float unseenBias = 0.95F;
constexpr float thingBias = 1.03F;
constexpr float leastDepth = 0.02F;  // from the new viewpoint, as a share of the depth in the photo
constexpr float margin = 0.3F;       // how far a view may leave the frame, as a share of it
constexpr int bandRows = 24;

/// Takes a pixel of the photo and its nearness, as (x, y, 1, 1/z), to homogeneous pixels of the new view.
cv::Matx34d projectionOf(const Camera& camera, const Eigen::Isometry3d& viewFromPhoto) {
  const double f = camera.focal;
  const cv::Matx33d lens(f, 0, camera.centre.x, 0, f, camera.centre.y, 0, 0, 1);
  const cv::Matx44d rays(1 / f, 0, -camera.centre.x / f, 0, 0, 1 / f, -camera.centre.y / f, 0, 0, 0, 1, 0, 0,
                         0, 0, 1);
  cv::Matx34d move;
  for (int i = 0; i < 12; ++i) move.val[i] = viewFromPhoto(i / 4, i % 4);
  return lens * move * rays;
}

}  // namespace

Shot::Shot(const Scenery& scenery, const Eigen::Isometry3d& viewFromPhoto, const Sheets& shown)
    : scenery_(scenery) {
  const Camera& camera = scenery.space.camera;
  const cv::Matx34d projection = projectionOf(camera, viewFromPhoto);
  farFromView_ = (projection * cv::Matx43d(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, scenery.far)).inv();
  const Vec3 middle = scenery.pointAt(camera.middle());
  magnification_ = middle.z() / std::max((viewFromPhoto * middle).z(), 0.1 * middle.z());
  triangles_.reserve(2 * scenery.facets.size());
  for (const Facet& facet : scenery.facets) {
    if (shown[facet.sheet]) add(facet, projection);
  }
}

void Shot::add(const Facet& facet, const cv::Matx34f& pixelFromSource) {
  const float bias =
      (facet.seen == Share::none ? unseenBias : 1) * (scenery_.sheets[facet.sheet].matte ? thingBias : 1);
  std::array<cv::Point2f, 4> corners;
  std::array<cv::Vec4f, 4> values;
  for (int i = 0; i < 4; ++i) {
    const cv::Vec4f source(i % 2 ? facet.last.x : facet.first.x, i / 2 ? facet.last.y : facet.first.y, 1,
                           facet.nearness[i]);
    const cv::Vec3f pixel = pixelFromSource * source;
    if (!(pixel[2] > leastDepth)) return;
    corners[i] = cv::Point2f(pixel[0], pixel[1]) * (1 / pixel[2]);
    values[i] = source * (1 / pixel[2]);
    values[i][3] *= bias;
  }
  const cv::Size2f size = scenery_.space.camera.size;
  const auto [left, right] = std::minmax({corners[0].x, corners[1].x, corners[2].x, corners[3].x});
  const auto [top, bottom] = std::minmax({corners[0].y, corners[1].y, corners[2].y, corners[3].y});
  const float slack = margin * std::max(size.width, size.height);
  if (right < -slack || bottom < -slack || left > size.width + slack || top > size.height + slack) return;

  for (const auto [a, b, c] : {std::array{0, 1, 2}, std::array{3, 2, 1}}) {
    const cv::Point2f toB = corners[b] - corners[a];
    const cv::Point2f toC = corners[c] - corners[a];
    const float area = toB.x * toC.y - toB.y * toC.x;
    if (area < 1e-6F) continue;  // its back is to the camera
    const cv::Vec4f alongX = ((values[b] - values[a]) * toC.y - (values[c] - values[a]) * toB.y) * (1 / area);
    const cv::Vec4f alongY = ((values[c] - values[a]) * toB.x - (values[b] - values[a]) * toC.x) * (1 / area);
    const auto ramp = [&](int i) { return Ramp{alongX[i], alongY[i], values[a][i]}; };
    triangles_.push_back(
        {{corners[a], corners[b], corners[c]}, ramp(3), {ramp(0), ramp(1), ramp(2)}, &facet});
  }
}

Rendering Shot::render(const View& view, const Palette& palette) const {
  std::vector<std::vector<const Triangle*>> bands((view.size.height + bandRows - 1) / bandRows);
  const cv::Rect2f area(view.area.x - 1, view.area.y - 1, view.area.width + 1, view.area.height + 1);
  const auto bandOf = [&, scale = view.scaleY()](double y) {
    return static_cast<int>(
        std::clamp(((y + 0.5 - view.area.y) * scale - 0.5) / bandRows, 0.0, bands.size() - 1.0));
  };
  cv::Rect2f sources;
  const cv::Rect2f bared = palette.bared.view.area;
  for (const Triangle& triangle : triangles_) {
    const auto& [a, b, c] = triangle.corners;
    const float top = std::min({a.y, b.y, c.y});
    const float bottom = std::max({a.y, b.y, c.y});
    if (bottom < area.y || top > area.br().y || std::max({a.x, b.x, c.x}) < area.x ||
        std::min({a.x, b.x, c.x}) > area.br().x)
      continue;
    for (int band = bandOf(top), last = bandOf(bottom); band <= last; ++band)
      bands[band].push_back(&triangle);
    const cv::Rect2f source(triangle.facet->first, triangle.facet->last);
    sources |= triangle.facet->seen == Share::none ? source & bared : source;
  }

  const double scale = std::min(1.0, view.scale() * std::max(1.0, magnification_));
  const cv::Rect read = grown(enclosing(sources), cvCeil(4 / scale)) & frameOf(scenery_.space.camera.size);
  Chart<cv::Vec4f> texture;
  if (!read.empty()) {
    texture.view = {read, {cvCeil(read.width * scale), cvCeil(read.height * scale)}};
    texture.pixels = palette.photo(read, texture.view.size);
  }

  Rendering rendering{LinearImage(view.size), cv::Mat1b(view.size), cv::Mat1b(view.size),
                      cv::Mat1f(view.size), cv::Mat1b(view.size)};
  const Inks inks(scenery_, palette, texture, farFromView_);
  cv::parallel_for_({0, static_cast<int>(bands.size())}, [&](const cv::Range& range) {
    for (int i = range.start; i < range.end; ++i) {
      const cv::Range rows(i * bandRows, std::min((i + 1) * bandRows, view.size.height));
      renderBand(bands[i], inks, view, rows, rendering);
    }
  });
  return rendering;
}

}  // namespace restage::orbit
