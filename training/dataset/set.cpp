#include "training/dataset/set.h"

#include <numbers>

#include "training/dataset/patterns.h"

namespace restage::dataset {
namespace {

namespace fs = std::filesystem;
constexpr double degree = std::numbers::pi / 180;

std::vector<fs::path> filesIn(const std::optional<fs::path>& folder, const std::string& kind,
                              bool (*wanted)(const fs::path&)) {
  std::vector<fs::path> files;
  if (!folder) return files;
  std::error_code unreadable;
  for (const auto& entry : fs::recursive_directory_iterator(*folder, unreadable)) {
    if (wanted(entry.path())) files.push_back(fs::absolute(entry.path()));
  }
  if (files.empty()) throw Error("There are no " + kind + " in " + inQuotes(*folder));
  std::ranges::sort(files);
  return files;
}

void aimCamera(Set& set, const cv::Size& size, Dice& dice) {
  const double side = std::sqrt(size.area());
  set.camera = Camera::centred(size, side * (set.primitives ? dice.factor(1.4, 3) : dice.factor(0.9, 2)));
  set.unit = dice.factor(0.12, 0.9);
  const double pitch = dice.between(10, 42) * degree,
               distance = set.unit * set.camera.focal / side / dice.factor(0.2, 0.34);
  set.cameraFromWorld =
      Eigen::Translation3d(0, 0, distance) * Eigen::AngleAxisd(dice.around(3) * degree, Vec3::UnitZ()) *
      Eigen::AngleAxisd(180 * degree + pitch, Vec3::UnitX()) * Eigen::Translation3d(0, -0.35 * set.unit, 0);
  set.focus = distance;
}

Prop fitting(Mesh mesh, double roughness) {
  return {std::make_shared<Shape>("", std::move(mesh)), roughness};
}

void buildRoom(Set& set, bool glossy, Dice& dice) {
  const double far = 300 * set.unit;
  const Eigen::Vector4f grey(0.45F, 0.45F, 0.45F, 1);
  // A reflection hardly shows on a pale floor.
  const float tone = glossy ? 0.25F : 1;
  const Bytes pattern = set.primitives ? Bytes() : floorPattern(dice);
  set.fittings.push_back(fitting(
      panel({-far, 0, far}, {2 * far, 0, 0}, {0, 0, -2 * far}, pattern, set.unit * dice.factor(1.2, 4),
            set.primitives ? grey : Eigen::Vector4f(tone, tone, tone, 1)),
      glossy ? dice.factor(0.02, 0.16) : dice.between(0.3, 1)));
  set.fittings.back().turn = dice.around(180);
  if (set.primitives || dice.chance(0.12)) return;
  const Eigen::AngleAxisd turn(dice.around(30) * degree, Vec3::UnitY());
  const Vec3 out = turn * Vec3::UnitZ(), along = turn * Vec3::UnitX();
  set.wall = Plane{out, set.unit * dice.factor(1.2, 5)};
  const Vec3 corner = -set.wall->distance * out - far * along;
  const Bytes paper = wallPattern(dice);
  set.fittings.push_back(
      fitting(panel(corner, 2 * far * along, {0, far, 0}, paper, set.unit * dice.factor(2, 5)), 0.8));
  set.fittings.back().shades = false;
  if (dice.chance(0.4)) return;
  set.fittings.push_back(
      fitting(panel(corner + 2e-3 * set.unit * out, 2 * far * along, {0, set.unit * dice.factor(0.1, 0.4), 0},
                    {}, 1, {0.8F, 0.8F, 0.8F, 1}),
              0.5));
  set.fittings.back().shades = false;
}

Vec3 tinted(Dice& dice, double strength) {
  const double warmth = dice.around(0.2);
  return strength * Vec3(1 + warmth, 1, 1 - warmth);
}

void light(Set& set, bool sunny, Dice& dice) {
  set.sky = tinted(dice, sunny ? dice.between(0.1, 0.3) : dice.factor(0.15, 1));
  for (int count = sunny ? 1 : set.primitives ? 3 : 1 + dice.below(3); count > 0; --count) {
    const double bearing = dice.around(dice.chance(0.7) ? 110 : 180) * degree,
                 height = dice.between(22, 70) * degree;
    set.lamps.push_back(
        {{std::sin(bearing) * std::cos(height), std::sin(height), std::cos(bearing) * std::cos(height)},
         tinted(dice, set.lamps.empty() ? dice.factor(1.5, 4.5) : dice.factor(0.3, 1.5)),
         (sunny ? dice.factor(0.5, 3) : dice.factor(2, 60)) * degree,
         !sunny && dice.chance(0.25) ? set.unit * dice.factor(5, 14) : 0});
    const Lamp& lamp = set.lamps.back();
    if (set.wall && set.wall->heightOf(lamp.toward * lamp.distance) < lamp.distance / 2)
      set.lamps.back().distance = 0;
  }
}

/// An unseen awning whose shade ends near the middle of the set.
void hangShade(Set& set, Dice& dice) {
  const Vec3 sun = set.lamps.front().toward;
  const Eigen::AngleAxisd turn((dice.around(40) + 180 * dice.below(2)) * degree, Vec3::UnitY());
  const Vec3 away = turn * Vec3(6 * set.unit, 0, 0), along = turn * Vec3(0, 0, 16 * set.unit);
  const Vec3 corner = sun / sun.y() * 9 * set.unit - along / 2 + away * dice.around(0.1),
             across = along.cross(sun).normalized();
  set.shadeBorder = Plane{across, -across.dot(corner)};
  set.fittings.push_back(fitting(panel(corner, away, along, {}, 1), 1));
  set.fittings.back().seen = false;
}

Prop anyProp(const Set& set, const Stock& stock, Dice& dice, const Job& job) {
  const auto shape = [&] {
    if (set.primitives) return anyPrimitive(dice);
    if (stock.meshes.empty()) return anyThing(dice);
    const Mesh mesh = readMesh(dice.oneOf(stock.meshes), job);
    return shapeOf("object", mesh, dice.below(4));
  };
  return {.shape = std::make_shared<Shape>(shape()),
          .roughness = dice.between(0.2, 0.8),
          .metal = dice.chance(set.primitives ? 0.5 : 0.08),
          .turn = dice.around(44),
          .scale = set.unit * (set.primitives ? 0.45 * (1 + dice.below(2)) : dice.factor(0.7, 1.5))};
}

}  // namespace

Eigen::Affine3d Prop::worldFromProp() const {
  return Eigen::Translation3d(foot) * Eigen::AngleAxisd(turn * degree, Vec3::UnitY()) * Eigen::Scaling(scale);
}

Plane Set::seen(const Plane& plane) const {
  return {cameraFromWorld.linear() * plane.normal, plane.heightOf(cameraFromWorld.inverse().translation())};
}

Box Set::boxOf(const Prop& prop) const {
  const Eigen::Affine3d cameraFromProp = cameraFromWorld * prop.worldFromProp();
  return {cameraFromProp * Vec3(0, prop.shape->size.y() / 2, 0), prop.scale * prop.shape->size,
          cameraFromProp.linear() / prop.scale};
}

std::optional<Vec3> Set::floorAt(double x, double y) const {
  return floor()
      .hit(camera.ray({x * camera.size.width, y * camera.size.height}))
      .transform([&](const Vec3& point) {
        return Vec3((cameraFromWorld.inverse() * point).cwiseProduct(Vec3(1, 0, 1)));
      });
}

bool Set::fits(size_t index) const {
  const Prop& prop = objects[index];
  const double depth = (cameraFromWorld * prop.foot).z() / focus;
  if (depth < 0.55 || depth > 2.2 || (cameraFromWorld * prop.foot).z() < 1.5 * prop.scale) return false;
  if (wall && wall->heightOf(prop.foot) < prop.radius()) return false;
  return std::ranges::all_of(objects, [&](const Prop& other) {
    const Vec3 apart = other.foot - prop.foot;
    return &other == &prop || !other.present ||
           std::hypot(apart.x(), apart.z()) > other.radius() + prop.radius();
  });
}

Stock stockOf(const DatasetSettings& settings) {
  return {filesIn(settings.meshes, "glTF, OBJ or FBX models", isModelFile),
          filesIn(settings.hdris, ".hdr or .exr files", [](const fs::path& path) {
            return std::ranges::contains(std::array{".hdr", ".exr", ".HDR", ".EXR"}, path.extension());
          })};
}

Set anySet(const DatasetSettings& settings, const Stock& stock, Dice& dice, const Job& job) {
  Set set;
  set.primitives = settings.recipe == Recipe::mixed ? !settings.trait && dice.chance(0.2)
                                                    : settings.recipe == Recipe::primitives;
  const auto has = [&](Trait trait, double share) {
    return settings.trait ? settings.trait == trait : !set.primitives && dice.chance(share);
  };
  aimCamera(set, settings.size, dice);
  buildRoom(set, has(Trait::glossy, 0.15), dice);
  const bool shaded = has(Trait::shade, 0.08);
  light(set, shaded || dice.chance(0.15), dice);
  if (shaded) hangShade(set, dice);
  if (!shaded && !set.primitives && !stock.hdris.empty()) {
    set.hdri = dice.oneOf(stock.hdris);
    set.hdriTurn = dice.around(std::numbers::pi);
  }
  for (int count = 2 + dice.below(set.primitives ? 5 : 4); count > 0; --count) {
    Prop& prop = set.objects.emplace_back(anyProp(set, stock, dice, job));
    prop.present = false;
    for (int tries = 0; tries < 40 && !prop.present; ++tries) {
      const double x = dice.between(0.1, 0.9);
      const std::optional<Vec3> foot = set.floorAt(x, dice.between(0.35, 0.88));
      prop.foot = foot.value_or(Vec3::Zero());
      prop.present = foot && set.fits(set.objects.size() - 1);
    }
    if (!prop.present) set.objects.pop_back();
  }
  if (set.objects.empty()) return set;
  set.objects.front().glass = has(Trait::glass, 0.05);
  if (has(Trait::focus, 0.06))
    set.aperture = set.focus / set.camera.focal * settings.size.width * dice.factor(0.01, 0.025);
  return set;
}

}  // namespace restage::dataset
