#include "imaging/orbit/sheets.h"

#include <Eigen/Cholesky>
#include <opencv2/imgproc.hpp>

#include "core/interpolate.h"
#include "geometry/solid.h"
#include "imaging/orbit/extent.h"

namespace restage::orbit {
namespace {

// Lengths are in pixels of the depths.
constexpr double planeReach = 0.3;  // how far the charts of a plane leave the frame, as a share of it
constexpr double mostReach = 0.4;   // how far any other sheet continues, likewise
constexpr double thingSoftness =
    0.04;                          // the blur of its depth, as a share of its width; ripples would bend it
constexpr int overlap = 4;         // of two sheets that join without a step
constexpr float joinStep = 0.02F;  // in nearness, as a share, below which they do
constexpr float restStep = 0.06F;  // the same, within which a thing rests on what is larger
constexpr double rimWidth =
    0.002;  // that a surface loses to the blur of one before it, as a share of the frame

template <class Pixel>
cv::Mat_<Pixel> cut(const cv::Mat_<Pixel>& pixels, const cv::Rect& area) {
  return Placed<Pixel>{{}, pixels}.cut(area);
}

/// `nearness` continued from where it is `known` along its own slant, so that there is no kink.
cv::Mat1f continued(const cv::Mat1f& nearness, const cv::Mat1b& known, double softness) {
  const cv::Moments shape = cv::moments(known, true);
  const auto offset = [&](int y, int x) {
    return Vec3(x - shape.m10 / shape.m00, y - shape.m01 / shape.m00, 1);
  };
  Eigen::Matrix3d moments = Vec3(4 * shape.m00, 4 * shape.m00, 0).asDiagonal();
  Vec3 sums = Vec3::Zero();
  for (int y = 0; y < known.rows; ++y) {
    for (int x = 0; x < known.cols; ++x) {
      if (known(y, x) == 0) continue;
      moments += offset(y, x) * offset(y, x).transpose();
      sums += offset(y, x) * nearness(y, x);
    }
  }
  const Vec3 slant = moments.ldlt().solve(sums);
  cv::Mat1f flat(known.size());
  for (int y = 0; y < known.rows; ++y)
    for (int x = 0; x < known.cols; ++x) flat(y, x) = static_cast<float>(slant.dot(offset(y, x)));
  double least = 0;
  double most = 0;
  cv::minMaxLoc(nearness, &least, &most, nullptr, nullptr, known);
  cv::Mat1f result = cv::min(cv::max(flat + interpolated(nearness - flat, known), 0.7 * least), 1.5 * most);
  cv::GaussianBlur(result, result, {}, softness);
  return result;
}

class Tailor {
 public:
  Tailor(const Space& space, const Depths& depths, const Partition& partition)
      : space_(space),
        depths_(depths),
        partition_(partition),
        grid_{frameOf(space.camera.size), depths.camera.size},
        fine_{grid_.area, partition.owners.size()},
        frame_(frameOf(grid_.size)),
        front_(depths.nearness.clone()) {
    cv::resize(partition.owners, owners_, grid_.size, 0, 0, cv::INTER_NEAREST_EXACT);
  }

  /// The sheet of a region, with its place in space alone. All must be shaped before any is finished.
  Sheet shape(int index) {
    const Region& region = partition_.regions[index];
    Sheet sheet{region.plane, region.matte};
    const cv::Rect area = areaOf(index);
    if (!region.plane) {
      const cv::Mat1b known = cut(region.matte ? region.core : withOverlap(region.core), area);
      cv::Mat1f nearness = cut(depths_.nearness, area);
      double softness = region.matte ? 1.5 + thingSoftness * std::sqrt(cv::countNonZero(known)) : 1.5;
      if (const auto solid = solidOf(region)) {
        nearness =
            resample(cv::Mat1f(1 / solid->relief), {solid->bounds, solid->relief.size()}, grid_.part(area));
        softness = 1.5;
      }
      sheet.nearness = {grid_.part(area), cv::hasNonZero(known)
                                              ? continued(nearness, known, softness)
                                              : cv::Mat1f(area.size(), cv::mean(front_)[0])};
    }
    nearnessOf(sheet, area).copyTo(front_, owners_ == index);
    return sheet;
  }

  void finish(int index, const LinearImage& colours, Sheet& sheet) const {
    const cv::Rect area = areaOf(index);
    const cv::Mat1b own = owners_ == index;
    const auto [hidden, joined] = relationsOf(index, nearnessOf(sheet, area));
    const cv::Mat1b hem = joined & spread(own, overlap);

    cv::Mat1f inset = insetOf(own | hem, ~(own | hidden | joined), area);
    if (!sheet.plane) {
      cv::Mat1f distance;
      cv::distanceTransform(~cut(own, area), distance, cv::DIST_L2, cv::DIST_MASK_5);
      inset = cv::min(inset, cv::Mat1f(reachOf(index) - 2 - distance));
    }
    // Along its own outline the sheet ends where its coverage does, which is far more exact.
    cv::Mat1b open(area.size(), 255);
    const cv::Rect within = area & frame_;
    const cv::Mat1b behind = spread(hidden | joined, 2) & (own | hidden | joined);
    behind(within).copyTo(open(within - area.tl()));
    open = spread(open, 0) | (spread(~cut(cv::Mat1b(frame_.size(), 255), area), 2));
    sheet.extension.view = grid_.part(area);
    inset.convertTo(sheet.extension.pixels, CV_8U, 200, 100);
    sheet.extension.pixels &= open;

    const Mask& coverage = partition_.regions[index].coverage;
    sheet.coverage = {fine_.part(coverage.bounds()), coverage.pixels};
    sheet.seen = seenOf(index, hidden, hem);
    const cv::Mat1b pure = spread(own, -1.5);
    sheet.guess = {grid_.part(area),
                   mirrored(cut(colours, area), cut(cv::hasNonZero(pure) ? pure : own, area))};
  }

