#include "viewport/tools/box_drags.h"

#include <Eigen/Geometry>

#include "document/arrange.h"
#include "document/posing.h"
#include "geometry/robust.h"
#include "scene/placement.h"
#include "viewport/scene/scenery.h"
#include "viewport/tools/transform.h"
#include "viewport/tools/trial.h"

namespace restage {
namespace {

constexpr double scaleStep = 0.05;
/// In the widget's units: a lift that comes this near to a surface lands on it.
constexpr double landingReach = 6;
/// A ring that is seen more nearly edge on than this is turned by sliding along it.
constexpr double leastOpenness = 0.25;

class BoxDrag : public Trial {
 public:
  BoxDrag(Document& document, const QString& name, Preview scene, const BoxOptions& options,
          const Pointer& pressed)
      : Trial(document, options.fitting ? QObject::tr("Fit Box") : name),
        scene_(std::move(scene)),
        options_(options),
        pressed_(pressed.at),
        lead_(document.composition().current()->id),
        start_(options.fitting ? Pose() : document.composition().current()->pose),
        box_(*scene_.box(lead_)) {}

  void annotate(Sketch& sketch) const override {
    if (!readout_.isEmpty()) sketch.labels.push_back({readoutAt_, readout_});
  }

 protected:
  const Eye& eye() const { return scene_.eye(); }
  const Camera& camera() const { return scene_.space()->camera; }
  const Solid& solid() const { return *scene_.solid(lead_); }
  Vec3 up() const { return solid().box.axes.col(1); }
  bool snaps(const Pointer& pointer) const { return options_.snap != pointer.holds(Qt::ShiftModifier); }
  /// What lengths snap to.
  double gridStep() const { return tileOf(solid().support.value_or(Plane{up(), box_.center.z() / 2})) / 2; }

  /// Tries `change(object, solid)` on each selected object that has a box, and shows `readout` by the
  /// pointer.
  template <class Change>
  void reshape(const Pointer& pointer, const QString& readout, Change change) {
    readout_ = readout;
    readoutAt_ = eye().position() + eye().ray(pointer.at);
    if (!options_.fitting) {
      return tryOut([&](Object& object) {
        if (scene_.box(object.id)) change(object, *scene_.solid(object.id));
      });
    }
    Object home{.id = lead_};
    change(home, solid());
    Composition trial = document().composition();
    if (home.pose != Pose())
      trial.rebox(PinnedBox(place(camera(), solid(), home.pose).apply(solid().box), *scene_.space()));
    document().showTrial(std::move(trial));
  }

  /// How far the pointer has taken `handle` along its axis; nothing where that cannot be told.
  std::optional<double> travel(const Handle& handle, const Pointer& pointer) const {
    const std::optional<double> from = eye().along(handle.at, handle.axis, pressed_);
    const std::optional<double> to = eye().along(handle.at, handle.axis, pointer.at);
    return from && to ? std::optional(*to - *from) : std::nullopt;
  }

  const Preview scene_;
  const BoxOptions options_;
  const cv::Point2d pressed_;
  const int lead_;
  const Pose start_;
  const Box box_;

 private:
  QString readout_;
  Vec3 readoutAt_ = Vec3::UnitZ();
};

class Slide : public BoxDrag {
 public:
  using BoxDrag::BoxDrag;

  void move(const Pointer& pointer) override {
    const Vec3 grabbed = eye().hit(box_, pressed_).value_or(box_.center);
    Vec3 offset = pullOf(eye(), box_, solid().support.has_value(), grabbed, pointer.at - pressed_);
    if (pointer.holds(Qt::ShiftModifier)) {
      int axis = 0;
      (box_.axes.transpose() * offset).cwiseAbs().maxCoeff(&axis);
      offset = box_.axes.col(axis) * box_.axes.col(axis).dot(offset);
      if (options_.snap) offset = offset.normalized() * snapped(offset.norm(), gridStep());
    } else if (options_.snap) {
      const Eigen::Matrix3d axes = levelAxes(up());
      const Vec3 goal = axes.transpose() * (box_.foot() + offset);
      offset += axes * (goal.unaryExpr([&](double along) { return snapped(along, gridStep()); }) - goal);
    }
    reshape(pointer, {}, [&](Object& object, const Solid& own) {
      object.pose = slid(camera(), own, object.pose, offset);
    });
  }
};

class HandleDrag : public BoxDrag {
 public:
  HandleDrag(Document& document, const QString& name, const Preview& scene, const BoxOptions& options,
             Handle handle, const Pointer& pressed)
      : BoxDrag(document, name, scene, options, pressed), handle_(std::move(handle)) {}

