#include "imaging/insert.h"

#include <opencv2/imgproc.hpp>

#include "imaging/draft/sampling.h"
#include "imaging/insert/model_look.h"
#include "imaging/matte.h"

namespace restage {
namespace {

/// The floor, or a wide, level surface above it that shows at `at`. Nothing where `at` is past its horizon.
std::optional<Plane> supportAt(const Space& space, const cv::Point2d& at) {
  if (!space.floor) return std::nullopt;
  Plane support = *space.floor;
  const View whole{frameOf(space.camera.size), space.depth.size()};
  const auto heightAt = [&](const cv::Point2d& pixel) {
    return support.heightOf(space.camera.ray(pixel) * sampleLinear(space.depth, whole.fromPhoto(pixel))) /
           support.distance;
  };
  const double height = heightAt(at);
  const double step = 0.025 * space.camera.size.width;
  int level = 0;
  for (int i = 0; i < 25; ++i) {
    const cv::Point offset(i % 5 - 2, i / 5 - 2);
    level +=
        std::abs(heightAt(at + cv::Point2d(offset.x * step, offset.y * step / 2)) - height) < 0.025 ? 1 : 0;
  }
  if (space.measured && level > 20 && std::abs(height) > 0.1 && height < 0.9) support.distance *= 1 - height;
  const auto foot = support.hit(space.camera.ray(at));
  return foot && foot->z() < 40 * support.distance ? std::optional(support) : std::nullopt;
}

/// A place on a support, or just before what the photo shows there.
struct Spot {
  std::optional<Plane> support;
  Vec3 foot;
};

Spot spotAt(const Space& space, const cv::Point2d& at) {
  const Vec3 ray = space.camera.ray(at);
  if (const auto support = supportAt(space, at)) return {support, *support->hit(ray)};
  const View whole{frameOf(space.camera.size), space.depth.size()};
  return {std::nullopt, ray * 0.9 * sampleLinear(space.depth, whole.fromPhoto(at))};
}

/// The space as it would be with nothing in it but `spot`'s support: depth says nothing of what is added.
Space bareSpace(const Space& space, const Spot& spot) {
  Space bare{space.camera, spot.support, cv::Mat1f(space.depth.size(), static_cast<float>(spot.foot.z())),
             false, space.up};
  if (spot.support)
    bare.depth = 1 / cv::max(inverseDepthOf(*spot.support, space.depthCamera()), 0.02 / spot.foot.z());
  return bare;
}

Box boxOfModel(const Space& space, const Insert& insert) {
  const Spot spot = spotAt(space, insert.at);
  const Vec3 size = insert.asset->model->size * insert.zoom * spot.foot.z() / space.camera.focal;
  const Vec3 up = spot.support ? spot.support->normal : space.up;
  return {spot.foot + up * size.y() / 2, size, levelAxes(up)};
}

/// Pixels of the photo to one unit of the asset, for a foot at `depth`.
double zoomFor(const Space& space, const Asset& asset, double depth) {
  const Camera& camera = space.camera;
  const double frame = std::min(camera.size.width, camera.size.height);
  const cv::Rect bounds = asset.cutout.bounds();
  const double longest = asset.model ? asset.model->size.maxCoeff() : std::max(bounds.width, bounds.height);
  const double usualDepth = spotAt(space, {camera.middle().x, 0.75 * camera.size.height}).foot.z();

  // How large it would be in the foreground; perspective does the rest.
  double zoom = std::clamp(1.0, 0.1 * frame / longest, 0.4 * frame / longest);
  if (asset.model || asset.pixelsPerMetre) {
    // Files in millimetres, and photos whose scale was guessed badly, would give a speck or a wall.
    zoom = camera.focal / usualDepth / asset.pixelsPerMetre.value_or(1);
    if (zoom * longest < 0.03 * frame || zoom * longest > 1.1 * frame) zoom = 0.3 * frame / longest;
  } else if (asset.canvas == camera.size) {
    // A layer of the photo's own size was most likely seen by the same camera.
    const Spot home = spotAt(space, {bounds.x + bounds.width / 2.0, bounds.br().y - 0.1 * longest});
    if (home.support) zoom = home.foot.z() / usualDepth;
  }
  return std::clamp(zoom * usualDepth / depth, 8 / longest, 1.5 * frame / longest);
}

Mask matteOf(const LinearImage& image, const cv::Rect& bounds) {
  cv::Mat1f alpha;
  cv::extractChannel(image, alpha, 3);
  Mask matte{bounds.tl()};
  resized(alpha, bounds.size()).convertTo(matte.pixels, CV_8U, 255);
  matte.pixels(bounds.height / 2, bounds.width / 2) |= 1;
  return matte;
}

Mask matteOfModel(const Space& space, const Insert& insert) {
  const Box box = boxOfModel(space, insert);
  const Placement home{box.foot(), box.foot()};
  cv::Rect2d area;
  for (const Vec3& corner : box.corners())
    area |= cv::Rect2d(space.camera.project(placedInFront(corner, home)), cv::Size2d(1, 1));
  const cv::Rect bounds = enclosing(area) & grown(frameOf(space.camera.size), space.camera.size.height / 2);
  const ModelLook look(insert.asset->model, space.camera, box, cv::Vec3f::all(1));
  return trimmed(matteOf(look.draw(home, View::of(bounds, 512), {}).image, bounds));
}

Mask matteOfCutout(const Space& space, const Insert& insert) {
  const LinearImage& pixels = insert.asset->cutout.pixels;
  const cv::Size size(cvCeil(pixels.cols * insert.zoom), cvCeil(pixels.rows * insert.zoom));
  Mask matte = matteOf(pixels, {cv::Point(insert.at) - cv::Point(size.width / 2, size.height), size});
  const Box box = fitSolid(bareSpace(space, spotAt(space, insert.at)), matte).box;
  matte.origin += cv::Point(insert.at - space.camera.project(box.foot()));
  return matte;
}

}  // namespace

Item added(const Space& space, const std::shared_ptr<const Asset>& asset, const cv::Point2d& at) {
  const auto insert = std::make_shared<Insert>(asset, at, zoomFor(space, *asset, spotAt(space, at).foot.z()));
  Mask matte = asset->model ? matteOfModel(space, *insert) : matteOfCutout(space, *insert);
  return {.matte = std::make_shared<Mask>(std::move(matte)), .copy = true, .insert = insert};
}

Item pastedIn(const Photo& photo, Mask matte, const Job& job) {
  const auto asset = std::make_shared<Asset>(nullptr, cutOut(photo, matte, job), photo.size());
  const cv::Point2d at(matte.origin.x + matte.pixels.cols / 2.0, matte.bounds().br().y - 1);
  return {.matte = std::make_shared<Mask>(std::move(matte)),
          .copy = true,
          .insert = std::make_shared<Insert>(asset, at, 1, true)};
}

Solid solidOf(const Space& space, const Item& item) {
  if (!item.insert) return fitSolid(space, *item.matte, item.box);
  std::optional<Box> box = item.box;
  if (!box && item.insert->asset->model) box = boxOfModel(space, *item.insert);
  return fitSolid(bareSpace(space, spotAt(space, item.insert->at)), *item.matte, box);
}

}  // namespace restage