 private:
  /// The fitted shape of a thing, which is better than the depth's where the whole of it stands in sight.
  std::optional<Solid> solidOf(const Region& region) const {
    if (!region.matte || region.lumped) return std::nullopt;
    const Solid solid = fitSolid(space_, *region.matte);
    const bool isOnFloor = solid.support && space_.floor && solid.support->distance == space_.floor->distance;
    return region.loose || isOnFloor ? std::optional(solid) : std::nullopt;
  }

  int reachOf(int index) const {
    const int side = std::max(frame_.width, frame_.height);
    if (partition_.regions[index].plane) return cvRound(planeReach * side);
    return 8 + cvRound(std::min(mostReach * side, 1.2 * std::sqrt(cv::countNonZero(owners_ == index))));
  }

  cv::Rect areaOf(int index) const {
    const Region& region = partition_.regions[index];
    const cv::Rect bounds = grid_.touching(fine_.part(region.coverage.bounds()).area);
    return grown(region.plane ? frame_ : bounds | cv::boundingRect(region.core), reachOf(index));
  }

  /// `core` and the surface that runs on from it without a step.
  cv::Mat1b withOverlap(const cv::Mat1b& core) const {
    const cv::Mat1b smooth = ~depths_.steep & ~depths_.halo;
    cv::Mat1b known = core.clone();
    for (int i = 0; i < 3 * overlap; ++i) {
      cv::dilate(known, known, cv::Mat());
      known &= smooth | core;
    }
    return known;
  }

  /// Over the frame; zero outside `area`.
  cv::Mat1f nearnessOf(const Sheet& sheet, const cv::Rect& area) const {
    if (sheet.plane) return inverseDepthOf(*sheet.plane, depths_.camera);
    return Placed<float>{area.tl(), sheet.nearness.pixels}.cut(frame_);
  }

  /// Where another sheet hides one that has `nearness`, and where another runs on from it.
  std::pair<cv::Mat1b, cv::Mat1b> relationsOf(int index, const cv::Mat1f& nearness) const {
    cv::Mat1b hidden = cv::Mat1b::zeros(grid_.size);
    cv::Mat1b joined = cv::Mat1b::zeros(grid_.size);
    const Region& region = partition_.regions[index];
    for (int y = 0; y < frame_.height; ++y) {
      for (int x = 0; x < frame_.width; ++x) {
        const int owner = owners_(y, x);
        if (owner == index || nearness(y, x) <= 0) continue;
        const Region& other = partition_.regions[owner];
        const float lead = front_(y, x) / nearness(y, x) - 1;
        if (!region.matte && !other.matte && std::abs(lead) < joinStep) {
          joined(y, x) = 255;
        } else if (!region.plane && other.plane && space_.floor &&
                   other.plane->normal == space_.floor->normal) {
          continue;
        } else if (region.matte || other.matte) {
          hidden(y, x) = lead > (owner > index ? -restStep : restStep) ? 255 : 0;
        } else {
          hidden(y, x) = lead > 0 ? 255 : 0;
        }
      }
    }
    return {hidden, joined};
  }

  Chart<uchar> seenOf(int index, const cv::Mat1b& hidden, const cv::Mat1b& hem) const {
    const Mask& coverage = partition_.regions[index].coverage;
    const cv::Rect area =
        grown(coverage.bounds(), cvCeil(2 * overlap * fine_.scale() / grid_.scale())) & frameOf(fine_.size);
    const View view = fine_.part(area);
    const cv::Mat1b other = partition_.owners(area) != index;
    const cv::Mat1b own = owners_ == index;
    const cv::Mat1b near = spread(own, overlap) | hem;
    const cv::Mat1b foreign = resample(~near | hidden | (spread(hidden, 1.5) & own), grid_, view) > 127;
    const double rim = 1 + rimWidth * std::max(fine_.size.width, fine_.size.height);
    cv::Mat1b seen = ~spread(other & foreign, rim);
    cv::GaussianBlur(seen, seen, {3, 3}, 0);
    return {view, seen};
  }

  const Space& space_;
  const Depths& depths_;
  const Partition& partition_;
  View grid_;
  View fine_;
  cv::Rect frame_;
  cv::Mat1b owners_;
  cv::Mat1f front_;  ///< The nearness of each pixel's own sheet.
};

}  // namespace

std::vector<Sheet> sheetsOf(const Space& space, const Depths& depths, const Partition& partition,
                            const LinearImage& colours, const Job& job) {
  Tailor tailor(space, depths, partition);
  const int count = static_cast<int>(partition.regions.size());
  std::vector<Sheet> sheets;
  for (int index = 0; index < count; ++index) {
    job.check();
    sheets.push_back(tailor.shape(index));
  }
  for (int first = 0; first < count; first += 2) {
    job.check();
    cv::parallel_for_({first, std::min(first + 2, count)}, [&](const cv::Range& range) {
      for (int index = range.start; index < range.end; ++index) tailor.finish(index, colours, sheets[index]);
    });
  }
  return sheets;
}

}  // namespace restage::orbit
