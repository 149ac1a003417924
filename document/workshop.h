#pragma once

#include <array>

#include "document/shapes.h"
#include "document/staging.h"

namespace restage {

/// All the computing for one photo. It is told the composition, and starts whatever that still lacks.
class Workshop : public QObject {
  Q_OBJECT

 public:
  /// `standIn` is the space until the photo has been analysed, or for good if it is `analysed`.
  Workshop(const Photo& photo, std::shared_ptr<const Space> standIn, bool analysed = false);

  /// Destroys `workshop` on another thread, since its jobs take a moment to stop and its memory to free.
  static void retire(std::unique_ptr<Workshop> workshop);

  /// Also ends a pause, though a cancelled model starts again only if a click needs it.
  void setComposition(Composition composition);
  /// Takes an arrangement's mattes and picture in place of computing them.
  void learn(const Arrangement& arrangement);
  /// `composition` under that name, with all that is ready of it.
  Arrangement arrangementOf(const QString& name, const Composition& composition) const;
  /// Leaves a pause as it is.
  void setSelection(std::vector<int> ids);
  /// Whether to keep a stage ready that can draw a moved camera, though it has not moved yet.
  void expectOrbit(bool expected);
  /// Exports the composition as it is now, once its mattes and any analysis under way are done.
  void exportTo(const Delivery& delivery);
  /// Stops all work, an export included.
  void cancel();
  /// Takes up what was cancelled, and tries again what failed.
  void resume();

  const Photo& photo() const { return photo_; }
  const Perception& perception() const { return perception_; }
  /// That of the perception, as `correction` has it.
  std::shared_ptr<const Space> space(const Correction& correction) const;
  const Shapes& shapes() const { return shapes_; }
  const std::optional<Staged>& staged() const { return staging_.staged(); }
  bool stagedIn(const std::shared_ptr<const Space>& space) const { return staging_.stagedIn(space); }
  bool exporting() const { return export_.has_value(); }
  bool interrupted() const { return paused_ || perception_.interrupted(); }
  /// That of the job which the artist most likely waits for; nothing when none runs.
  std::optional<Progress> progress() const;
  bool resting() const;

 Q_SIGNALS:
  /// A result has come in, or work has started or stopped.
  void changed();
  void progressed();
  void exported(const restage::Delivery& delivery, const restage::Composition& composition);
  void failed(const QString& cause);
  void told(const QString& news);

 private:
  struct Export {
    Delivery delivery;
    Composition composition;
  };

  struct CorrectedSpace {
    std::shared_ptr<const Space> solved;
    Correction correction;
    std::shared_ptr<const Space> space;
  };

  std::array<const Lane*, 5> lanes() const;
  void schedule();
  void advanceShapes();
  void advanceStage();
  void advanceExport();
  void abandonExport(const QString& cause);
  void pause(const QString& cause);

  Photo photo_;
  Perception perception_;
  Shapes shapes_;
  Staging staging_;
  Composition composition_;
  std::shared_ptr<const KeptPicture> picture_;
  std::optional<Export> export_;
  CorrectedSpace working_;
  bool orbitExpected_ = false;
  bool paused_ = false;
};

}  // namespace restage
