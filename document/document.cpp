#include "document/document.h"

#include <QPointer>

#include "document/posing.h"

namespace restage {

/// The one undo command: it swaps the document's composition and arrangements with its own.
class Document::Step : public QUndoCommand {
 public:
  Step(Document& document, const QString& name, Composition composition, std::shared_ptr<const Book> book,
       Merge merge)
      : QUndoCommand(name),
        document_(document),
        other_(std::move(composition)),
        book_(std::move(book)),
        merge_(merge) {}

  void redo() override { document_.swap(other_, book_); }
  void undo() override { document_.swap(other_, book_); }
  int id() const override { return merge_ == Merge::withLike ? 0 : -1; }

  bool mergeWith(const QUndoCommand* next) override {
    if (next->text() != text() || other_.selection != document_.composition_.selection) return false;
    setObsolete(other_ == document_.composition_);
    return true;
  }

 private:
  Document& document_;
  Composition other_;
  std::shared_ptr<const Book> book_;
  Merge merge_;
};

Document::Document() {
  connect(&opening_, &Lane::progressed, this, &Document::progressed);
  connect(&saving_, &Lane::progressed, this, &Document::progressed);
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
        if (source.isProject()) return readProject(*source.file, job);
        const Photo photo = source.read(job);
        return Project{photo, source.name, source.standIn(photo), Book().all};
      },
      [this, source](const Project& project) { adopt(source, project); },
      [this](const QString& cause) {
        refresh();
        Q_EMIT failed(cause);
      });
  refresh();
}

void Document::adopt(const Source& source, const Project& project) {
  auto workshop =
      std::make_unique<Workshop>(project.photo, project.space, source.isProject() && project.analysed());
  std::swap(workshop_, workshop);
  source_ = source;
  photoName_ = project.photoName;
  if (source.recovered) source_ = {.name = photoName_, .recovered = true};
  projectFile_ = source_.isProject() ? source.file : std::nullopt;
  book_ = std::make_shared<Book>(project.arrangements, project.current);
  composition_ = project.arrangements[project.current].composition;
  saved_ = source.recovered ? Contents() : contents();
  exported_ = {};
  trial_.reset();
  lookout_.reset();
  waiting_.clear();
  preview_ = Preview(composition_, *workshop_, {});
  errands_.cancel();
  history_.clear();
  connect(workshop_.get(), &Workshop::changed, this, &Document::refresh);
  connect(workshop_.get(), &Workshop::progressed, this, &Document::progressed);
  connect(workshop_.get(), &Workshop::told, this, &Document::told);
  connect(workshop_.get(), &Workshop::failed, this, &Document::failed);
  connect(workshop_.get(), &Workshop::exported, this,
          [this](const Delivery& delivery, const Composition& composition) {
            if (delivery.kind == Delivery::Kind::picture && !delivery.options.longest)
              exported_ = composition.work();
            refresh();
            Q_EMIT exported(delivery.path);
          });
  Q_EMIT opened();
  workshop_->learn(project.arrangements[project.current]);
  workshop_->setComposition(composition_);
  expectOrbit(orbitExpected_);
  refresh();
  // Last, so that it is the one to free the old photo.
  Workshop::retire(std::move(workshop));
}

void Document::commit(const QString& name, Composition composition, Merge merge) {
  if (workshop_) composition = withRiders(composition_, std::move(composition), preview_);
  if (composition == composition_) {
    showTrial(std::nullopt);
  } else {
    history_.push(new Step(*this, name, std::move(composition), book_, merge));
  }
}

Book Document::bookNow() const {
  Book book = *book_;
  Arrangement& current = book.all[book.current];
  current = workshop_->arrangementOf(current.name, composition_);
  return book;
}

void Document::commit(const QString& name, Book book) {
  Composition composition = book.all[book.current].composition;
  history_.push(
      new Step(*this, name, std::move(composition), std::make_shared<Book>(std::move(book)), Merge::never));
}

void Document::showTrial(std::optional<Composition> composition) {
  trial_ =
      composition ? std::optional(withRiders(composition_, std::move(*composition), preview_)) : std::nullopt;
  expectOrbit(orbitExpected_);
  refresh();
}

void Document::select(std::vector<int> ids) {
  composition_.selection = std::move(ids);
  composition_.selectGroups();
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

void Document::exportTo(const Delivery& delivery) {
  try {
    delivery.check(photo(), std::vector(1, source_.file.value_or("")));
  } catch (const Error& error) {
    Q_EMIT failed(tr("Not exported: %1").arg(error.what()));
    return;
  }
  workshop_->exportTo(delivery);
}

Project Document::project() const {
  Book book = bookNow();
  return {photo(), photoName_, workshop_->perception().space(), std::move(book.all), book.current};
}

void Document::saveTo(const std::filesystem::path& path) {
  const auto fail = [this](const QString& cause) {
    refresh();
    Q_EMIT failed(tr("Not saved: %1").arg(cause));
  };
  const auto write = [work = project(), path,
                      kept = source_.isProject() ? std::nullopt : source_.file](const Job& job) {
    checkProjectOutput(path, std::vector(1, kept.value_or("")));
    writeFile(encodeProject(work, path, job), job);
    return std::monostate();
  };
  const auto done = [this, path, written = contents(), photo = QPointer(workshop_.get())](std::monostate) {
    if (photo == workshop_.get()) {
      projectFile_ = path;
      saved_ = written;
    }
    refresh();
    Q_EMIT saved(path);
  };
  saving_.startNext(write, done, fail, tr("Saving"));
  Q_EMIT progressed();
}

Document::Contents Document::contents() const {
  Contents all;
  for (const Arrangement& arrangement : book_->all)
    all.emplace_back(arrangement.name, arrangement.composition.work());
  all[book_->current].second = composition_.work();
  return all;
}

bool Document::hasUnsavedWork() const {
  return hasPhoto() && contents() != saved_;
}

bool Document::wouldLoseWork() const {
  return hasUnsavedWork() && (projectFile_ || book_->all.size() > 1 || composition_.work() != exported_);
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
  if (saving()) return saving_.progress();
  return variations_.rendering() || !otherProgress() ? variations_.progress() : otherProgress();
}

std::optional<Progress> Document::otherProgress() const {
  return errands_.progress() || !workshop_ ? errands_.progress() : workshop_->progress();
}

void Document::swap(Composition& other, std::shared_ptr<const Book>& book) {
  std::swap(composition_, other);
  std::swap(book_, book);
  if (book != book_) workshop_->learn(book_->all[book_->current]);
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
