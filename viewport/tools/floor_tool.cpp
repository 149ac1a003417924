#include "viewport/tools/floor_tool.h"

#include "document/arrange.h"
#include "scene/viewpoint.h"
#include "viewport/scene/scenery.h"
#include "viewport/tools/transform.h"
#include "viewport/tools/trial.h"

namespace restage {
namespace {

using Kind = FloorTool::Grip::Kind;

// In the widget's units.
constexpr double gripReach = 9;
constexpr double dialRadius = 80;
constexpr double floorStalkLength = 56;
constexpr double degreesPerUnit = 0.1;
/// The horizon's outer knobs, as shares of the photo's width from its edges.
constexpr double horizonInset = 0.15;

/// Where the floor's own knobs stand, on the floor if there is one.
Vec3 anchorOf(const Space& space) {
  const Camera& camera = space.camera;
  const std::optional<Vec3> middle = space.floor ? middleOf(camera, *space.floor) : std::nullopt;
  return middle ? *middle : pivotOf(space, {camera.middle().x, 0.72 * camera.size.height});
}

double dialMetres(const Space& space, double unit) {
  const double depth = anchorOf(space).z();
  return std::min(dialRadius * unit * depth / space.camera.focal, depth / 2);
}

cv::Point2d pointOf(const Line& line, double share) {
  return line[0] + (line[1] - line[0]) * share;
}

/// Tries what `correct` makes of the correction at the press. It returns a readout.
class Correct : public Trial {
 public:
  using Change = std::function<QString(Correction&, const Pointer&)>;

  Correct(Document& document, const QString& name, Change change)
      : Trial(document, name), change_(std::move(change)) {}

  void move(const Pointer& pointer) override {
    Correction correction = document().composition().correction;
    readout_ = change_(correction, pointer);
    at_ = pointer.at;
    document().showTrial(withCorrection(document(), correction));
  }

  void annotate(Sketch& sketch) const override {
    if (!readout_.isEmpty()) sketch.labels.push_back({sketch.eye.ray(at_), readout_});
  }

