#include "imaging/insert/subject.h"

#include "imaging/insert/model_look.h"

namespace restage {
namespace {

/// The light of the clearest example; without one, a soft light from above, the left and the front.
Shadow lightLike(const std::vector<std::shared_ptr<const Shadow>>& examples, const Plane& ground,
                 const Vec3& up) {
  Shadow shadow{.tint = cv::Vec3f::all(1), .ground = ground};
  const Vec3f above = up.cast<float>();
  shadow.lighting = {
      {{above, Light::ambient, 0.55F}, {(above + Vec3f(-0.5F, 0, -0.4F)).normalized(), 0.3F, 0.3F}}, above};
  double best = 0.15;
  for (const auto& example : examples) {
    if (example->clarity <= best || example->ground.normal.dot(up) < 0.9) continue;
    best = example->clarity;
    shadow.lighting = example->lighting;
    shadow.tint = example->tint;
  }
  return shadow;
}

/// What takes a cut-out from its own light to that of `photo`.
cv::Vec3f gainInto(const Photo& photo, const Asset& asset) {
  if (!asset.white && asset.canvas == photo.size()) return cv::Vec3f::all(1);
  cv::Vec3f gain;
  cv::divide(whiteOf(photo), asset.white.value_or(cv::Vec3f::all(1)), gain);
  return gain;
}

}  // namespace

Subject insertedSubject(const Photo& photo, const Space& space, const Item& item,
                        const std::vector<std::shared_ptr<const Shadow>>& examples) {
  const Asset& asset = *item.insert->asset;
  const Solid solid = solidOf(space, item);
  const Plane behind{-Vec3::UnitZ(), solid.box.center.z() + solid.box.size.z() / 2};
  auto shadow =
      std::make_shared<Shadow>(lightLike(examples, solid.support.value_or(behind), solid.box.axes.col(1)));
  std::shared_ptr<const Figure> figure;
  const cv::Vec3f gain = asset.model ? whiteOf(photo) : gainInto(photo, asset);
  if (asset.model) {
    const auto look = std::make_shared<ModelLook>(asset.model, space.camera, solid.box, gain);
    figure = std::make_shared<Figure>(space.camera, item.matte, solid,
                                      LinearImage::zeros(fitted(item.matte->pixels.size(), 64)), look);
    shadow->proxy = look->proxy();
  } else {
    LinearImage cutout;
    cv::multiply(asset.cutout.pixels, cv::Scalar(gain[0], gain[1], gain[2], 1), cutout);
    figure = std::make_shared<Figure>(space.camera, item.matte, solid, cutout);
    shadow->proxy = closeProxy(*figure);
    shadow->contact = Contact(*figure);
  }
  return {.figure = figure, .shadow = shadow, .balance = gain / cv::mean(gain)[0]};
}

}  // namespace restage
