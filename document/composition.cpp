#include "document/composition.h"

#include <QObject>
#include <algorithm>
#include <atomic>

namespace restage {

int newObjectId() {
  static std::atomic<int> last = 0;
  return ++last;
}

Item Object::item(std::shared_ptr<const Mask> matte, const Space& space) const {
  return {id,
          std::move(matte),
          pose,
          copy,
          removed,
          order,
          box ? std::optional(box->in(space).box) : std::nullopt,
          front,
          marking->insert,
          treatment};
}

bool Object::casual() const {
  const Prompt& prompt = marking->prompt;
  const size_t gestures = prompt.inside.size() + prompt.outside.size() + (prompt.rect ? 1 : 0);
  return atHome() && order == 0 && !box && treatment == Treatment{} && !released && group == 0 &&
         marking->strokes.empty() && (gestures <= 1 || marking->rough);
}

const Object* Composition::find(int id) const {
  const auto found = std::ranges::find(objects, id, &Object::id);
  return found == objects.end() ? nullptr : &*found;
}

Object* Composition::find(int id) {
  return const_cast<Object*>(std::as_const(*this).find(id));
}

const Object* Composition::current() const {
  return selection.empty() ? nullptr : find(selection.back());
}

bool Composition::selected(int id) const {
  return std::ranges::find(selection, id) != selection.end();
}

bool Composition::bears(int id) const {
  return std::ranges::find(objects, id, &Object::on) != objects.end();
}

bool Composition::idle(const Object& object) const {
  return object.marking->rough && object.casual() && !selected(object.id) && !bears(object.id);
}

void Composition::selectGroups() {
  for (const Object& object : objects) {
    const auto together = [&](int id) { return find(id) && find(id)->group == object.group; };
    if (object.group != 0 && !object.removed && !selected(object.id) &&
        std::ranges::any_of(selection, together))
      selection.insert(selection.begin(), object.id);
  }
}

void Composition::add(Marking marking) {
  Object object;
  object.marking = std::make_shared<const Marking>(std::move(marking));
  for (int number = 1; object.name.isEmpty(); ++number) {
    const QString name = QObject::tr("Object %1").arg(number);
    if (std::ranges::find(objects, name, &Object::name) == objects.end()) object.name = name;
  }
  add(std::move(object));
}

void Composition::add(Object object) {
  object.id = newObjectId();
  selection.push_back(object.id);
  objects.push_back(std::move(object));
}

void Composition::forget(const std::function<bool(const Object&)>& which) {
  std::erase_if(objects, which);
  std::erase_if(selection, [this](int id) { return !find(id); });
}

void Composition::remark(Marking marking) {
  const auto before = current()->marking;
  const auto after = std::make_shared<const Marking>(std::move(marking));
  for (Object& object : objects) {
    if (object.marking == before) object.marking = after;
  }
}

void Composition::rebox(const std::optional<PinnedBox>& box) {
  for (Object& object : objects) {
    if (object.marking == current()->marking) object.box = box;
  }
}

Composition Composition::work() const {
  Composition result{objects,    regionStrokes, {},     camera.still() ? CameraMove() : camera,
                     correction, applied,       repairs};
  result.forget(&Object::casual);
  return result;
}

Composition Composition::asPhotographed() const {
  Composition result{objects, {}, selection, {}, correction};
  result.forget([](const Object& object) { return object.copy; });
  for (Object& object : result.objects) {
    object.pose = {};
    object.treatment = {};
    object.removed = false;
  }
  return result;
}

}  // namespace restage
