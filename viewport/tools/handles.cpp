#include "viewport/tools/handles.h"

#include <Eigen/Geometry>

#include "document/posing.h"
#include "geometry/layout_image.h"
#include "geometry/robust.h"
#include "viewport/scene/scenery.h"

namespace restage {
namespace {

// In the widget's units.
constexpr double knobReach = 8;
constexpr double ringReach = 6;
constexpr double stalkLength = 38;
constexpr double ringGap = 12;
constexpr double smallestRing = 34;
/// On a smaller face, a knob would leave no room to grab the box.
constexpr double smallestFace = 26;

Handle ringOf(Handle::Kind kind, const QColor& colour, const Vec3& centre, const Vec3& axis, const Vec3& arm,
              const Box& box, const Eye& eye) {
  Handle ring{kind, centre + arm, axis, colour, centre, 0, {{}}};
  for (const Vec3& point : circleOf(centre, axis, arm)) {
    const std::optional<cv::Point2d> pixel = eye.project(point);
    if (pixel && !eye.hit(box, *pixel)) {
      ring.arcs.back().push_back(point);
    } else if (!ring.arcs.back().empty()) {
      ring.arcs.emplace_back();
    }
  }
  return ring;
}

/// The unit vector across `axis` that points most nearly along `wanted`.
Vec3 across(const Vec3& axis, const Vec3& wanted) {
  const Vec3 rest = wanted - axis * axis.dot(wanted);
  return rest.norm() > 1e-6 * wanted.norm() ? rest.normalized() : axis.unitOrthogonal();
}

/// The shorter of a face's two widths on screen, roughly, in pixels.
double widthOf(const Quad& face, const Eye& eye) {
  std::array<cv::Point2d, 3> pixels;
  for (int i = 0; i < 3; ++i) pixels[i] = eye.project(face[i]).value_or(cv::Point2d());
  const cv::Point2d first = pixels[1] - pixels[0], second = pixels[2] - pixels[1];
  return std::abs(first.cross(second)) / std::max({cv::norm(first), cv::norm(second), 1e-9});
}

void addFaces(std::vector<Handle>& handles, const Box& box, int front, const Eye& eye, double unit,
              bool hiddenToo) {
  const Box coloured = facing(box, front);
  double widest = 0;
  for (const Face face : allFaces) widest = std::max(widest, widthOf(cornersOf(coloured, face), eye));
  if (widest < smallestFace * unit) return;
  for (const Face face : allFaces) {
    const Quad corners = cornersOf(coloured, face);
    const Vec3 centre = (corners[0] + corners[2]) / 2;
    const Vec3 outward = (centre - box.center).normalized();
    const bool seen = outward.dot(eye.position() - centre) > 0;
    if (face == Face::bottom || !(seen || hiddenToo || face == Face::top)) continue;
    const cv::Vec3b colour = strongColourOf(face);
    Handle& handle =
        handles.emplace_back(Handle::Kind::resize, centre, outward, QColor(colour[0], colour[1], colour[2]));
    (box.axes.transpose() * outward).cwiseAbs().maxCoeff(&handle.dimension);
  }
}

double distanceTo(const cv::Point2d& point, const cv::Point2d& from, const cv::Point2d& to) {
  const cv::Point2d way = to - from;
  return cv::norm(from + way * std::clamp((point - from).dot(way) / std::max(way.dot(way), 1e-12), 0.0, 1.0) -
                  point);
}

}  // namespace

std::vector<Handle> handlesOf(const Object& object, const Preview& preview, double unit,
                              const BoxOptions& options) {
  const Eye& eye = preview.eye();
  const Box box = *preview.box(object.id);
  const Eigen::Matrix3d& homeAxes = preview.solid(object.id)->box.axes;
  const Vec3 up = homeAxes.col(1);
  const double metres = unit * eye.metresPerPixel(box.center);
  const Vec3 toEye = eye.position() - box.center;
  std::vector<Handle> handles;

  // The stalk clears the top's far corners on screen, however steeply it is seen.
  const double steepness = std::abs(up.dot(toEye.normalized()));
  const double footprint = std::hypot(box.size.x(), box.size.z()) / 2;
  const double stalk = (stalkLength * metres + 0.5 * steepness * footprint) /
                       std::max(0.35, std::sqrt(1 - steepness * steepness));
  handles.push_back({Handle::Kind::lift, topOf(box) + up * stalk, up, inks::lifting, topOf(box)});
  for (const Vec3& corner : cornersOf(box, Face::top))
    handles.push_back({Handle::Kind::scale, corner, up, inks::plain});
  addFaces(handles, box, object.front, eye, unit, options.fitting);

  const auto radius = [&](double inner) { return std::max(inner + ringGap * metres, smallestRing * metres); };
  handles.push_back(ringOf(Handle::Kind::turn, inks::turning, box.foot(), up,
                           across(up, toEye) * radius(footprint), box, eye));
  if (!options.tilt || options.fitting) return handles;
  const Vec3 width = Eigen::AngleAxisd(object.pose.turn * degree, up) * homeAxes.col(0);
  const Vec3 depth = box.axes.col(2);
  const double round = radius(box.size.norm() / 2);
  handles.push_back(ringOf(Handle::Kind::tilt, inks::tilting, box.center, width,
                           across(width, box.axes.col(1) - depth) * round, box, eye));
  handles.push_back(
      ringOf(Handle::Kind::roll, inks::rolling, box.center, depth, box.axes.col(0) * round, box, eye));
  return handles;
}

const Handle* handleAt(const std::vector<Handle>& handles, const Eye& eye, const Pointer& pointer) {
  const Handle* nearest = nullptr;
  double least = knobReach * pointer.unit;
  const auto consider = [&](const Handle& handle, const Vec3& from, const Vec3& to) {
    const std::optional<cv::Point2d> first = eye.project(from), second = eye.project(to);
    if (!first || !second || distanceTo(pointer.at, *first, *second) >= least) return;
    least = distanceTo(pointer.at, *first, *second);
    nearest = &handle;
  };
  for (const Handle& handle : handles) consider(handle, handle.at, handle.at);
  if (nearest) return nearest;
  least = ringReach * pointer.unit;
  for (const Handle& handle : handles) {
    for (const std::vector<Vec3>& arc : handle.arcs) {
      for (size_t i = 1; i < arc.size(); ++i) consider(handle, arc[i - 1], arc[i]);
    }
  }
  return nearest;
}

void addTo(Sketch& sketch, const Handle& handle, bool lit) {
  using Form = Sketch::Knob::Form;
  const bool lifts = handle.kind == Handle::Kind::lift;
  if (lifts) sketch.wires.push_back({{handle.centre, handle.at}, handle.colour, 1.5});
  for (const std::vector<Vec3>& arc : handle.arcs)
    sketch.wires.push_back({arc, handle.colour, lit ? 3 : 1.75});
  const Form form = lifts ? Form::arrow : handle.kind == Handle::Kind::scale ? Form::square : Form::dot;
  sketch.knobs.push_back({handle.at, form, handle.colour, lit});
}

}  // namespace restage
