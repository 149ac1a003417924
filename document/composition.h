#pragma once

#include <QString>
#include <memory>
#include <vector>

#include "document/pinned_box.h"
#include "geometry/correction.h"
#include "pipeline/selector.h"
#include "scene/edit.h"

namespace restage {

/// How the artist marked an object: clicks first, then brush strokes over their answer.
struct Marking {
  Prompt prompt;
  std::vector<Stroke> strokes;
  /// A mask that came ready. It is the first outline of clicks, and without clicks the strokes go over it.
  std::shared_ptr<const Mask> rough;

  /// Set for an object from elsewhere. `rough` is then its matte, and cannot be refined.
  std::shared_ptr<const Insert> insert;

  /// Whether it takes the selection model to answer.
  bool clicked() const { return !prompt.inside.empty() || prompt.rect; }
};

/// An id is never used twice, not even after an undo, so no result can be taken for another object's.
int newObjectId();

/// An Item whose matte may still be on its way.
struct Object {
  int id = 0;
  QString name;
  std::shared_ptr<const Marking> marking;  ///< Copies share their original's; shapes go by its address.
  Pose pose;
  bool copy = false;
  bool removed = false;
  int order = 0;
  std::optional<PinnedBox> box;  ///< The artist's own; copies have the same.
  int front = 0;
  int on = 0;  ///< The id of the object that it was set on, and goes along with.
  Treatment treatment;
  bool released = false;  ///< Whether it stays behind when what it stands on moves.
  int group = 0;          ///< Objects with one number, other than 0, are selected together.

  Item item(std::shared_ptr<const Mask> matte, const Space& space) const;
  bool atHome() const { return !copy && !removed && pose == Pose{} && !treatment.shows(); }
  /// Whether it holds no more work than a single click or rectangle.
  bool casual() const;

  bool operator==(const Object&) const = default;
};

/// What undo restores: only what the artist did, never what was computed from it. So a gesture counts at
/// once, and a result that comes late has nothing here to overwrite.
struct Composition {
  /// The variations that the artist has taken, and the correction that they were drawn under.
  struct Applied {
    Finishes finishes;
    Correction correction;

    bool operator==(const Applied&) const = default;
  };

  std::vector<Object> objects;
  std::vector<Stroke> regionStrokes;
  std::vector<int> selection;  ///< Ids; the last is the current object.
  CameraMove camera;
  Correction correction;
  Applied applied;
  Repairs repairs;

  Finishes finishes() const { return applied.correction == correction ? applied.finishes : Finishes(); }

  const Object* find(int id) const;
  Object* find(int id);
  /// The object that refining clicks, the brush and typed values apply to; null without a selection.
  const Object* current() const;
  bool selected(int id) const;

  /// Whether another object has been set on this one.
  bool bears(int id) const;
  /// Whether `object` was only proposed, so that nothing but its box is worth computing yet.
  bool idle(const Object& object) const;

  template <class Change>
  void changeSelected(Change change) {
    for (const int id : selection) change(*find(id));
  }

  /// Adds the rest of each selected object's group to the selection. The current object stays so.
  void selectGroups();
  /// Adds an object with a name of its own, and selects it too.
  void add(Marking marking);
  /// Adds `object` under a new id, and selects it too.
  void add(Object object);
  /// Takes objects out of the list and the selection, so that the photo shows them as it did.
  void forget(const std::function<bool(const Object&)>& which);
  /// Gives the current object and its copies a new marking.
  void remark(Marking marking);
  /// Gives the current object and its copies a box of the artist's own.
  void rebox(const std::optional<PinnedBox>& box);
  /// This, less the selection and casual objects: what it would hurt to lose.
  Composition work() const;
  /// This with every object that the photo shows where it shows it, no other, and the camera still.
  Composition asPhotographed() const;

  bool operator==(const Composition&) const = default;
};

}  // namespace restage
