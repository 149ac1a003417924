#include "ui/forms.h"

#include <QAction>

#include "document/arrange.h"
#include "document/repair.h"

namespace restage {
namespace {

using Field = NumberForm::Field;

const QString degrees = QStringLiteral("°");
const QString pixels = QStringLiteral(" px");
const QString metres = QStringLiteral(" m");
const QString percent = QStringLiteral(" %");

QString tr(const char* text) {
  return NumberForm::tr(text);
}

const Object* movable(const Document& document) {
  const Object* object = document.shown().current();
  return object && !object->removed ? object : nullptr;
}

/// Binds `field` to the number that `part` picks from a pose, times `factor`.
template <class Part>
Field ofPose(Document& document, Field field, Part part, double factor = 1) {
  field.get = [&document, part, factor] {
    const Object* object = movable(document);
    return object ? std::optional(factor * std::invoke(part, object->pose)) : std::nullopt;
  };
  field.set = [&document, part, factor, label = field.label](double value) {
    Pose pose = document.composition().current()->pose;
    std::invoke(part, pose) = value / factor;
    setPose(document, tr("Set %1").arg(label), pose);
  };
  return field;
}

/// Typing a side of the box stretches the object to it.
Field sideField(Document& document, const QString& name, const QString& label, int axis) {
  const auto get = [&document, axis]() -> std::optional<double> {
    const Object* object = movable(document);
    const std::optional<Box> box = object ? document.preview().box(object->id) : std::nullopt;
    return box ? std::optional(box->size[axis]) : std::nullopt;
  };
  const auto set = [&document, get, axis](double value) {
    Pose pose = document.composition().current()->pose;
    pose.stretch[axis] = std::clamp(pose.stretch[axis] * value / *get(), smallestScale, largestScale);
    setPose(document, tr("Resize"), pose);
  };
  return {name, label, metres, 3, 0, 9999, get, set, tr("Stretches the object")};
}

template <class Part>
Field ofCamera(Document& document, Field field, Part part, double factor = 1) {
  field.get = [&document, part, factor] { return factor * std::invoke(part, document.shown().camera); };
  field.set = [&document, part, factor, label = field.label](double value) {
    CameraMove move = aimedCamera(document);
    std::invoke(part, move) = value / factor;
    document.lookFrom(std::nullopt);
    moveCamera(document, tr("Set %1").arg(label), move, Document::Merge::withLike);
  };
  return field;
}

/// `change(correction, value)` makes a typed value part of the correction.
template <class Change>
Field ofCorrection(Document& document, Field field, Change change) {
  field.set = [&document, change, label = field.label](double value) {
    Correction correction = document.composition().correction;
    change(correction, value);
    document.commit(tr("Set %1").arg(label), withCorrection(document, correction), Document::Merge::withLike);
  };
  return field;
}

Field ofFloor(Document& document, Field field, double Correction::* part) {
  field.get = [&document, part] { return document.shown().correction.*part; };
  return ofCorrection(document, std::move(field),
                      [part](Correction& correction, double value) { correction.*part = value; });
}

Field ofTreatment(Document& document, double Treatment::* part, const QString& label, const QString& unit,
                  int decimals, const QString& tip) {
  const Dial& dial = *std::ranges::find(dials, part, &Dial::value);
  const double factor = unit == percent ? 100 : 1;
  const auto get = [&document, part, factor] {
    const Object* object = movable(document);
    return object ? std::optional(factor * object->treatment.*part) : std::nullopt;
  };
  const auto set = [&document, part, factor, label](double value) {
    treat(document, tr("Set %1").arg(label), [&](Treatment& treatment) { treatment.*part = value / factor; });
  };
  return {dial.name, label, unit, decimals, factor * dial.least, factor * dial.most, get, set, tip};
}

}  // namespace

NumberForm* makeTreatmentForm(Document& document) {
  auto* form = new NumberForm(document);
  const auto add = [&](auto&&... arguments) { form->add(ofTreatment(document, arguments...)); };
  const QString stops = tr(" EV"), ofEstimate = tr("Of the estimate");
  form->addGroup(tr("Shadow and reflection"));
  add(&Treatment::shadowTurn, tr("Turn"), degrees, 0, tr("Counter-clockwise seen from above"));
  add(&Treatment::shadowSoftness, tr("Soft"), percent, 0, ofEstimate);
  add(&Treatment::shadowDensity, tr("Dense"), percent, 0, ofEstimate);
  form->add(
      {"reflection", tr("Mirror"), percent, 0, 0, 100,
       [&document] { return reflectionOf(document).transform([](double share) { return 100 * share; }); },
       [&document](double value) {
         treat(document, tr("Set Reflection"),
               [&](Treatment& treatment) { treatment.reflection = value / 100; });
       },
       tr("The share of its light that its support mirrors")});
  form->addGroup(tr("Light and focus, on top of the place's"));
  add(&Treatment::exposure, tr("Light"), stops, 2, tr("Exposure"));
  add(&Treatment::blur, tr("Blur"), pixels, 1, tr("Below 0, it takes the lens's blur away again"));
  add(&Treatment::warmth, tr("Warm"), stops, 2, tr("Red over blue"));
  add(&Treatment::tint, tr("Tint"), stops, 2, tr("Magenta over green"));
  form->addGroup(tr("Edge"));
  add(&Treatment::feather, tr("Feather"), pixels, 1, tr("Softens it inward"));
  add(&Treatment::choke, tr("Choke"), pixels, 1, tr("Moves it inward"));
  return form;
}

NumberForm* makePoseForm(Document& document, QAction& tilting) {
  auto* form = new NumberForm(document);
  form->addGroup(tr("Moved by"));
  form->add(ofPose(document, {"across", tr("Right"), pixels}, [](auto& pose) -> auto& { return pose.by.x; }));
  form->add(ofPose(document, {"down", tr("Down"), pixels}, [](auto& pose) -> auto& { return pose.by.y; }));
  form->add(ofPose(
      document, {"turn", tr("Turn"), degrees, 1, -180, 180, {}, {}, tr("Counter-clockwise seen from above")},
      &Pose::turn));
  form->add(ofPose(document,
                   {"size",
                    tr("Size"),
                    percent,
                    1,
                    100 * smallestScale,
                    100 * largestScale,
                    {},
                    {},
                    tr("Of its real size. Perspective comes on top.")},
                   &Pose::scale, 100));
  form->add(ofPose(document, {"lift", tr("Lift"), metres, 3, -999, 999}, &Pose::lift));
  form->add(ofPose(document,
                   {"away", tr("Away"), metres, 3, -999, 999, {}, {}, tr("Along the line of sight")},
                   &Pose::depth));
  QWidget* tilts = form->addGroup(tr("Tipped by"));
  form->add(ofPose(document, {"tilt", tr("Tilt"), degrees, 1, -180, 180}, &Pose::tilt));
  form->add(ofPose(document, {"roll", tr("Roll"), degrees, 1, -180, 180}, &Pose::roll));
  tilts->hide();
  QObject::connect(&tilting, &QAction::toggled, tilts, &QWidget::setVisible);
  form->addGroup(tr("Box"));
  form->add(sideField(document, "width", tr("Width"), 0));
  form->add(sideField(document, "depth", tr("Depth"), 2));
  form->add(sideField(document, "height", tr("Height"), 1));
  return form;
}

NumberForm* makeCameraForm(Document& document) {
  auto* form = new NumberForm(document);
  form->addGroup(tr("The picture's camera"));
  form->add(ofCamera(document,
                     {"yaw", tr("Yaw"), degrees, 1, -180, 180, {}, {}, tr("To the right, round the pivot")},
                     &CameraMove::yaw));
  form->add(ofCamera(document,
                     {"pitch", tr("Pitch"), degrees, 1, -180, 180, {}, {}, tr("Up, round the pivot")},
                     &CameraMove::pitch));
  form->add(
      ofCamera(document, {"panAcross", tr("Right"), pixels}, [](auto& move) -> auto& { return move.pan.x; }));
  form->add(
      ofCamera(document, {"panDown", tr("Down"), pixels}, [](auto& move) -> auto& { return move.pan.y; }));
  form->add(ofCamera(document,
                     {"dolly", tr("Dolly"), percent, 1, -999, 99, {}, {}, tr("Of the way to the pivot")},
                     &CameraMove::dolly, 100));
  return form;
}

NumberForm* makeSpaceForm(Document& document) {
  const auto lens = [&document] { return lensOf(document.preview().space()->camera); };
  const auto length = [&document] {
    const std::optional<KnownLength>& known = document.shown().correction.length;
    return known ? std::optional(known->metres) : std::nullopt;
  };
  auto* form = new NumberForm(document);
  form->addGroup(tr("Known"));
  form->add(ofCorrection(
      document, {"lens", tr("Lens"), tr(" mm"), 1, 4, 2000, lens, {}, tr("As on a 36 × 24 mm frame")},
      [&document](Correction& correction, double value) {
        correction.focal = focalOfLens(value, document.photo().size());
      }));
  form->add(ofCorrection(document,
                         {"length",
                          tr("Length"),
                          metres,
                          3,
                          0.001,
                          9999,
                          length,
                          {},
                          tr("Drag along the floor, then type how long that really is")},
                         [](Correction& correction, double value) { correction.length->metres = value; }));
  form->addGroup(tr("Floor corrected by"));
  form->add(ofFloor(document, {"floorTilt", tr("Tilt"), degrees, 1, -steepestCorrection, steepestCorrection},
                    &Correction::tilt));
  form->add(ofFloor(document, {"floorRoll", tr("Roll"), degrees, 1, -steepestCorrection, steepestCorrection},
                    &Correction::roll));
  form->add(ofFloor(document, {"floorRaise", tr("Raise"), metres, 3, -999, 999}, &Correction::raise));
  return form;
}

}  // namespace restage
