#include "imaging/draft/cast.h"

#include <algorithm>

namespace restage {

Cast::Cast(const StageParts& parts, const Edit& edit) {
  for (const Subject& subject : parts.subjects) {
    if (!subject.plate) continue;  // It was added.
    const auto original = std::ranges::find_if(
        edit.items, [&](const Item& item) { return !item.copy && item.matte == subject.figure->matte(); });
    const bool listed = original != edit.items.end();
    if (listed && !original->atHome()) {
      departed.push_back(&subject);
      plates.push_back(subject.plate);
    } else {
      const bool clear = listed && original->treatment.seeThrough && subject.glass;
      bystanders.push_back({(clear ? subject.glass : subject.figure).get(), listed ? original->order : 0});
    }
  }
  if (!edit.repairs.clonings.empty()) plates.append_range(parts.clonings);
  for (const auto& neighbour : parts.neighbours) bystanders.push_back({neighbour.get(), 0});

  for (const Item& item : edit.items) {
    const Subject* subject = parts.find(item);
    if (subject == nullptr || item.atHome() || item.removed) continue;
    movers.emplace_back(item, *subject, parts.defocus);
  }
  std::ranges::stable_sort(
      movers, {}, [](const Mover& mover) { return std::pair{mover.item->order, -mover.placement.to.z()}; });
}

bool hides(const Bystander& bystander, const Mover& mover) {
  if (bystander.order != mover.item->order) return bystander.order > mover.item->order;
  const Figure& figure = mover.figure();
  const Solid& solid = figure.solid();
  int votes = 0;
  int overlap = 0;
  for (const Vec3& sample : figure.samples()) {
    const Vec3 point = mover.placement.apply(sample);
    const cv::Point2d pixel = figure.camera().project(point);
    if (point.z() <= 0 || !bystander.figure->covers(pixel)) continue;
    // What lies flat on the support, such as a rug or a board, is stood on and never hides anything.
    const Vec3 other = bystander.figure->pointAt(pixel);
    const bool stands = !solid.support || solid.support->heightOf(other) > 0.03 * solid.box.size.y();
    votes += stands && other.z() < point.z() * 0.999 ? 1 : -1;
    ++overlap;
  }
  return overlap > 0 ? votes > 0 : bystander.figure->solid().box.foot().z() < mover.placement.to.z();
}

cv::Mat1f coverOfChosen(const StageParts& parts, const Edit& edit, const Eigen::Isometry3d& viewpoint,
                        const View& view, const FigureChoice& choose) {
  cv::Mat1f all;
  for (const Item& item : edit.items) {
    const Subject* subject = parts.find(item);
    const Figure* figure = subject && !item.removed ? choose(item, *subject) : nullptr;
    if (!figure) continue;
    cv::Mat1f cover;
    cv::extractChannel(figure->draw(figure->placed(item.pose).seenFrom(viewpoint), view).image, cover, 3);
    all = all.empty() ? cover : cv::Mat1f(cv::max(all, cover));
  }
  return all;
}

}  // namespace restage
