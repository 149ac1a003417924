#pragma once

#include "document/project.h"
#include "imaging/clean_plate.h"
#include "imaging/finish.h"
#include "imaging/insert/asset.h"

/// The format: for each part of a project, its fields by name. `visit(name, field)` writes or reads each, so
/// the two cannot drift apart. A third and fourth argument bound a number that is read.
namespace restage::project {

/// 1 is the first. A file of an earlier one must always open.
inline constexpr int formatVersion = 2;
/// The fields that version 1 lacks, and that keep their defaults there.
inline constexpr std::array<std::string_view, 5> newInVersion2{"treatment", "released", "group", "repairs",
                                                               "guides"};

/// A shared, immutable value, which is written once, in the table of that name.
template <class Value>
inline constexpr const char* tableOf = nullptr;
template <>
inline constexpr const char* tableOf<Mask> = "masks";
template <>
inline constexpr const char* tableOf<Marking> = "markings";
template <>
inline constexpr const char* tableOf<Insert> = "inserts";
template <>
inline constexpr const char* tableOf<Asset> = "assets";
template <>
inline constexpr const char* tableOf<Finish> = "finishes";
template <>
inline constexpr const char* tableOf<CleanPlate> = "plates";

/// A 3D model as the file has it. Rows of `vertices` hold a position, a normal, a texture position and a
/// colour; those of `triangles` three vertices and a material; those of `materials` a colour, a texture and
/// opacity.
struct StoredModel {
  cv::Mat1f vertices;
  cv::Mat1i triangles;
  cv::Mat1f materials;
  std::vector<cv::Mat1b> textures;
};

struct StoredMatting {
  std::shared_ptr<const Marking> marking;
  Matting matting;
};

struct StoredArrangement {
  QString name;
  Composition composition;
  std::vector<StoredMatting> mattings;
  std::optional<std::vector<Retouch>> picture;
};

StoredModel storedModelOf(const TexturedMesh& model);
/// Throws Damage.
std::shared_ptr<const TexturedMesh> modelFrom(const StoredModel& stored, const Job& job);

inline constexpr double tiny = 1e-6, huge = 1e7;

void fieldsOf(cv::Size& size, auto& visit) {
  visit("width", size.width, 0, 1 << 17);
  visit("height", size.height, 0, 1 << 17);
}

void fieldsOf(cv::Rect2d& area, auto& visit) {
  visit("x", area.x);
  visit("y", area.y);
  visit("width", area.width, 0.0, huge);
  visit("height", area.height, 0.0, huge);
}

template <class Pixel>
void fieldsOf(Placed<Pixel>& placed, auto& visit) {
  visit("x", placed.origin.x, -(1 << 20), 1 << 20);
  visit("y", placed.origin.y, -(1 << 20), 1 << 20);
  visit("pixels", placed.pixels);
}

void fieldsOf(Box& box, auto& visit) {
  visit("center", box.center);
  visit("size", box.size);
  visit("axes", box.axes);
}

void fieldsOf(Plane& plane, auto& visit) {
  visit("normal", plane.normal);
  visit("distance", plane.distance, tiny, huge);
}

void fieldsOf(Space& space, auto& visit) {
  visit("size", space.camera.size);
  visit("focal", space.camera.focal, 1e-3, huge);
  visit("centre", space.camera.centre);
  visit("floor", space.floor);
  visit("up", space.up);
  visit("depth", space.depth);
  visit("measured", space.measured);
  visit("metric", space.metric);
}

void fieldsOf(KnownLength& length, auto& visit) {
  visit("ends", length.ends);
  visit("metres", length.metres);
}

void fieldsOf(Correction& correction, auto& visit) {
  visit("focal", correction.focal);
  visit("horizon", correction.horizon);
  visit("tilt", correction.tilt);
  visit("roll", correction.roll);
  visit("raise", correction.raise);
  visit("length", correction.length);
  visit("guides", correction.guides);
}

void fieldsOf(Pose& pose, auto& visit) {
  visit("by", pose.by);
  visit("scale", pose.scale, tiny, huge);
  visit("turn", pose.turn);
  visit("lift", pose.lift);
  visit("depth", pose.depth);
  visit("tilt", pose.tilt);
  visit("roll", pose.roll);
  visit("stretch", pose.stretch);
}

void fieldsOf(CameraMove& move, auto& visit) {
  visit("around", move.around);
  visit("yaw", move.yaw);
  visit("pitch", move.pitch);
  visit("dolly", move.dolly);
  visit("pan", move.pan);
}

void fieldsOf(Stroke& stroke, auto& visit) {
  visit("points", stroke.points);
  visit("radius", stroke.radius, 0.0, huge);
  visit("erases", stroke.erases);
}

void fieldsOf(Treatment& treatment, auto& visit) {
  for (const Dial& dial : dials) visit(dial.name, treatment.*dial.value, dial.least, dial.most);
  visit("reflection", treatment.reflection);
  visit("keeps_colour", treatment.keepsColour);
  visit("see_through", treatment.seeThrough);
}

void fieldsOf(Cloning& cloning, auto& visit) {
  visit("stroke", cloning.stroke);
  visit("anchor", cloning.anchor);
  visit("source", cloning.source);
  visit("heals", cloning.heals);
}

void fieldsOf(CleanPlate& plate, auto& visit) {
  visit("photo", plate.photo);
  visit("from_photo", plate.fromPhoto);
}

void fieldsOf(Repairs& repairs, auto& visit) {
  visit("shadow", repairs.shadow);
  visit("sources", repairs.sources);
  visit("barred", repairs.barred);
  visit("clonings", repairs.clonings);
  visit("plate", repairs.plate);
}

void fieldsOf(Marking& marking, auto& visit) {
  visit("inside", marking.prompt.inside);
  visit("outside", marking.prompt.outside);
  visit("rect", marking.prompt.rect);
  visit("choice", marking.prompt.choice, 0, INT_MAX);
  visit("strokes", marking.strokes);
  visit("rough", marking.rough);
  visit("insert", marking.insert);
}

void fieldsOf(Insert& insert, auto& visit) {
  visit("asset", insert.asset);
  visit("at", insert.at);
  visit("zoom", insert.zoom, tiny, 1e12);
  visit("pasted", insert.pasted);
}

void fieldsOf(Asset& asset, auto& visit) {
  visit("model", asset.model);
  visit("cutout", asset.cutout);
  visit("canvas", asset.canvas);
  visit("pixels_per_metre", asset.pixelsPerMetre);
  visit("white", asset.white);
}

void fieldsOf(StoredModel& model, auto& visit) {
  visit("vertices", model.vertices);
  visit("triangles", model.triangles);
  visit("materials", model.materials);
  visit("textures", model.textures);
}

void fieldsOf(PinnedBox& pinned, auto& visit) {
  pinned.visitFields(visit);
}

/// What an object and an item have in common.
void partFieldsOf(auto& part, auto& visit) {
  visit("id", part.id);
  visit("pose", part.pose);
  visit("copy", part.copy);
  visit("removed", part.removed);
  visit("order", part.order, -(1 << 20), 1 << 20);
  visit("box", part.box);
  visit("front", part.front, -(1 << 20), 1 << 20);
  visit("treatment", part.treatment);
}

void fieldsOf(Object& object, auto& visit) {
  partFieldsOf(object, visit);
  visit("name", object.name);
  visit("marking", object.marking);
  visit("on", object.on);
  visit("released", object.released);
  visit("group", object.group, 0, 1 << 20);
}

void fieldsOf(Item& item, auto& visit) {
  partFieldsOf(item, visit);
  visit("matte", item.matte);
  visit("insert", item.insert);
}

void fieldsOf(Finish& finish, auto& visit) {
  visit("area", finish.view.area);
  visit("size", finish.view.size);
  visit("items", finish.items);
  visit("camera", finish.camera);
  visit("picture", finish.picture);
  visit("weight", finish.weight);
  visit("coarse_ground", finish.coarseGround);
  visit("coarse_draft", finish.coarseDraft);
  visit("object", finish.object);
  visit("flow", finish.flow);
  visit("gain", finish.gain);
  visit("grainy", finish.grainy);
  visit("grain", finish.grain);
  visit("ground_light", finish.groundLight);
  visit("object_light", finish.objectLight);
}

void fieldsOf(Retouch& retouch, auto& visit) {
  visit("patch", retouch.patch);
  visit("region", retouch.region);
  visit("generated", retouch.generated);
}

void fieldsOf(StoredMatting& stored, auto& visit) {
  visit("marking", stored.marking);
  visit("answer", stored.matting.answer);
  visit("matte", stored.matting.matte);
}

void fieldsOf(StoredArrangement& arrangement, auto& visit) {
  Composition& composition = arrangement.composition;
  visit("name", arrangement.name);
  visit("objects", composition.objects);
  visit("selection", composition.selection);
  visit("region_strokes", composition.regionStrokes);
  visit("repairs", composition.repairs);
  visit("camera", composition.camera);
  visit("correction", composition.correction);
  visit("finishes", composition.applied.finishes);
  visit("mattings", arrangement.mattings);
  visit("picture", arrangement.picture);
}

}  // namespace restage::project
