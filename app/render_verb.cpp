#include <format>

#include "app/exporting.h"
#include "document/shape.h"
#include "imaging/finish.h"
#include "pipeline/analysis.h"
#include "pipeline/stager.h"

namespace restage {
namespace {

size_t indexOf(const Project& project, const std::optional<std::string>& name) {
  if (!name) return project.current;
  std::string names;
  for (size_t index = 0; const Arrangement& arrangement : project.arrangements) {
    if (arrangement.name.toStdString() == *name) return index;
    names += (index++ > 0 ? ", " : "") + inQuotes(arrangement.name.toStdString());
  }
  throw Error("The project has no arrangement " + inQuotes(*name) + "; it has " + names);
}

/// Puts `photo` under the project. What was drawn from the old one's pixels no longer holds; its light does.
void replacePhoto(Project& project, const std::filesystem::path& path, const Job& job) {
  const Photo photo = Photo::open(path, job);
  if (const cv::Size size = project.photo.size(); photo.size() != size)
    throw Error(std::format("{} has the size {}x{}, but the project's photo is {}x{}", inQuotes(path),
                            photo.size().width, photo.size().height, size.width, size.height));
  project.photo = photo;
  project.photoName = QString::fromStdString(path.filename());
  for (Arrangement& arrangement : project.arrangements) {
    arrangement.picture.reset();
    std::erase_if(arrangement.composition.applied.finishes,
                  [](const auto& finish) { return finish->groundLight.empty(); });
  }
}

/// Draws an arrangement again, from the project's analysis and mattes.
std::vector<Retouch> redraw(Project& project, Arrangement& arrangement, Exporting& exporting,
                            const Job& job) {
  std::shared_ptr<const Selector> selector;
  std::string missing;
  try {
    selector = std::make_shared<Selector>(project.photo, job);
  } catch (const Error& error) {
    missing = error.what();
    if (project.space->measured)
      exporting.notices.push_back(missing + ". Neighbours are told by depth alone.");
  }
  Composition& composition = arrangement.composition;
  const auto space = composition.correction == Correction()
                         ? project.space
                         : std::make_shared<const Space>(corrected(*project.space, composition.correction));
  Edit edit{{}, composition.regionStrokes, composition.camera, composition.finishes(), composition.repairs};
  std::map<int, std::string> names;
  for (const Object& object : composition.objects) {
    if (!arrangement.mattings.contains(object.marking)) {
      if (object.atHome()) continue;
      if (!selector && object.marking->clicked()) throw Error(missing);
      const Shape shape =
          object.marking->insert
              ? Shape{.matte = object.marking->rough}
              : matted({project.photo, selector, object.marking, {.space = project.space}}, job);
      arrangement.mattings[object.marking] = {shape.answer, shape.matte};
    }
    if (const auto& matte = arrangement.mattings[object.marking].matte)
      edit.items.push_back(object.item(matte, *space));
    names[object.id] = object.name.toStdString();
  }
  const Stage stage = Stager(project.photo, space, selector).prepare(edit, Quality::full, job);
  std::vector<Retouch> retouches = exporting.render(stage, *space, edit, names);
  composition.applied = {edit.finishes, composition.correction};
  arrangement.picture = keptPicture(composition, retouches);
  return retouches;
}

}  // namespace

void run(const RenderVerb& verb, const Job& job) {
  Project project = readProject(verb.project, job);
  project.current = indexOf(project, verb.arrangement);
  Arrangement& arrangement = project.arrangements[project.current];
  const bool analysed = project.analysed();
  const size_t painted = arrangement.composition.finishes().size();
  if (verb.photo) replacePhoto(project, *verb.photo, job);
  Exporting exporting(verb.rendition, project.photo, {verb.project, verb.photo.value_or(verb.project)}, job);
  if (verb.redraws) {
    Edit edit{.camera = arrangement.composition.camera};
    for (const Object& object : arrangement.composition.objects)
      edit.items.push_back(object.item(nullptr, *project.space));
    exporting.prepare(demandOf(edit));
    arrangement.composition.applied = {};
  } else if (arrangement.composition.finishes().size() < painted) {
    exporting.notices.emplace_back(
        "An engine's picture belongs to the project's own photo, and is left out; --engine draws one for "
        "this");
  }
  if (!analysed) {
    if (const auto space = analyse(project.photo, exporting.notices.emplace_back(), job); space->measured)
      project.space = space;
  }
  const KeptPicture* kept =
      verb.redraws || !exporting.needsOnlyRetouches() ? nullptr : arrangement.currentPicture();
  exporting.finish(kept ? kept->retouches(job) : redraw(project, arrangement, exporting, job),
                   [&] { return project; });
}

}  // namespace restage
