#include "document/composition.h"

#include <QObject>
#include <algorithm>

namespace restage {

bool Object::casual() const {
  const Prompt& prompt = marking->prompt;
  const size_t gestures = prompt.inside.size() + prompt.outside.size() + (prompt.rect ? 1 : 0);
  return atHome() && order == 0 && marking->strokes.empty() && gestures <= 1;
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
  // An id is never used twice, not even after an undo, so no result can be taken for another object's.
  static int lastId = 0;
  object.id = ++lastId;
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

Composition Composition::work() const {
  Composition result{objects, regionStrokes, {}};
  result.forget(&Object::casual);
  return result;
}

}  // namespace restage