 private:
  Change change_;
  QString readout_;
  cv::Point2d at_;
};

Correct::Change horizonDrag(const Space& space, Kind kind, const Pointer& pressed) {
  const Line horizon = *horizonOf(space);
  const Line held{pointOf(horizon, horizonInset), pointOf(horizon, 1 - horizonInset)};
  return [=](Correction& correction, const Pointer& pointer) {
    Line line = held;
    if (kind != Kind::horizonRight) line[0].y += pointer.at.y - pressed.at.y;
    if (kind != Kind::horizonLeft) line[1].y += pointer.at.y - pressed.at.y;
    if (pointer.holds(Qt::ShiftModifier)) line[0].y = line[1].y = line[kind == Kind::horizonRight ? 1 : 0].y;
    correction.horizon = line;
    correction.guides.clear();
    correction.tilt = correction.roll = 0;
    return QString();
  };
}

/// The end of a vanishing line at `pointer`, counted through all lines.
std::optional<size_t> guideEndAt(const std::vector<Line>& guides, const Pointer& pointer) {
  for (size_t end = 0; end < 2 * guides.size(); ++end) {
    if (pointer.near(guides[end / 2][end % 2], gripReach)) return end;
  }
  return std::nullopt;
}

Correct::Change guideDrag(const Camera& camera, size_t end) {
  return [=](Correction& correction, const Pointer& pointer) {
    correction.guides[end / 2][end % 2] = pointer.at;
    if (const std::optional<Line> horizon = horizonOf(camera, correction.guides))
      correction.horizon = horizon;
    correction.tilt = correction.roll = 0;
    return QString();
  };
}

Correct::Change angleDrag(double Correction::* angle, const Pointer& pressed) {
  return [=](Correction& correction, const Pointer& pointer) {
    const double by = degreesPerUnit * (pointer.at.y - pressed.at.y) / pressed.unit;
    correction.*angle = std::clamp(correction.*angle + by, -steepestCorrection, steepestCorrection);
    return QObject::tr("%L1°").arg(correction.*angle, 0, 'f', 1);
  };
}

Correct::Change raiseDrag(const Space& space, const Pointer& pressed) {
  const double metresPerPixel = anchorOf(space).z() / space.camera.focal;
  const double most = space.floor ? 0.9 * space.floor->distance : anchorOf(space).z();
  return [=](Correction& correction, const Pointer& pointer) {
    correction.raise += std::min(most, metresPerPixel * (pressed.at.y - pointer.at.y));
    return lengthText(correction.raise);
  };
}

/// The length starts out as the space has it, so nothing changes until the artist types the real one.
Correct::Change lengthDrag(const Space& space, const Pointer& pressed) {
  return
      [camera = space.camera, floor = *space.floor, pressed](Correction& correction, const Pointer& pointer) {
        const std::optional<Vec3> from = floor.hit(camera.ray(pressed.at)),
                                  to = floor.hit(camera.ray(pointer.at));
        if (from && to && from != to) correction.length = {{pressed.at, pointer.at}, (*to - *from).norm()};
        return QString();
      };
}

}  // namespace

std::unique_ptr<Gesture> FloorTool::press(const Pointer& pointer) {
  if (pointer.button != Qt::LeftButton) return nullptr;
  const Space& space = *document_.preview().space();
  const auto drag = [&](const QString& name, const Correct::Change& change) {
    return clickOrDrag(
        pointer, [] {}, [this, name, change] { return std::make_unique<Correct>(document_, name, change); });
  };
  if (const auto end = guideEndAt(document_.composition().correction.guides, pointer))
    return drag(QObject::tr("Move Vanishing Line"), guideDrag(space.camera, *end));
  const std::optional<Kind> kind = gripAt(pointer);
  if (!kind) return space.floor ? drag(QObject::tr("Measure"), lengthDrag(space, pointer)) : nullptr;
  if (kind == Kind::tilt) return drag(QObject::tr("Tilt Floor"), angleDrag(&Correction::tilt, pointer));
  if (kind == Kind::roll) return drag(QObject::tr("Roll Floor"), angleDrag(&Correction::roll, pointer));
  if (kind == Kind::raise) return drag(QObject::tr("Raise Floor"), raiseDrag(space, pointer));
  return drag(QObject::tr("Move Horizon"), horizonDrag(space, *kind, pointer));
}

QString FloorTool::hint() const {
  const Space& space = *document_.preview().space();
  if (!document_.shown().correction.guides.empty())
    return QObject::tr(
        "Drag the lines' ends onto level edges  ·  Two of one colour must be parallel in the scene");
  if (!space.floor)
    return QObject::tr("This photo has no floor  ·  Drag the horizon or a knob to give it one");
  const std::optional<Line> horizon = horizonOf(space);
  const bool inFrame = horizon && cv::Rect2d(document_.photo().frame()).contains(pointOf(*horizon, 0.5));
  return QObject::tr(
             "%1  ·  Dots tilt and roll the floor, the arrow raises it  ·  Drag along something of known "
             "length  ·  Tiles are %2")
      .arg(inFrame ? QObject::tr("Drag the horizon or its ends") : QObject::tr("Zoom out for the horizon"),
           lengthText(tileOf(*space.floor)));
}

Qt::CursorShape FloorTool::cursor(const Pointer& pointer) const {
  return gripAt(pointer) ? Qt::SizeVerCursor : Qt::CrossCursor;
}

std::optional<Sketch> FloorTool::sketch(const std::optional<Pointer>& pointer, double unit) const {
  const Space& space = *document_.preview().space();
  const Camera& camera = space.camera;
  Sketch sketch{.eye = Eye(space)};
  if (space.floor) {
    sketch.floor = floorOf(*space.floor, document_.preview().space());
    sketch.floor->reach *= 4;
  }
  if (const std::optional<Line> horizon = horizonOf(space)) {
    sketch.wires.push_back({{camera.ray((*horizon)[0]), camera.ray((*horizon)[1])}, inks::turning, 1.5});
    sketch.labels.push_back({camera.ray(pointOf(*horizon, 0.5)), QObject::tr("Horizon")});
  }
  if (const std::optional<KnownLength>& length = document_.shown().correction.length) {
    sketch.wires.push_back({{camera.ray(length->ends[0]), camera.ray(length->ends[1])}, inks::plain, 2});
    for (const cv::Point2d& end : length->ends)
      sketch.knobs.push_back({camera.ray(end), Sketch::Knob::Form::cross});
    sketch.labels.push_back({camera.ray(pointOf(length->ends, 0.5)), lengthText(length->metres)});
  }
  for (size_t index = 0; const Line& guide : document_.shown().correction.guides) {
    const auto ink = index++ < 2 ? inks::tilting : inks::rolling;
    sketch.wires.push_back({{camera.ray(guide[0]), camera.ray(guide[1])}, ink, 2});
    for (const cv::Point2d& end : guide)
      sketch.knobs.push_back({camera.ray(end), Sketch::Knob::Form::dot, ink});
  }
  const Vec3 anchor = anchorOf(space);
  sketch.wires.push_back(
      {circleOf(anchor, space.level(), levelAxes(space.level()).col(0) * dialMetres(space, unit)),
       inks::plain, 1.25});

  const std::optional<Kind> lit = pointer && !document_.onTrial() ? gripAt(*pointer) : std::nullopt;
  for (const auto& [kind, at] : grips(unit)) {
    Sketch::Knob knob{camera.ray(at), Sketch::Knob::Form::dot, inks::turning, kind == lit};
    if (kind == Kind::tilt) knob.colour = inks::tilting;
    if (kind == Kind::roll) knob.colour = inks::rolling;
    if (kind == Kind::raise) {
      knob = {knob.at, Sketch::Knob::Form::arrow, inks::lifting, knob.lit};
      sketch.wires.push_back({{anchor, knob.at}, knob.colour, 1.5});
    }
    sketch.knobs.push_back(knob);
  }
  return sketch;
}

std::vector<FloorTool::Grip> FloorTool::grips(double unit) const {
  const Space& space = *document_.preview().space();
  const Vec3 anchor = anchorOf(space);
  const Eigen::Matrix3d arms = levelAxes(space.level()) * dialMetres(space, unit);
  std::vector<Grip> all{
      {Kind::tilt, space.camera.project(anchor + arms.col(2))},
      {Kind::roll, space.camera.project(anchor + arms.col(0))},
      {Kind::raise, space.camera.project(anchor) - cv::Point2d(0, floorStalkLength * unit)}};
  if (const std::optional<Line> horizon = horizonOf(space)) {
    all.insert(all.end(), {{Kind::horizonLeft, pointOf(*horizon, horizonInset)},
                           {Kind::horizon, pointOf(*horizon, 0.5)},
                           {Kind::horizonRight, pointOf(*horizon, 1 - horizonInset)}});
  }
  return all;
}

std::optional<Kind> FloorTool::gripAt(const Pointer& pointer) const {
  for (const Grip& grip : grips(pointer.unit)) {
    if (pointer.near(grip.at, gripReach)) return grip.kind;
  }
  const std::optional<Line> horizon = horizonOf(*document_.preview().space());
  const double share = pointer.at.x / std::max(1, document_.photo().size().width - 1);
  if (horizon && pointer.near(pointOf(*horizon, std::clamp(share, 0.0, 1.0)), gripReach))
    return Kind::horizon;
  return std::nullopt;
}

}  // namespace restage
