#include "imaging/orbit/regions.h"

#include <map>
#include <numeric>
#include <opencv2/imgproc.hpp>

#include "imaging/draft/view.h"
#include "imaging/orbit/lumps.h"

namespace restage::orbit {
namespace {

constexpr int seedSide = 14;
constexpr double labelSlack = 4;
constexpr float leastStep = 0.09F;  // in nearness, as a share, for one seed to hide another
constexpr int leastArea = 150;      // of the core of a piece of clutter
constexpr size_t mostClutter = 60;
constexpr double clutterFlatness = 0.04;
constexpr double thingFlatness = 0.15;  // as a share of its width

/// Grows `seeds`, which are numbered from one, to the edges of `picture`.
cv::Mat1i flooded(const cv::Mat3b& picture, const cv::Mat1i& seeds) {
  cv::Mat1i markers;
  cv::resize(seeds, markers, picture.size(), 0, 0, cv::INTER_NEAREST_EXACT);
  // The watershed leaves its dams and the picture's border unowned.
  cv::Mat3b padded;
  cv::copyMakeBorder(picture, padded, 1, 1, 1, 1, cv::BORDER_REPLICATE);
  cv::copyMakeBorder(markers, markers, 1, 1, 1, 1, cv::BORDER_REPLICATE);
  cv::watershed(padded, markers);
  cv::Mat1i owners = markers(grown(frameOf(markers.size()), -1)).clone();
  int last = 1;
  for (int y = 0; y < owners.rows; ++y) {
    for (int x = 0; x < owners.cols; ++x) {
      if (owners(y, x) <= 0) owners(y, x) = y > 0 ? owners(y - 1, x) : last;
      last = owners(y, x);
    }
  }
  return owners;
}

/// Small connected patches of `clutter`, numbered from `count` + 1 in `seeds`.
void sow(const cv::Mat1b& clutter, cv::Mat1i& seeds, int& count) {
  for (int y = 0; y < clutter.rows; y += seedSide) {
    for (int x = 0; x < clutter.cols; x += seedSide) {
      const cv::Rect cell = cv::Rect(x, y, seedSide, seedSide) & frameOf(clutter.size());
      cv::Mat1i pieces;
      const int found = cv::connectedComponents(clutter(cell), pieces, 4) - 1;
      cv::add(pieces, count, seeds(cell), clutter(cell));
      count += found;
    }
  }
}

/// Joins neighbouring seeds, the most alike first, but never two of which one hides the other (Wolf et al.,
/// "The mutex watershed", 2018).
class Groups {
 public:
  explicit Groups(int count) : parents_(count + 1), foes_(count + 1) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  int of(int seed) {
    while (parents_[seed] != seed) seed = parents_[seed] = parents_[parents_[seed]];
    return seed;
  }

  /// Only before any join.
  void part(int a, int b) {
    foes_[a].push_back(b);
    foes_[b].push_back(a);
  }

  void join(int a, int b) {
    a = of(a);
    b = of(b);
    if (a == b || std::ranges::any_of(foes_[b], [&](int foe) { return of(foe) == a; })) return;
    parents_[b] = a;
    foes_[a].insert(foes_[a].end(), foes_[b].begin(), foes_[b].end());
  }

