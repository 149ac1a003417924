#pragma once

#include <list>

#include "document/perception.h"
#include "document/shape.h"

namespace restage {

/// Computes the shapes of objects and fits their boxes, and remembers the latest. Outlines and boxes have
/// lanes to themselves, so that a click is answered whatever else is running.
class Shapes : public QObject {
  Q_OBJECT

 public:
  Shapes(Photo photo, const Perception& perception, QObject* parent);

  /// Works towards the boxes of `objects` in `space` and the mattes of those `inUse`, the last first, and
  /// stops work on any other.
  void update(const std::vector<Object>& objects, const std::vector<Object>& inUse,
              const std::shared_ptr<const Space>& space);
  void cancel();

  /// Takes these in place of computing them.
  void learn(Mattings mattings) { known_ = std::move(mattings); }
  /// Those of the objects of `composition` that are ready.
  Mattings mattingsOf(const Composition& composition) const;
  bool canAnswer(const Object& object) const {
    return known_.contains(object.marking) || perception_.canAnswer(*object.marking);
  }

  const Shape& of(const Object& object) const;
  /// The latest that was fitted, which may be that of an earlier shape or space.
  std::optional<PinnedBox> fittedBox(const Object& object) const;
  /// The part of `composition` that has mattes.
  Edit editOf(const Composition& composition, const Space& space) const;

  const Lane& outlineLane() const { return outlining_.lane; }
  const Lane& matteLane() const { return matting_.lane; }
  const Lane& boxLane() const { return fitting_; }

 Q_SIGNALS:
  void changed();
  void failed(const QString& cause);

 private:
  struct Entry {
    std::shared_ptr<const Marking> marking;
    int owner = 0;  ///< The id of the object that last used it.
    Shape shape;
    std::optional<PinnedBox> box;
    std::shared_ptr<const Mask> boxedMask;  ///< With `boxedIn`, what `box` was fitted to.
    std::shared_ptr<const Space> boxedIn;
  };
  struct Worker {
    Lane lane;
    std::shared_ptr<const Marking> marking;
  };
  using Work = Shape (*)(const ShapeRequest&, const Job&);

  void touch(const Object& object);
  void advance(Worker& worker, const std::vector<Object>& objects, Shape::State from, Work work);
  void fitNext(const std::vector<Object>& objects, const std::shared_ptr<const Space>& space);

  Photo photo_;
  const Perception& perception_;
  Mattings known_;
  std::list<Entry> entries_;  ///< The most recently used first.
  Worker outlining_{Lane(this), nullptr};
  Worker matting_{Lane(this), nullptr};
  Lane fitting_{this};
  bool rehearsed_ = false;
};

}  // namespace restage
