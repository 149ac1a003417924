#include "imaging/fill/search.h"

#include "imaging/fill/align.h"

namespace restage::fill {
namespace {

/// One round of a knock-out: ever fewer slides are judged by ever more probes.
struct Round {
  size_t probes;
  bool soft;    ///< Blurred looks forgive a slide that is a few pixels off.
  int stride;   ///< Each slide first takes a step of this length, if that helps.
  size_t kept;  ///< How many go on.
};
constexpr size_t mostProbes = 320;
constexpr std::array<Round, 5> rounds{{{24, true, 0, 400},
                                       {80, true, 0, 48},
                                       {80, true, 2, 24},
                                       {160, false, 1, 8},
                                       {mostProbes, false, 1, 3}}};
constexpr int randomSlides = 2500;
constexpr int flatEvery = 6;         // one slide in this many ignores the plane
constexpr float mostZoom = 1.8F;     // between the focus and its source
constexpr float sourcelessCost = 5;  // of a pixel that a copy cannot fill
constexpr float sourceWeight = 0.7F;
constexpr int leastApart = 4;  // slides nearer to each other than this are the same
constexpr size_t mostResults = 2;

const cv::Vec3f flat(0, 0, 1);

/// The move along a plane that brings `source` to the focus's centre.
struct Slide {
  cv::Point source;
  cv::Vec3f horizon;
  float cost = 0;
};

std::optional<Copy> copyOf(const Slide& slide, const cv::Point& centre) {
  const cv::Vec3f from(centre.x, centre.y, 1);
  const cv::Vec3f to(slide.source.x, slide.source.y, 1);
  const float fromNearness = slide.horizon.dot(from);
  const float toNearness = slide.horizon.dot(to);
  if (toNearness * mostZoom <= fromNearness || fromNearness * mostZoom <= toNearness) return std::nullopt;
  Copy copy;
  copy.sourceFromHole += (to / toNearness - from / fromNearness) * slide.horizon.t();
  return copy;
}

/// Relights `copy` to suit the first probes, and returns how badly it then matches them.
float mismatch(const Canvas& canvas, const Focus& focus, const Round& round, Copy& copy) {
  const size_t count = std::min(round.probes, focus.probes.size());
  std::array<Look, mostProbes> differences;
  std::array<float, mostProbes> leeways;
  size_t found = 0;
  Look sum = Look::Zero();
  float total = 0;
  for (size_t i = 0; i < count; ++i) {
    const Probe& probe = focus.probes[i];
    const cv::Point2f exact = copy.source(probe.pixel);
    const cv::Point source = exact;
    if (canvas.contains(source) && canvas.clearance(source) > 0) {
      leeways[found] = round.soft ? 0 : canvas.leeway(probe.pixel);
      sum += differences[found++] = round.soft ? Look(probe.softLook - lookAt(canvas.softLooks, source))
                                               : Look(probe.look - lookBetween(canvas.looks, exact));
    } else {
      total += 1 + probe.look[3] * 0.7F;  // about what unrelated texture would cost
    }
  }
  copy.relight = canvas.relightFor(sum / std::max<float>(found, 1));
  for (size_t i = 0; i < found; ++i)
    total += std::sqrt(std::max((differences[i] - copy.relight).square().sum() - leeways[i], 0.F));
  return total / std::max<float>(count, 1);
}

float costOf(const Canvas& canvas, const Focus& focus, const Round& round, Copy& copy) {
  const float cost = mismatch(canvas, focus, round, copy);
  const size_t count = std::min(round.probes / 4, focus.pixels.size());
  float total = 0;
  for (size_t i = 0; i < count; ++i) total += canvas.cost(copy, focus.pixels[i]).value_or(sourcelessCost);
  return cost + sourceWeight * total / count;
}

/// Sets the cost of `slide`, after moving it to the best place a stride away.
void judge(const Canvas& canvas, const Focus& focus, const Round& round, Slide& slide) {
  const cv::Point start = slide.source;
  const int reach = round.stride > 0 ? 1 : 0;
  slide.cost = std::numeric_limits<float>::max();
  for (int y = -reach; y <= reach; ++y) {
    for (int x = -reach; x <= reach; ++x) {
      Slide moved{start + cv::Point(x, y) * round.stride, slide.horizon};
      auto copy = copyOf(moved, focus.centre);
      if (!copy) continue;
      moved.cost = costOf(canvas, focus, round, *copy);
      if (moved.cost < slide.cost) slide = moved;
    }
  }
}

std::vector<Slide> firstSlides(const Canvas& canvas, const Focus& focus, const std::vector<Copy>& known,
                               cv::RNG& random) {
  const uchar label = canvas.labels(focus.centre);
  const cv::Vec3f horizon = label == Surfaces::clutter ? flat : canvas.horizons[label];
  std::vector<Slide> slides;
  const auto add = [&](const Slide& slide) {
    const auto copy = copyOf(slide, focus.centre);
    if (copy && canvas.cost(*copy, focus.centre)) slides.push_back(slide);
  };
  // A pattern that repeats after one move also repeats after its reverse, and after two.
  for (const Copy& copy : known) {
    const Copy reverse{copy.sourceFromHole.inv()};
    const Copy& other = known[random(known.size())];
    for (const cv::Point2f& once : {copy.source(focus.centre), reverse.source(focus.centre)})
      for (const cv::Point2f& source : {once, copy.source(once), other.source(once)}) add({source, horizon});
  }
  const cv::Rect frame = frameOf(canvas.hole.size());
  for (int i = 0; i < 8 * randomSlides && slides.size() < randomSlides; ++i) {
    const cv::Rect area = i % 2 ? frame : squareRound(focus.centre, 4 * focus.radius) & frame;
    add({area.tl() + cv::Point(random(area.width), random(area.height)), random(flatEvery) ? horizon : flat});
  }
  return slides;
}

void keepBest(std::vector<Slide>& slides, size_t count) {
  std::ranges::stable_sort(slides, {}, &Slide::cost);
  std::vector<Slide> best;
  for (const Slide& slide : slides) {
    const auto same = [&](const Slide& other) {
      const cv::Point apart = slide.source - other.source;
      return apart.dot(apart) < leastApart * leastApart && slide.horizon == other.horizon;
    };
    if (std::ranges::none_of(best, same)) best.push_back(slide);
    if (best.size() == count) break;
  }
  slides = best;
}

}  // namespace

std::vector<Copy> searchCopies(const Canvas& canvas, const Focus& focus, const std::vector<Copy>& known,
                               cv::RNG& random) {
  std::vector<Slide> slides = firstSlides(canvas, focus, known, random);
  for (const Round& round : rounds) {
    for (Slide& slide : slides) judge(canvas, focus, round, slide);
    keepBest(slides, round.kept);
  }
  std::vector<std::pair<float, Copy>> ranked;
  for (const Slide& slide : slides) {
    Copy copy = *copyOf(slide, focus.centre);

    const float cost = costOf(canvas, focus, rounds.back(), copy);
    Copy exact = aligned(canvas, focus, copy);
    const float exactCost = costOf(canvas, focus, rounds.back(), exact);
    ranked.push_back(exactCost < 0.95F * cost ? std::pair(exactCost, exact) : std::pair(cost, copy));
  }
  std::ranges::stable_sort(ranked, {}, &std::pair<float, Copy>::first);
  std::vector<Copy> copies;
  for (size_t i = 0; i < std::min(mostResults, ranked.size()); ++i) copies.push_back(ranked[i].second);
  return copies;
}

}  // namespace restage::fill