 private:
  std::vector<int> parents_;
  std::vector<std::vector<int>> foes_;
};

/// Renumbers the seeds of clutter, those above `planes`, by their groups.
void group(cv::Mat1i& seeds, int planes, int count, const cv::Mat3b& picture, const Depths& depths) {
  struct Seed {
    float nearness = 0;
    cv::Vec3f colour;
    int area = 0;
  };
  struct Border {
    int length = 0;
    int steep = 0;
  };
  const cv::Mat1i owners = flooded(picture, seeds);
  std::vector<Seed> sums(count + 1);
  std::map<std::pair<int, int>, Border> borders;
  for (int y = 0; y < seeds.rows; ++y) {
    for (int x = 0; x < seeds.cols; ++x) {
      Seed& sum = sums[seeds(y, x)];
      sum = {sum.nearness + depths.nearness(y, x), sum.colour + cv::Vec3f(picture(y, x)), sum.area + 1};
      for (const int other : {owners(y, std::max(x - 1, 0)), owners(std::max(y - 1, 0), x)}) {
        if (other == owners(y, x) || std::min(other, owners(y, x)) <= planes) continue;
        Border& border = borders[std::minmax(other, owners(y, x))];
        ++border.length;
        border.steep += depths.steep(y, x) != 0 || depths.halo(y, x) != 0 ? 1 : 0;
      }
    }
  }
  Groups groups(count);
  std::multimap<double, std::pair<int, int>> joins;
  for (const auto& [pair, border] : borders) {
    const Seed& a = sums[pair.first];
    const Seed& b = sums[pair.second];
    const float step = std::abs(std::log(a.nearness / a.area * b.area / b.nearness));
    if (step > leastStep && border.steep == border.length)
      groups.part(pair.first, pair.second);
    else
      joins.emplace(step + cv::norm(a.colour / a.area - b.colour / b.area) / 1000, pair);
  }
  for (const auto& [cost, pair] : joins) groups.join(pair.first, pair.second);
  for (int& seed : seeds) seed = groups.of(seed);
}

/// Whether `core` is only a bump in a plane beside it, no higher than `flatness` as a share of its nearness.
bool liesOnAPlane(const cv::Mat1b& core, const Depths& depths, double flatness) {
  const cv::Mat1b around = spread(core, 2 * labelSlack);
  for (size_t i = 0; i < depths.planes.size(); ++i) {
    if (!cv::hasNonZero(around & (depths.labels == static_cast<int>(i)))) continue;
    const cv::Mat1f off = cv::abs(inverseDepthOf(depths.planes[i], depths.camera) / depths.nearness - 1);
    if (cv::countNonZero(core & (off < flatness)) > 0.9 * cv::countNonZero(core)) return true;
  }
  return false;
}

/// The planes and the pieces of clutter, with their cores. There is at least one.
std::vector<Region> backdropOf(const cv::Mat3b& picture, const Depths& depths) {
  std::vector<Region> regions;
  cv::Mat1i seeds = cv::Mat1i::zeros(depths.labels.size());
  for (size_t i = 0; i < depths.planes.size(); ++i) {
    const cv::Mat1b members = depths.labels == static_cast<int>(i);
    const cv::Mat1b core =
        (spread(members, -labelSlack) | (members & depths.creases)) & (~depths.steep | depths.halo);
    if (!cv::hasNonZero(core)) continue;
    regions.push_back({.plane = depths.planes[i], .core = core});
    seeds.setTo(static_cast<int>(regions.size()), core);
  }
  const int planes = static_cast<int>(regions.size());
  int count = planes;
  sow((depths.labels == Surfaces::clutter) & ~depths.steep & ~depths.halo, seeds, count);
  if (count > planes) group(seeds, planes, count, resized(picture, seeds.size()), depths);

  std::vector<int> areas(count + 1);
  for (const int seed : seeds) ++areas[seed];
  std::multimap<int, int, std::greater<>> largest;
  for (int seed = planes + 1; seed <= count; ++seed) {
    if (areas[seed] >= leastArea) largest.emplace(areas[seed], seed);
  }
  for (const auto& [area, seed] : largest) {
    const cv::Mat1b core = seeds == seed;
    if (regions.size() < planes + mostClutter && !liesOnAPlane(core, depths, clutterFlatness))
      regions.push_back({.core = core});
  }
  if (regions.empty()) regions.push_back({.core = cv::Mat1b(seeds.size(), 255)});
  return regions;
}

/// A hard mask with its stairs smoothed into an edge about two pixels wide.
Mask softened(const cv::Mat1b& mask) {
  const cv::Rect area = grown(cv::boundingRect(mask), 4) & frameOf(mask.size());
  cv::Mat1b soft;
  cv::GaussianBlur(mask(area).clone(), soft, {}, 1.6);
  soft.convertTo(soft, CV_8U, 2, -127);
  return {area.tl(), soft};
}

/// The part of a thing's `mask` farthest from its outline, where its depth is not mixed with another's.
cv::Mat1b heartOf(const cv::Mat1b& mask, const cv::Mat1b& steep) {
  cv::Mat1f inset;
  cv::distanceTransform(mask, inset, cv::DIST_L2, cv::DIST_MASK_3);
  double deepest = 0;
  cv::minMaxLoc(inset, nullptr, &deepest);
  const cv::Mat1b inner = inset > std::min(2.4, 0.7 * deepest);
  const cv::Mat1b calm = inner & ~steep;
  return 4 * cv::countNonZero(calm) > cv::countNonZero(inner) ? calm : inner;
}

}  // namespace

Partition partition(const cv::Mat3b& picture, const cv::Size& frame, const Depths& depths,
                    const std::vector<std::shared_ptr<const Mask>>& things,
                    const std::vector<std::shared_ptr<const Mask>>& loose, const Job& job) {
  Partition result{backdropOf(picture, depths)};
  job.check();
  cv::Mat1i seeds = cv::Mat1i::zeros(depths.labels.size());
  for (size_t i = 0; i < result.regions.size(); ++i)
    seeds.setTo(static_cast<int>(i) + 1, result.regions[i].core);
  flooded(picture, seeds).convertTo(result.owners, CV_8U, 1, -1);

  const View view{frameOf(frame), picture.size()};
  for (const auto& matte : things) {
    job.check();
    const cv::Rect area = grown(view.touching(matte->bounds()), 2) & frameOf(view.size);
    const Mask coverage{area.tl(), coverageIn(*matte, view.part(area))};
    const bool isLoose = std::ranges::find(loose, matte) != loose.end();
    const cv::Mat1b shown = coverageIn(*matte, {view.area, seeds.size()}) > 127;
    const double width = std::sqrt(cv::countNonZero(shown)) / depths.camera.focal;
    if (!isLoose && (width == 0 || liesOnAPlane(heartOf(shown, depths.steep), depths, thingFlatness * width)))
      continue;
    result.owners(area).setTo(static_cast<int>(result.regions.size()), coverage.pixels > 127);
    result.regions.push_back({.matte = matte, .loose = isLoose, .coverage = coverage});
  }
  lump(result, depths, picture);

  for (size_t i = 0; i < result.regions.size(); ++i) {
    job.check();
    Region& region = result.regions[i];
    const cv::Mat1b owned = result.owners == static_cast<int>(i);
    if (!region.matte || region.lumped) {
      region.coverage = softened(owned);
    } else {
      // What it has gained by cracks.
      const cv::Rect area = (region.coverage.bounds() | cv::boundingRect(owned));
      const cv::Mat1b own = region.coverage.cut(area);
      region.coverage = {area.tl(), own | (owned(area) & (own < 128))};
    }
    if (region.matte) region.core = heartOf(resized(owned, seeds.size()) > 127, depths.steep);
  }
  return result;
}

}  // namespace restage::orbit
