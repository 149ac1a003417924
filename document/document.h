#pragma once

#include <QUndoStack>

#include "document/errands.h"
#include "document/preview.h"
#include "document/source.h"
#include "document/variations.h"
#include "document/workshop.h"

namespace restage {

/// A document's arrangements. The current one's composition is the document's own, and may have moved on.
struct Book {
  std::vector<Arrangement> all{{QObject::tr("Arrangement 1")}};
  size_t current = 0;
};

/// The open photo and what the artist has done to it. Nothing here waits for a job.
class Document : public QObject {
  Q_OBJECT

 public:
  /// Whether a step joins the one before it, if that has the same name and selection.
  enum class Merge { never, withLike };

  Document();
  ~Document() override;

  /// Replaces the photo once the new one has been read. If it cannot be, the old one and its edits stay.
  void open(const Source& source);
  bool opening() const { return opening_.busy(); }
  bool hasPhoto() const { return workshop_ != nullptr; }
  /// These three need a photo.
  const Workshop& workshop() const { return *workshop_; }
  const Photo& photo() const { return workshop_->photo(); }
  const Source& source() const { return source_; }

  /// As of the last finished gesture.
  const Composition& composition() const { return composition_; }
  /// With the gesture in progress, if any.
  const Composition& shown() const { return trial_ ? *trial_ : composition_; }
  bool onTrial() const { return trial_.has_value(); }
  const Preview& preview() const { return preview_; }

  /// Makes one undo step, unless nothing differs. Ends a trial.
  void commit(const QString& name, Composition composition, Merge merge = Merge::never);
  const Book& book() const { return *book_; }
  /// The same with the current arrangement as it is now.
  Book bookNow() const;
  /// Makes one undo step that replaces the arrangements, and shows the current one.
  void commit(const QString& name, Book book);
  /// Shows `composition` without keeping it. Pass nothing to end the trial.
  void showTrial(std::optional<Composition> composition);
  /// Is no undo step.
  void select(std::vector<int> ids);
  QUndoStack& history() { return history_; }

  /// Where the artist has gone to look round. It is no part of the edit, and no undo step.
  const std::optional<CameraMove>& lookout() const { return lookout_; }
  void lookFrom(const std::optional<CameraMove>& lookout);
  /// Whether the camera is about to move, so that the first orbit need not wait.
  void expectOrbit(bool expected);

  Variations& variations() { return variations_; }
  const Variations& variations() const { return variations_; }

  /// They end when another photo is opened.
  Errands& errands() { return errands_; }
  /// Calls `proceed` once the models have done what they can and no gesture is on trial. A cancel or another
  /// photo drops it.
  void whenAtLeisure(std::function<void()> proceed);
  bool waitsForLeisure() const { return !waiting_.empty(); }

  /// Ends in `exported` or `failed`; a cancel is a failure too. Refuses the open photo's own file.
  void exportTo(const Delivery& delivery);
  void exportTo(const std::filesystem::path& path) { exportTo(Delivery{path}); }

  /// All the work as it is now.
  Project project() const;
  /// Ends in `saved` or `failed`. It waits for no model, and no cancel stops it.
  void saveTo(const std::filesystem::path& path);
  bool saving() const { return saving_.busy(); }
  /// Where it was last saved, or opened from.
  const std::optional<std::filesystem::path>& projectFile() const { return projectFile_; }
  bool hasUnsavedWork() const;
  /// Whether closing would lose anything: a lone arrangement of a photo is safe once it has been exported.
  bool wouldLoseWork() const;

  /// Stops the opening of a photo or, if there is none, a render, or else all other work.
  void cancel();
  void resume();
  /// Nothing when no job runs.
  std::optional<Progress> progress() const;

 Q_SIGNALS:
  void opened();
  /// A step was made, undone or redone.
  void stepped();
  /// What is shown may differ.
  void changed();
  void progressed();
  void exported(const std::filesystem::path& path);
  void saved(const std::filesystem::path& path);
  void failed(const QString& cause);
  /// Something that the artist should know, and that is no failure.
  void told(const QString& news);

 private:
  class Step;

  /// Each arrangement's name and work.
  using Contents = std::vector<std::pair<QString, Composition>>;

  Contents contents() const;
  void adopt(const Source& source, const Project& project);
  void swap(Composition& other, std::shared_ptr<const Book>& book);
  void refresh();
  std::optional<Progress> otherProgress() const;
  void proceedAtLeisure();

  Source source_;
  std::unique_ptr<Workshop> workshop_;
  Composition composition_;
  std::optional<Composition> trial_;
  std::optional<CameraMove> lookout_;
  bool orbitExpected_ = false;
  std::vector<std::function<void()>> waiting_;
  std::shared_ptr<const Book> book_ = std::make_shared<Book>();
  QString photoName_;
  std::optional<std::filesystem::path> projectFile_;
  Contents saved_;
  Composition exported_;
  Preview preview_;
  QUndoStack history_;
  Lane opening_;
  Lane saving_;
  Errands errands_;
  Variations variations_{*this};
};

}  // namespace restage
