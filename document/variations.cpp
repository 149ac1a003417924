#include "document/variations.h"

#include "document/document.h"
#include "imaging/finish.h"
#include "imaging/srgb.h"

namespace restage {
namespace {

/// Each holds the stage that it was drawn on, which for a large photo is hundreds of megabytes.
constexpr size_t longestHistory = 24;
constexpr int variationSide = 192;

Variation showing(Variation variation, Finishes finishes) {
  variation.edit.finishes = std::move(finishes);
  cv::Rect area;
  for (const auto& finish : variation.edit.finishes) area |= cv::Rect(finish->view.area);
  if (area.empty()) throw Error("Nothing that the edit changes lies within the picture");
  variation.thumbnail = imageOf(
      toSrgb(variation.stage.drawEvenly(variation.edit, area, fitted(area.size(), variationSide)).image));
  return variation;
}

Composition unfinished(const Composition& composition) {
  Composition work = composition.work();
  work.applied = {};
  return work;
}

}  // namespace

Variations::Variations(Document& document) : document_(document) {
  for (const Lane* lane : {&lane_, &downloads_})
    connect(lane, &Lane::progressed, this, &Variations::progressed);
  connect(&document, &Document::stepped, this, [this] { preview(0); });
  connect(&document, &Document::changed, this, &Variations::startWhenReady);
  connect(&document, &Document::opened, this, [this] {
    lane_.cancel();
    history_.clear();
    glimpse_.reset();
    waiting_.reset();
    previewed_ = drawing_ = 0;
    Q_EMIT changed();
  });
}

void Variations::render(const EngineSettings& settings, int count) {
  const Composition& composition = document_.composition();
  if (std::ranges::all_of(composition.objects, &Object::atHome) && composition.camera.still()) {
    Q_EMIT document_.told(tr("There is nothing to render yet. Move, add or remove something first."));
    return;
  }
  waiting_ = {settings, count};
  startWhenReady();
  Q_EMIT progressed();
}

void Variations::startWhenReady() {
  if (!waiting_ || document_.onTrial()) return;
  const Workshop& workshop = document_.workshop();
  const Composition& composition = document_.composition();
  if (workshop.progress()) return;
  for (const Object& object : composition.objects) {
    if (!object.atHome() && workshop.shapes().of(object).state != Shape::State::matted)
      return fail(tr("%1 has no matte.").arg(object.name));
  }
  space_ = workshop.space(composition.correction);
  const Edit edit = workshop.shapes().editOf(composition, *space_);
  const std::optional<Staged>& staged = workshop.staged();
  const bool fits = staged && staged->quality == Quality::full && staged->edit == edit;
  draw(*std::exchange(waiting_, std::nullopt),
       {.composition = composition, .stage = Stage(nullptr), .edit = edit},
       fits ? std::optional(staged->stage) : std::nullopt);
}

void Variations::draw(const Order& order, const Variation& blank, const std::optional<Stage>& stage) {
  Variation next = blank;
  next.number = drawing_ = ++lastNumber_;
  next.settings = order.settings;
  std::vector<uint64_t> usedSeeds;
  usedSeeds.reserve(history_.size());
  for (const Variation& earlier : history_) usedSeeds.push_back(*earlier.settings.seed);
  const auto work =
      [this, next, stage, usedSeeds, denoiser = denoiser_, space = space_, photo = document_.photo(),
       selector = document_.workshop().perception().selector()](const Job& job) -> std::optional<Variation> {
    Variation made = next;
    EngineSettings& settings = made.settings;
    const Engine* engine = chooseEngine(settings, demandOf(made.edit));
    if (!engine) return std::nullopt;
    settings.engine = engine->name;
    settings.steps = settings.steps.value_or(engine->steps);
    for (uint64_t seed = engine->seed; !settings.seed; ++seed) {
      if (!std::ranges::contains(usedSeeds, seed)) settings.seed = seed;
    }
    if (engine->builtIn() && !made.edit.camera.still())
      throw Error("The builtin engine does not relight a moved camera");
    denoiser->load(*engine, settings, job);
    made.stage = stage ? *stage : Stager(photo, space, selector).prepare(made.edit, Quality::full, job);
    const auto show = [&](const Finishes& rough) {
      const auto deliver = [this, step = showing(made, rough)] {
        if (step.number != drawing_) return;
        glimpse_ = step;
        Q_EMIT changed();
      };
      QMetaObject::invokeMethod(this, deliver, Qt::QueuedConnection);
    };
    EngineSettings asked = settings;
    asked.engine = next.settings.engine;
    const Rendering rendering = denoiser->render(*engine, asked, made.stage, *space, made.edit, job, show);
    if (engine->builtIn() && rendering.finishes.empty()) return std::nullopt;
    made.prompt = QString::fromStdString(rendering.prompt);
    return showing(made, rendering.finishes);
  };
  const auto done = [this, order](const std::optional<Variation>& made) {
    if (made) return keep(*made, order);
    Q_EMIT progressed();
    Q_EMIT document_.told(
        order.settings.engine == "auto"
            ? tr("Auto chose the draft, which is on screen: no installed engine suits this edit and machine.")
            : tr("The draft is on screen already."));
  };
  glimpse_.reset();
  lane_.start(tr("Starting the engine"), work, done, [this](const QString& cause) { fail(cause); });
  Q_EMIT changed();
}

void Variations::keep(Variation variation, Order order) {
  if (order.settings.engine == "auto")
    Q_EMIT document_.told(tr("Auto chose %1.").arg(QString::fromStdString(variation.settings.engine)));
  // An artist who has gone on working, or is looking at another one, is not interrupted.
  if (previewed_ == 0 && unfinished(variation.composition) == unfinished(document_.composition()))
    previewed_ = variation.number;
  history_.push_back(variation);
  if (history_.size() > longestHistory) history_.pop_front();
  glimpse_.reset();
  if (--order.count > 0) {
    order.settings.engine = variation.settings.engine;
    if (order.settings.seed) ++*order.settings.seed;
    variation.edit.finishes.clear();
    draw(order, variation, variation.stage);
  }
  Q_EMIT changed();
}

void Variations::fail(const QString& cause) {
  waiting_.reset();
  glimpse_.reset();
  Q_EMIT changed();
  Q_EMIT document_.failed(tr("Not rendered: %1").arg(cause));
}

void Variations::download(const Engine& engine, const QString& token) {
  const auto work = [model = engine.model(), token = token.toStdString()](const Job& job) {
    install(model, token, job);
    return std::monostate();
  };
  const auto end = [this] {
    Q_EMIT progressed();
    Q_EMIT downloaded();
  };
  downloads_.start(
      tr("Starting the download"), work, [end](std::monostate) { end(); },
      [this, end](const QString& cause) {
        end();
        Q_EMIT document_.failed(cause);
      });
  Q_EMIT progressed();
}

void Variations::cancel() {
  if (rendering()) {
    lane_.cancel();
  } else if (previewed_ != 0) {
    previewed_ = 0;
  } else {
    downloads_.cancel();
  }
  waiting_.reset();
  glimpse_.reset();
  drawing_ = 0;
  Q_EMIT changed();
}

std::optional<Progress> Variations::progress() const {
  if (waiting_) return Progress{tr("Waiting for the draft")};
  return lane_.busy() ? lane_.progress() : downloads_.progress();
}

void Variations::preview(int number) {
  if (std::exchange(previewed_, number) != number) Q_EMIT changed();
}

const Variation* Variations::previewed() const {
  const auto found = std::ranges::find(history_, previewed_, &Variation::number);
  return found == history_.end() ? nullptr : &*found;
}

const Variation* Variations::shown() const {
  if (document_.onTrial()) return nullptr;
  if (previewed()) return previewed();
  return glimpse_ && unfinished(glimpse_->composition) == unfinished(document_.composition()) ? &*glimpse_
                                                                                              : nullptr;
}

void Variations::apply() {
  if (!previewed()) return;
  const Variation variation = *previewed();
  const Finishes& finishes = variation.edit.finishes;
  Edit now = document_.preview().edit();
  now.finishes = finishes;
  const bool holds = document_.preview().stage() &&
                     document_.preview().stage()->finishesOf(now) == finishes &&
                     document_.composition().correction == variation.composition.correction;
  Composition composition = holds ? document_.composition() : variation.composition;
  Finishes kept = composition.finishes();
  std::erase_if(kept, [&](const auto& old) {
    return std::ranges::any_of(
        finishes, [&](const auto& fresh) { return !(old->view.area & fresh->view.area).empty(); });
  });
  kept.insert(kept.end(), finishes.begin(), finishes.end());
  composition.applied = {kept, composition.correction};
  document_.commit(tr("Apply Variation"), composition);
  preview(0);
}

bool Variations::isApplied(const Variation& variation) const {
  const std::optional<Stage>& stage = document_.preview().stage();
  const Finishes counting = stage ? stage->finishesOf(document_.preview().edit()) : Finishes();
  return std::ranges::find_first_of(counting, variation.edit.finishes) != counting.end();
}

}  // namespace restage
