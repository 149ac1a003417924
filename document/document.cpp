#include "document/document.h"

#include "document/posing.h"

namespace restage {

/// The one undo command: it swaps the document's composition with its own.
class Document::Step : public QUndoCommand {
 public:
  Step(Document& document, const QString& name, Composition composition, Merge merge)
      : QUndoCommand(name), document_(document), other_(std::move(composition)), merge_(merge) {}

  void redo() override { document_.swap(other_); }
  void undo() override { document_.swap(other_); }
  int id() const override { return merge_ == Merge::withLike ? 0 : -1; }

  bool mergeWith(const QUndoCommand* next) override {
    if (next->text() != text() || other_.selection != document_.composition_.selection) return false;
    setObsolete(other_ == document_.composition_);
    return true;
  }

 private:
  Document& document_;
  Composition other_;
  Merge merge_;
};

Document::Document() {
  connect(&opening_, &Lane::progressed, this, &Document::progressed);
  connect(&errands_, &Errands::progressed, this, &Document::progressed);
  connect(&variations_, &Variations::progressed, this, &Document::progressed);
  connect(&variations_, &Variations::changed, this, &Document::refresh);
  connect(&errands_, &Errands::failed, this, &Document::failed);
}

Document::~Document() {
  Workshop::retire(std::move(workshop_));
  // A download needs the application in order to stop, so no job may outlive the document.
  QThreadPool::globalInstance()->waitForDone();
}

void Document::open(const Source& source) {
  opening_.start(
      tr("Opening %1").arg(source.name),
      [source](const Job& job) {
        const Photo photo = source.read(job);
        return std::pair(photo, source.standIn(photo));
      },
      [this, source](const auto& read) {
        adopt(source, std::make_unique<Workshop>(read.first, read.second));
      },
      [this](const QString& cause) {
        refresh();
        Q_EMIT failed(cause);
      });
  refresh();
}

void Document::adopt(const Source& source, std::unique_ptr<Workshop> workshop) {
  std::swap(workshop_, workshop);
  source_ = source;
  composition_ = exported_ = {};
  trial_.reset();
  lookout_.reset();
  waiting_.clear();
  preview_ = Preview({}, *workshop_, {});
  errands_.cancel();
  history_.clear();
  connect(workshop_.get(), &Workshop::changed, this, &Document::refresh);
  connect(workshop_.get(), &Workshop::progressed, this, &Document::progressed);
  connect(workshop_.get(), &Workshop::told, this, &Document::told);
  connect(workshop_.get(), &Workshop::failed, this, &Document::failed);
  connect(workshop_.get(), &Workshop::exported, this,
          [this](const std::filesystem::path& path, const Composition& composition) {
            exported_ = composition.work();
            refresh();
            Q_EMIT exported(path);
          });
  Q_EMIT opened();
  refresh();
  // Last, so that it is the one to free the old photo.
  Workshop::retire(std::move(workshop));
}

void Document::commit(const QString& name, Composition composition, Merge merge) {
  if (workshop_) composition = withRiders(composition_, std::move(composition), preview_);
  if (composition == composition_) {
    showTrial(std::nullopt);
  } else {
    history_.push(new Step(*this, name, std::move(composition), merge));
  }
}

void Document::showTrial(std::optional<Composition> composition) {
  trial_ =
      composition ? std::optional(withRiders(composition_, std::move(*composition), preview_)) : std::nullopt;
  expectOrbit(orbitExpected_);
  refresh();
}

void Document::select(std::vector<int> ids) {
  composition_.selection = std::move(ids);
  trial_.reset();
  if (workshop_) workshop_->setSelection(composition_.selection);
}

void Document::lookFrom(const std::optional<CameraMove>& lookout) {
  if (std::exchange(lookout_, lookout) != lookout) refresh();
}

void Document::expectOrbit(bool expected) {
  orbitExpected_ = expected;
  if (workshop_) workshop_->expectOrbit(expected || !shown().camera.still());
}

void Document::whenAtLeisure(std::function<void()> proceed) {
  waiting_.push_back(std::move(proceed));
  proceedAtLeisure();
}

void Document::exportTo(const std::filesystem::path& path) {
  try {
    photo().checkExport(path, std::vector(1, source_.file.value_or("")));
  } catch (const Error& error) {
    Q_EMIT failed(tr("Not exported: %1").arg(error.what()));
    return;
  }
  workshop_->exportTo(path);
}

bool Document::hasUnexportedEdits() const {
  const Composition work = composition_.work();
  return work != exported_ && (!work.objects.empty() || !work.camera.still());
}

void Document::cancel() {
  if (opening()) {
    opening_.cancel();
    refresh();
  } else if (variations_.rendering() || !otherProgress()) {
    waiting_.clear();
    variations_.cancel();
  } else if (workshop_) {
    const bool exporting = workshop_->exporting();
    waiting_.clear();
    errands_.cancel();
    workshop_->cancel();
    if (exporting) Q_EMIT failed(tr("Not exported: it was cancelled."));
  }
}

void Document::resume() {
  if (workshop_) workshop_->resume();
}

std::optional<Progress> Document::progress() const {
  if (opening()) return opening_.progress();
  return variations_.rendering() || !otherProgress() ? variations_.progress() : otherProgress();
}

std::optional<Progress> Document::otherProgress() const {
  return errands_.progress() || !workshop_ ? errands_.progress() : workshop_->progress();
}

void Document::swap(Composition& other) {
  std::swap(composition_, other);
  trial_.reset();
  workshop_->setComposition(composition_);
  expectOrbit(orbitExpected_);
  Q_EMIT stepped();
}

void Document::refresh() {
  if (workshop_) preview_ = Preview(shown(), *workshop_, lookout_);
  Q_EMIT changed();
  Q_EMIT progressed();
  if (!waiting_.empty()) QMetaObject::invokeMethod(this, &Document::proceedAtLeisure, Qt::QueuedConnection);
}

void Document::proceedAtLeisure() {
  if (trial_ || workshop_->perception().lane().busy()) return;
  for (const std::function<void()>& proceed : std::exchange(waiting_, {})) proceed();
}

}  // namespace restage
