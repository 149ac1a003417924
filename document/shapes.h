#pragma once

#include <list>

#include "document/perception.h"
#include "document/shape.h"

namespace restage {

/// Computes the shapes of objects and remembers the latest. Outlines have a lane to themselves, so that a
/// click is answered whatever else is running.
class Shapes : public QObject {
  Q_OBJECT

 public:
  Shapes(Photo photo, const Perception& perception, QObject* parent);

  /// Works towards the mattes of `objects`, the last first, and stops work on any other.
  void update(const std::vector<Object>& objects);
  void cancel();

  const Shape& of(const Object& object) const;
  /// The part of `composition` that has mattes.
  Edit editOf(const Composition& composition) const;

  const Lane& outlineLane() const { return outlining_.lane; }
  const Lane& matteLane() const { return matting_.lane; }

 Q_SIGNALS:
  void changed();
  void failed(const QString& cause);

 private:
  struct Entry {
    std::shared_ptr<const Marking> marking;
    int owner = 0;  ///< The id of the object that last used it.
    Shape shape;
  };
  struct Worker {
    Lane lane;
    std::shared_ptr<const Marking> marking;
  };
  using Work = Shape (*)(const ShapeRequest&, const Job&);

  void touch(const Object& object);
  void advance(Worker& worker, const std::vector<Object>& objects, Shape::State from, Work work);

  Photo photo_;
  const Perception& perception_;
  std::list<Entry> entries_;  ///< The most recently used first.
  Worker outlining_{Lane(this), nullptr};
  Worker matting_{Lane(this), nullptr};
};

}  // namespace restage
