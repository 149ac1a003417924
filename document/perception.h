#pragma once

#include "document/composition.h"
#include "document/lane.h"

namespace restage {

/// Gets the two models and runs them on one photo: selection first, since a click comes before a drag.
class Perception : public QObject {
  Q_OBJECT

 public:
  /// `standIn` is the space until the photo has been analysed, or for good if it is `analysed`.
  Perception(Photo photo, std::shared_ptr<const Space> standIn, bool analysed, QObject* parent);

  /// Starts whatever has not succeeded yet.
  void start();
  /// Starts the selection model alone, if it was cancelled.
  void resumeSelector();
  void cancel();

  /// Null until the photo is encoded.
  const std::shared_ptr<const Selector>& selector() const { return selector_; }
  const std::shared_ptr<const Space>& space() const { return space_; }
  /// One line on the model that could not be had; empty if there is none.
  QString missing() const { return selectorMissing_.isEmpty() ? depthMissing_ : selectorMissing_; }
  bool canAnswer(const Marking& marking) const { return selector_ || !marking.clicked(); }
  bool selectorFailed() const { return selecting_ == Step::failed; }
  bool interrupted() const { return selecting_ == Step::cancelled || measuring_ == Step::cancelled; }
  const Lane& lane() const { return lane_; }

 Q_SIGNALS:
  void changed();
  void foundNoFloor();

 private:
  enum class Step { wanted, cancelled, failed, done };

  void advance();
  void encode();
  void measure();

  Photo photo_;
  std::shared_ptr<const Space> space_;
  std::shared_ptr<const Selector> selector_;
  Step selecting_ = Step::wanted;
  Step measuring_ = Step::wanted;
  QString selectorMissing_;
  QString depthMissing_;
  Lane lane_{this};
};

}  // namespace restage