  void annotate(Sketch& sketch) const override {
    BoxDrag::annotate(sketch);
    if (handle_.arcs.empty()) return;
    sketch.wires.push_back(
        {circleOf(handle_.centre, handle_.axis, handle_.at - handle_.centre), handle_.colour, 2});
  }

 protected:
  const Handle handle_;
};

class Turn : public HandleDrag {
 public:
  using HandleDrag::HandleDrag;

  void move(const Pointer& pointer) override {
    const std::optional<double> angle = angleAt(pointer);
    if (!angle) return;
    const auto part = handle_.kind == Handle::Kind::turn   ? &Pose::turn
                      : handle_.kind == Handle::Kind::tilt ? &Pose::tilt
                                                           : &Pose::roll;
    const double wanted = start_.*part + *angle;
    const double value = wrappedDegrees(snaps(pointer) ? snapped(wanted, angleStep) : wanted);
    reshape(pointer, QObject::tr("%1°").arg(qRound(value)), [&](Object& object, const Solid& own) {
      if (object.id == lead_) {
        object.pose.*part = value;
      } else if (handle_.kind == Handle::Kind::turn) {
        const double by = value - start_.turn;
        const Vec3 arm = scene_.box(object.id)->foot() - box_.foot();
        object.pose.turn = wrappedDegrees(object.pose.turn + by);
        object.pose = slid(camera(), own, object.pose, Eigen::AngleAxisd(by * degree, up()) * arm - arm);
      }
    });
  }

 private:
  std::optional<double> angleAt(const Pointer& pointer) const {
    const Vec3 toEye = (eye().position() - handle_.centre).normalized();
    if (std::abs(toEye.dot(handle_.axis)) < leastOpenness) {
      const Handle tangent{.at = handle_.centre, .axis = handle_.axis.cross(toEye).normalized()};
      const std::optional<double> metres = travel(tangent, pointer);
      return metres ? std::optional(*metres / (handle_.at - handle_.centre).norm() / degree) : std::nullopt;
    }
    const Plane plane = planeThrough(handle_.centre, handle_.axis);
    const std::optional<Vec3> from = eye().hit(plane, pressed_), to = eye().hit(plane, pointer.at);
    if (!from || !to) return std::nullopt;
    const Vec3 first = *from - handle_.centre, second = *to - handle_.centre;
    return pointer.at == pressed_
               ? 0
               : std::atan2(handle_.axis.dot(first.cross(second)), first.dot(second)) / degree;
  }
};

class Lift : public HandleDrag {
 public:
  using HandleDrag::HandleDrag;

  void move(const Pointer& pointer) override {
    const std::optional<double> metres = travel(handle_, pointer);
    if (!metres) return;
    double lift = start_.lift + *metres;
    if (snaps(pointer)) lift = snapped(lift, gridStep());
    const double reach =
        options_.fitting ? 0 : landingReach * pointer.unit * eye().metresPerPixel(box_.center);
    int on = 0;
    for (const auto& [height, id] : landings()) {
      if (std::abs(start_.lift + *metres - height) >= reach) continue;
      lift = height;
      on = id;
    }
    if (!options_.fitting) lift = std::max(lift, lowest());
    reshape(pointer, lengthText(lift), [&](Object& object, const Solid&) {
      object.pose.lift = lift + (object.pose.lift - start_.lift);
      if (object.id == lead_) object.on = on;
    });
  }

