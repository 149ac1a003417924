#pragma once

#include "document/document.h"
#include "viewport/tool.h"

namespace restage {

/// A drag that tries compositions and keeps the last. Each is computed from the press, so no error builds up.
class Trial : public Gesture {
 public:
  Trial(Document& document, QString name) : document_(document), name_(std::move(name)) {}

  void finish(const Pointer&) override { document_.commit(name_, document_.shown()); }
  void cancel() override { document_.showTrial(std::nullopt); }
  void adjust(Appearance& look) const override { look.moving = true; }

 protected:
  Document& document() const { return document_; }

  /// Tries `change` on each selected object.
  template <class Change>
  void tryOut(Change change) {
    Composition trial = document_.composition();
    trial.changeSelected(change);
    document_.showTrial(std::move(trial));
  }

 private:
  Document& document_;
  QString name_;
};

/// Angles snap to so many degrees.
inline constexpr double angleStep = 15;

inline double snapped(double value, double step) {
  return step * std::round(value / step);
}

}  // namespace restage
