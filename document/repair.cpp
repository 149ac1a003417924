#include "document/repair.h"

#include "imaging/clean_plate.h"
#include "imaging/draft/parts.h"

namespace restage {

void treat(Document& document, const QString& name, const std::function<void(Treatment&)>& change) {
  Composition composition = document.composition();
  composition.changeSelected([&](Object& object) { change(object.treatment); });
  document.commit(name, std::move(composition), Document::Merge::withLike);
}

std::optional<double> reflectionOf(const Document& document) {
  const Object* object = document.shown().current();
  if (!object || object->treatment.reflection) return object ? object->treatment.reflection : std::nullopt;
  const Preview& preview = document.preview();
  const auto item = std::ranges::find(preview.edit().items, object->id, &Item::id);
  if (item == preview.edit().items.end()) return std::nullopt;
  return preview.stage()->parts().find(*item)->shadow->reflection.strength;
}

void toggleGroup(Document& document) {
  Composition composition = document.composition();
  if (!composition.current()) return;
  const int own = composition.current()->group;
  const bool grouped = own != 0 && std::ranges::all_of(composition.selection, [&](int id) {
                         return composition.find(id)->group == own;
                       });
  if (!grouped && composition.selection.size() < 2) return;
  const int group = grouped ? 0 : std::ranges::max(composition.objects, {}, &Object::group).group + 1;
  composition.changeSelected([&](Object& object) { object.group = group; });
  document.commit(grouped ? Document::tr("Ungroup") : Document::tr("Group"), std::move(composition));
}

void release(Document& document) {
  Composition composition = document.composition();
  composition.changeSelected([](Object& object) {
    object.on = 0;
    object.released = true;
  });
  document.commit(Document::tr("Release"), std::move(composition));
}

void mount(Document& document, Mount support) {
  if (!document.composition().current()) return;
  document.whenAtLeisure([&document, support, id = document.composition().current()->id] {
    const std::shared_ptr<const Mask> matte =
        document.composition().find(id) ? document.preview().shape(id).matte : nullptr;
    if (!matte) return Q_EMIT document.told(Document::tr("The object has no matte yet."));
    document.errands().start(
        Document::tr("Fitting the box"),
        [space = document.preview().space(), matte, support](const Job&) {
          return PinnedBox(mountedBox(*space, *matte, support), *space);
        },
        [&document, id](const PinnedBox& box) {
          Composition composition = document.composition();
          if (!composition.find(id)) return;
          composition.selection = {id};
          composition.rebox(box);
          document.commit(Document::tr("Hang"), std::move(composition));
        });
  });
}

void importCleanPlate(Document& document, const Source& source) {
  document.errands().start(
      Document::tr("Reading %1").arg(source.name),
      [source, photo = document.photo()](const Job& job) {
        return alignPlate(photo, source.read(job), source.name.toStdString(), job);
      },
      [&document](const std::shared_ptr<const CleanPlate>& plate) {
        Composition composition = document.composition();
        composition.repairs.plate = plate;
        document.commit(Document::tr("Import Clean Plate"), std::move(composition));
        Q_EMIT document.told(Document::tr("The clean plate is aligned, and fills the holes from now on."));
      });
}

void dropCleanPlate(Document& document) {
  Composition composition = document.composition();
  composition.repairs.plate.reset();
  document.commit(Document::tr("Drop Clean Plate"), std::move(composition));
}

void toggleGuides(Document& document) {
  Composition composition = document.composition();
  std::vector<Line>& guides = composition.correction.guides;
  if (guides.empty()) {
    guides = guidesOn(*document.preview().space());
  } else {
    guides.clear();
  }
  // They change nothing until they are dragged.
  if (composition.applied.correction == document.composition().correction &&
      !composition.applied.finishes.empty())
    composition.applied.correction = composition.correction;
  document.commit(Document::tr("Vanishing Lines"), std::move(composition));
}

}  // namespace restage