 private:
  double liftTo(const Vec3& point) const { return start_.lift + up().dot(point - box_.foot()); }

  /// The floor, for what stands on something higher.
  double lowest() const {
    const std::optional<Plane>& floor = scene_.space()->floor;
    if (!floor) return solid().support ? 0 : -std::numeric_limits<double>::infinity();
    const double lift = liftTo(floor->below(box_.foot()));
    return lift > -0.05 * floor->distance ? 0 : lift;
  }

  /// The lifts at which it rests on something, each with the id of that object or else 0.
  std::vector<std::pair<double, int>> landings() const {
    std::vector<std::pair<double, int>> all{{0, 0}};
    const Composition& composition = document().composition();
    for (const Object& other : composition.objects) {
      if (options_.fitting || composition.selected(other.id) || other.on == lead_) continue;
      const std::optional<Box> under = scene_.box(other.id);
      if (under && overTop(*under, box_.foot())) all.emplace_back(liftTo(topOf(*under)), other.id);
    }
    return all;
  }
};

class ScaleBox : public HandleDrag {
 public:
  using HandleDrag::HandleDrag;

  void move(const Pointer& pointer) override {
    const std::optional<cv::Point2d> pivot = eye().project(box_.foot());
    if (!pivot) return;
    double scale = start_.scale * growthOf(*pivot, pressed_, pointer.at);
    scale = std::clamp(snaps(pointer) ? snapped(scale, scaleStep) : scale, smallestScale, largestScale);
    reshape(pointer, QObject::tr("%1 %").arg(qRound(100 * scale)), [&](Object& object, const Solid&) {
      object.pose.scale = std::clamp(scale * (object.pose.scale / start_.scale), smallestScale, largestScale);
    });
  }
};

/// Moves one face and holds the opposite one.
class Resize : public HandleDrag {
 public:
  using HandleDrag::HandleDrag;

  void move(const Pointer& pointer) override {
    const std::optional<double> metres = travel(handle_, pointer);
    if (!metres) return;
    const double before = box_.size[handle_.dimension], stretch = start_.stretch[handle_.dimension];
    double factor = 1 + *metres / before;
    if (snaps(pointer)) factor = snapped(stretch * factor, scaleStep) / stretch;
    factor = std::clamp(factor, smallestScale / stretch, largestScale / stretch);
    reshape(pointer, lengthText(before * factor), [&](Object& object, const Solid& own) {
      if (object.id != lead_) return;
      object.pose.stretch[handle_.dimension] *= factor;
      if (handle_.dimension != 1)
        object.pose = slid(camera(), own, object.pose, handle_.axis * before * (factor - 1) / 2);
    });
  }
};

}  // namespace

std::unique_ptr<Gesture> startSlide(Document& document, const Preview& scene, const BoxOptions& options,
                                    const Pointer& pointer) {
  return std::make_unique<Slide>(document, QObject::tr("Move"), scene, options, pointer);
}

std::unique_ptr<Gesture> startHandle(Document& document, const Preview& scene, const BoxOptions& options,
                                     const Handle& handle, const Pointer& pointer) {
  const auto start = [&]<class Drag>(const QString& name) -> std::unique_ptr<Gesture> {
    return std::make_unique<Drag>(document, name, scene, options, handle, pointer);
  };
  switch (handle.kind) {
    case Handle::Kind::lift:
      return start.operator()<Lift>(QObject::tr("Lift"));
    case Handle::Kind::scale:
      return start.operator()<ScaleBox>(QObject::tr("Scale"));
    case Handle::Kind::resize:
      return start.operator()<Resize>(QObject::tr("Resize"));
    case Handle::Kind::turn:
      return start.operator()<Turn>(QObject::tr("Turn"));
    case Handle::Kind::tilt:
      return start.operator()<Turn>(QObject::tr("Tilt"));
    case Handle::Kind::roll:
      return start.operator()<Turn>(QObject::tr("Roll"));
  }
  return nullptr;
}

}  // namespace restage
