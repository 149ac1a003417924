#include "training/dataset/shapes.h"

#include <Eigen/Geometry>
#include <numbers>

#include "imaging/srgb.h"
#include "training/dataset/patterns.h"

namespace restage::dataset {
namespace {

using std::numbers::pi;

/// Adds the surface that `pointAt` gives for a longitude and a share of the way from bottom to top.
void addSurface(Mesh& mesh, const std::function<Vec3(double, double)>& pointAt) {
  constexpr int columns = 32, rows = 24;
  const int first = static_cast<int>(mesh.vertices.size());
  for (int row = 0; row <= rows; ++row) {
    for (int column = 0; column <= columns; ++column) {
      const double u = 1.0 * column / columns, v = 1.0 * row / rows;
      const Vec3 point = pointAt(2 * pi * u, v);
      const Vec3 normal =
          (pointAt(2 * pi * u + 1e-3, v) - point).cross(pointAt(2 * pi * u, v + 1e-3) - point);
      // By height, since a box's rows crowd at its edges.
      mesh.vertices.push_back(
          {point.cast<float>(), normal.normalized().cast<float>(),
           Eigen::Vector2d(point.x() + point.z(), -point.y() + point.z() / 3).cast<float>(),
           Eigen::Vector4f::Ones()});
      if (row == rows || column == columns) continue;
      const int corner = first + row * (columns + 1) + column;
      mesh.triangles.push_back({{corner, corner + 1, corner + columns + 2}});
      mesh.triangles.push_back({{corner, corner + columns + 2, corner + columns + 1}});
    }
  }
  // Those at a pole have no area, and would spoil its shading.
  std::erase_if(mesh.triangles, [&](const Mesh::Triangle& triangle) {
    const auto at = [&](int corner) { return mesh.vertices[triangle.vertices[corner]].position; };
    return (at(1) - at(0)).cross(at(2) - at(0)).norm() < 1e-10;
  });
}

/// A superellipsoid. Exponents near 0 make it square, seen from above and from the side.
void addBlock(Mesh& mesh, const Vec3& centre, const Vec3& size, double plan, double profile,
              double lean = 0) {
  const auto power = [](double x, double exponent) {
    return std::abs(x) < 1e-9 ? 0 : std::copysign(std::pow(std::abs(x), exponent), x);
  };
  const Eigen::AngleAxisd leaning(lean, Vec3::UnitZ());
  addSurface(mesh, [&](double angle, double v) -> Vec3 {
    const double ring = power(std::sin(pi * v), profile);
    const Vec3 unit(ring * power(std::sin(angle), plan), -power(std::cos(pi * v), profile),
                    ring * power(std::cos(angle), plan));
    return centre + leaning * unit.cwiseProduct(size / 2);
  });
}

constexpr double square = 0.06, round = 1;

std::string addVessel(Mesh& mesh, Dice& dice) {
  const int kind = dice.below(4);
  const double width = std::array{0.17, 0.42, 0.3, 0.65}[kind] * dice.factor(0.75, 1.35);
  std::array radii{dice.between(0.6, 1), 1.0, dice.between(0.85, 1.1), dice.between(0.8, 1),
                   dice.between(0.8, 1.1)};
  if (kind == 0) radii = {radii[0], 1, 1, dice.between(0.3, 0.9), 0.3};
  if (kind == 2)
    radii = {radii[0], dice.between(0.3, 1.3), dice.between(0.3, 1.3), radii[3] / 2, radii[4] / 2};
  if (kind == 3) radii[0] /= 2;
  const double inside = kind % 2 == 1 ? 0.3 : 1;
  addSurface(mesh, [&](double angle, double v) -> Vec3 {
    const double height = std::clamp((v - 1 / 12.0) * 1.2, 0.0, 1.0), place = std::min(height * 4, 3.999);
    const auto knot = static_cast<size_t>(place);
    const double eased = (1 - std::cos(pi * (place - static_cast<double>(knot)))) / 2;
    const double radius =
        width * std::lerp(radii[knot], radii[knot + 1], eased) * std::min({1.0, 12 * v, 24 * (1 - v) * 0.9});
    return {radius * std::sin(angle), v > 0.99 ? inside : height, radius * std::cos(angle)};
  });
  if (kind == 1) {
    addSurface(mesh, [&](double angle, double v) -> Vec3 {
      const double reach = 0.28 + 0.05 * std::sin(angle);
      return {0.8 * width + 1.2 * reach * std::sin(pi * v), 0.52 - reach * std::cos(pi * v),
              0.06 * std::cos(angle)};
    });
  }
  return std::array{"bottle", "mug", "vase", "bowl"}[kind];
}

void addLegs(Mesh& mesh, const Vec3& span, double thickness, double plan) {
  for (const double x : {-0.5, 0.5}) {
    for (const double z : {-0.5, 0.5})
      addBlock(mesh, span.cwiseProduct(Vec3(x, 0.5, z)), {thickness, span.y(), thickness}, plan, square);
  }
}

std::string addFurniture(Mesh& mesh, Dice& dice) {
  const Vec3 span{dice.between(0.4, 1), dice.between(0.2, 0.7), dice.between(0.4, 0.6)};
  const double leg = dice.between(0.035, 0.09), top = dice.factor(0.04, 0.4);
  addLegs(mesh, span, leg, dice.chance(0.5) ? square : round);
  addBlock(mesh, {0, span.y() + top / 2, 0}, {span.x() + 2 * leg, top, span.z() + 2 * leg},
           dice.factor(square, 0.5), 0.15);
  if (dice.chance(0.5)) return top > 0.2 ? "cabinet" : "table";
  const int slats = 1 + dice.below(4);
  const double back = dice.between(0.3, 0.6), seat = span.y() + top;
  for (int slat = 0; slat < slats; ++slat)
    addBlock(mesh, {span.x() * ((slat + 0.5) / slats - 0.5), seat + back / 2, -span.z() / 2},
             {span.x() / slats * (slats > 1 ? 0.5 : 1), back, leg}, square, square);
  addBlock(mesh, {0, seat + back, -span.z() / 2}, {span.x() + leg, 2 * leg, leg}, square, 0.3);
  return "chair";
}

std::string addFigure(Mesh& mesh, Dice& dice) {
  const double legs = dice.chance(0.5) ? dice.between(0.15, 0.45) : 0;
  const Vec3 body{dice.between(0.5, 1), dice.between(0.3, 0.7), dice.between(0.3, 0.6)};
  if (legs > 0) addLegs(mesh, {0.55 * body.x(), legs + body.y() / 2, 0.4 * body.z()}, 0.12, round);
  const Vec3 middle(0, legs + body.y() / 2, 0);
  addBlock(mesh, middle, body, dice.between(0.5, 1), dice.between(0.5, 1));
  for (int parts = 1 + dice.below(4); parts > 0; --parts) {
    const double angle = dice.around(1.3), length = dice.between(0.3, 0.6), girth = dice.factor(0.07, 0.4);
    const Vec3 root = body.cwiseProduct(Vec3{-std::sin(angle), std::cos(angle), dice.around(0.3)}) * 0.55;
    addBlock(mesh, middle + root, {girth, length, girth}, round, dice.between(0.5, 1), angle);
  }
  return "figure";
}

std::string addCarton(Mesh& mesh, Dice& dice) {
  const bool tin = dice.chance(0.3);
  const Vec3 size{dice.between(0.5, 1), dice.between(0.4, 1.2), dice.between(0.2, 0.9)};
  const double edge = dice.factor(0.03, 0.35);
  addBlock(mesh, Vec3::Zero(), tin ? Vec3(0.6, size.y(), 0.6) : size, tin ? round : edge, edge);
  return tin ? "tin" : "box";
}

}  // namespace

Shape shapeOf(std::string name, Mesh mesh, int quarters) {
  const Eigen::AngleAxisf turn(static_cast<float>(quarters * pi / 2), Eigen::Vector3f::UnitY());
  Eigen::AlignedBox3f bounds;
  for (Mesh::Vertex& vertex : mesh.vertices) {
    bounds.extend(vertex.position = turn * vertex.position);
    vertex.normal = turn * vertex.normal;
  }
  const Eigen::Vector3f foot(bounds.center().x(), bounds.min().y(), bounds.center().z());
  const float longest = bounds.sizes().maxCoeff();
  for (Mesh::Vertex& vertex : mesh.vertices) vertex.position = (vertex.position - foot) / longest;
  return {std::move(name), std::move(mesh), bounds.sizes().cast<double>() / longest};
}

Shape anyPrimitive(Dice& dice) {
  static const std::vector<std::pair<std::string, cv::Vec3f>> colours = {
      {"grey", {0.4F, 0.4F, 0.4F}},   {"red", {0.7F, 0.15F, 0.15F}},  {"blue", {0.15F, 0.3F, 0.85F}},
      {"green", {0.1F, 0.45F, 0.1F}}, {"brown", {0.5F, 0.3F, 0.1F}},  {"purple", {0.5F, 0.15F, 0.75F}},
      {"cyan", {0.15F, 0.8F, 0.8F}},  {"yellow", {0.95F, 0.9F, 0.2F}}};
  const auto& [colour, rgb] = dice.oneOf(colours);
  const int kind = dice.below(3);
  Mesh mesh{.materials = {{{linearFromSrgb(rgb[0]), linearFromSrgb(rgb[1]), linearFromSrgb(rgb[2]), 1}}}};
  addBlock(mesh, Vec3::Zero(), Vec3::Ones(), kind == 0 ? square : round, kind == 1 ? round : square);
  return shapeOf(colour + std::array{" cube", " sphere", " cylinder"}[kind], mesh, 0);
}

Shape anyThing(Dice& dice) {
  Mesh mesh{.materials = {{.texture = 0}}, .textures = {skinPattern(dice)}};
  const std::string name =
      dice.oneOf(std::array{addVessel, addVessel, addFurniture, addFigure, addCarton})(mesh, dice);
  return shapeOf(name, mesh, dice.below(4));
}

Mesh panel(const Vec3& corner, const Vec3& across, const Vec3& up, const Bytes& texture, double period,
           const Eigen::Vector4f& colour) {
  Mesh mesh{.triangles = {{{0, 1, 3}}, {{0, 3, 2}}}, .materials = {{colour, texture.empty() ? -1 : 0}}};
  if (!texture.empty()) mesh.textures = {texture};
  for (const double v : {0, 1}) {
    for (const double u : {0, 1})
      mesh.vertices.push_back({(corner + u * across + v * up).cast<float>(),
                               across.cross(up).normalized().cast<float>(),
                               (Eigen::Vector2d(u * across.norm(), v * up.norm()) / period).cast<float>(),
                               Eigen::Vector4f::Ones()});
  }
  return mesh;
}

}  // namespace restage::dataset
