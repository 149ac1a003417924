#include "imaging/orbit/lumps.h"

#include <map>
#include <numeric>
#include <opencv2/imgproc.hpp>

#include "core/interpolate.h"

namespace restage::orbit {
namespace {

// Lengths are in pixels of the depths.
constexpr int span = 8;            // between two places that are compared
constexpr float mostStep = 0.08F;  // in nearness, as a share, over that span
constexpr int leastContact = 40;
constexpr double leastSmooth = 0.3;  // of a contact, for its two sides to be one lump

constexpr double widestCrack = 7;       // from its middle
constexpr float leastLumpLead = 0.12F;  // of a crack before the plane behind it
constexpr double leastContrast = 0.2;   // between their colours, as a share of the brighter

struct Contact {
  int all = 0;
  int smooth = 0;
};

/// Calls `visit(from, to, smooth)` for every two places a span apart that lie in different regions, neither
/// of them a plane.
template <class Visit>
void forEachContact(const std::vector<Region>& regions, const cv::Mat1b& owners, const Depths& depths,
                    const Visit& visit) {
  for (const cv::Point& step : {cv::Point(1, 0), cv::Point(0, 1), cv::Point(1, 1), cv::Point(1, -1)}) {
    for (int i = 0; i < static_cast<int>(owners.total()); ++i) {
      const cv::Point from(i % owners.cols, i / owners.cols);
      const cv::Point to = from + step * span;
      if (!frameOf(owners.size()).contains(to) || owners(from) == owners(to)) continue;
      if (regions[owners(from)].plane || regions[owners(to)].plane) continue;
      float least = depths.nearness(from);
      float most = least;
      for (int along = 1; along <= span; ++along) {
        least = std::min(least, depths.nearness(from + step * along));
        most = std::max(most, depths.nearness(from + step * along));
      }
      visit(from, to, most < least * (1 + mostStep));
    }
  }
}

/// The region that each is to become part of: the last of its lump, so that a thing takes clutter in.
std::vector<int> lumpsOf(const std::vector<Region>& regions, const cv::Mat1b& owners, const Depths& depths) {
  std::map<std::pair<uchar, uchar>, Contact> contacts;
  forEachContact(regions, owners, depths, [&](const cv::Point& from, const cv::Point& to, bool smooth) {
    Contact& contact = contacts[std::minmax(owners(from), owners(to))];
    ++contact.all;
    contact.smooth += smooth ? 1 : 0;
  });
  std::vector<int> lumps(regions.size());
  std::iota(lumps.begin(), lumps.end(), 0);
  for (const auto& [pair, contact] : contacts) {
    const Region& first = regions[pair.first];
    const Region& second = regions[pair.second];
    if (first.loose || second.loose || !second.matte) continue;
    if (contact.smooth < std::max<double>(leastContact, leastSmooth * contact.all)) continue;
    const auto [from, to] = std::minmax({lumps[pair.first], lumps[pair.second]});
    std::ranges::replace(lumps, from, to);
  }
  return lumps;
}

cv::Mat1b ownersAt(const Partition& partition, const cv::Size& size) {
  cv::Mat1b owners;
  cv::resize(partition.owners, owners, size, 0, 0, cv::INTER_NEAREST_EXACT);
  return owners;
}

/// The narrow places between things that were given to the plane behind them, but have neither its depth nor
/// its colour, as a gap between the slats of a chair would.
cv::Mat1b cracksOf(const std::vector<Region>& regions, const cv::Mat1b& owners, const Depths& depths,
                   const cv::Mat3b& picture) {
  cv::Mat3f colours;
  resized(picture, owners.size()).convertTo(colours, CV_32F);
  cv::Mat1b bare = cv::Mat1b::zeros(owners.size());
  cv::Mat1b before = bare.clone();
  for (size_t i = 0; i < regions.size(); ++i) {
    if (!regions[i].plane) continue;
    const cv::Mat1b owned = owners == static_cast<int>(i);
    bare |= owned;
    before |=
        owned & (depths.nearness > inverseDepthOf(*regions[i].plane, depths.camera) * (1 + leastLumpLead));
  }
  const cv::Mat1b narrow = bare & ~spread(spread(bare, -widestCrack), widestCrack + 2);
  const cv::Mat1b open = spread(bare, -2) & ~narrow;
  const cv::Mat3f behind = interpolated(blurredWithin(colours, open, 4), open);

  cv::Mat1i pieces;
  std::vector<double> votes(cv::connectedComponents(narrow & before, pieces));
  for (int i = 0; i < static_cast<int>(pieces.total()); ++i) {
    const double contrast =
        cv::norm(colours(i) - behind(i)) / (std::max(cv::norm(colours(i)), cv::norm(behind(i))) + 30);
    votes[pieces(i)] += contrast > leastContrast ? 1 : -1.5;
  }
  cv::Mat1b cracks(owners.size());
  for (int i = 0; i < static_cast<int>(pieces.total()); ++i)
    cracks(i) = pieces(i) > 0 && votes[pieces(i)] > 0 ? 255 : 0;
  return cracks;
}

/// Gives each crack to the region beside it.
void closeCracks(Partition& partition, const Depths& depths, const cv::Mat3b& picture) {
  const cv::Mat1b owners = ownersAt(partition, depths.nearness.size());
  const cv::Mat1b cracks = spread(cracksOf(partition.regions, owners, depths, picture), 1);
  // Planes come first, so any other region has a higher index.
  const auto planes = static_cast<int>(std::ranges::count_if(
      partition.regions, [](const Region& region) { return region.plane.has_value(); }));
  cv::Mat1b heirs = owners.clone();
  heirs.setTo(0, owners < planes);
  for (size_t i = 0; i < partition.regions.size(); ++i) {
    if (partition.regions[i].loose) heirs.setTo(0, owners == static_cast<int>(i));
  }
  for (int round = 0; round < 2 * widestCrack; ++round) {
    cv::Mat1b wider;
    cv::dilate(heirs, wider, cv::Mat());
    wider.copyTo(heirs, cracks & (heirs == 0));
  }
  heirs.setTo(0, ~cracks);

  cv::resize(heirs, heirs, partition.owners.size(), 0, 0, cv::INTER_NEAREST_EXACT);
  heirs.copyTo(partition.owners, (heirs > 0) & (partition.owners < planes));
}

}  // namespace

void lump(Partition& partition, const Depths& depths, const cv::Mat3b& picture) {
  closeCracks(partition, depths, picture);
  std::vector<Region>& regions = partition.regions;
  const std::vector<int> lumps = lumpsOf(regions, ownersAt(partition, depths.nearness.size()), depths);

  cv::Mat1b indices(1, 256, uchar{0});
  std::vector<Region> kept;
  for (int i = 0; i < std::ssize(regions); ++i) {
    if (lumps[i] != i) continue;
    indices(i) = static_cast<uchar>(kept.size());
    kept.push_back(regions[i]);
  }
  for (int i = 0; i < std::ssize(regions); ++i) {
    indices(i) = indices(lumps[i]);
    if (lumps[i] != i) kept[indices(i)].lumped = true;
  }
  cv::LUT(partition.owners, indices, partition.owners);
  regions = std::move(kept);
}

}  // namespace restage::orbit
