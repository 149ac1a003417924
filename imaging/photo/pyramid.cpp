#include "imaging/photo/pyramid.h"

#include <array>
#include <opencv2/core/hal/hal.hpp>
#include <opencv2/core/hal/intrin.hpp>

#include "imaging/photo/rows.h"

namespace restage {
namespace {

/// Which pixels of a level each pixel of a result averages, along one axis.
struct Taps {
  /// The result's `count` pixels cover [start, start + extent) of the level's `limit`, measured between
  /// pixels' edges. A footprint is at least one pixel wide, which turns averaging into interpolation when
  /// enlarging.
  Taps(double start, double extent, int count, int limit) {
    const double step = extent / count;
    const double footprint = std::max(1.0, step);
    each = std::min(cvCeil(footprint) + 1, limit);
    weights = cv::Mat1f::zeros(count, each);
    for (int i = 0; i < count; ++i) {
      const double from = start + (i + 0.5) * step - footprint / 2;
      const double to = from + footprint;
      first.push_back(std::clamp(cvFloor(from), 0, limit - each));
      for (int pixel = cvFloor(from); pixel < to; ++pixel) {
        const double overlap = std::min<double>(to, pixel + 1) - std::max<double>(from, pixel);
        weights(i, std::clamp(pixel - first[i], 0, each - 1)) += overlap / footprint;
      }
    }
  }

  cv::Range reach() const { return {first.front(), first.back() + each}; }

  int each;
  std::vector<int> first;
  cv::Mat1f weights;
};

void resample(const Taps& taps, const cv::Vec4f* reached, cv::Vec4f* result) {
  const int each = taps.each;
  const float* weight = taps.weights[0];
  const int start = taps.first.front();
  for (const int first : taps.first) {
    const cv::Vec4f* source = reached + (first - start);
    cv::v_float32x4 sum = cv::v_setzero_f32();
    for (int i = 0; i < each; ++i)
      sum = cv::v_fma(cv::v_load(source[i].val), cv::v_setall_f32(*weight++), sum);
    cv::v_store((result++)->val, sum);
  }
}

/// Weights add up to 1 only within rounding, and callers tell opaque pixels by comparing with 1.
void restoreOpacity(cv::Vec4f* row, int count) {
  constexpr float nearlyOpaque = 1 - 1e-6F;
  for (int x = 0; x < count; ++x) {
    if (row[x][3] > nearlyOpaque) row[x][3] = 1;
  }
}

}  // namespace

PhotoPyramid::PhotoPyramid(cv::Mat samples, const Colour& colour, const Job& job)
    : colour_(colour), levels_{std::move(samples)} {
  if (!colour.isQuick()) {
    converted_.create(levels_[0].size());
    forRows(converted_.size(), job, [&](const cv::Range& rows) {
      for (int y = rows.start; y < rows.end; ++y) colour.toLinear(levels_[0].row(y), converted_[y]);
    });
  }
  // Below this, the padding of odd sizes would outweigh the work saved.
  constexpr int smallestHalved = 64;
  while (std::min(levels_.back().cols, levels_.back().rows) >= smallestHalved) addHalving(job);
}

void PhotoPyramid::addHalving(const Job& job) {
  const int level = static_cast<int>(levels_.size()) - 1;
  const cv::Size from = levels_.back().size();
  cv::Mat half((from.height + 1) / 2, (from.width + 1) / 2, CV_16FC4);
  forRows(half.size(), job, [&](const cv::Range& rows) {
    cv::Mat4f pair(2, from.width + 1);
    cv::Vec4f *upper = pair[0], *lower = pair[1];
    for (int y = rows.start; y < rows.end; ++y) {
      for (int i = 0; i < 2; ++i) {
        read(level, std::min(2 * y + i, from.height - 1), {0, from.width}, pair[i]);
        pair(i, from.width) = pair(i, from.width - 1);
      }
      for (int x = 0; x < half.cols; ++x) {
        const auto sum = cv::v_add(cv::v_add(cv::v_load(upper[2 * x].val), cv::v_load(upper[2 * x + 1].val)),
                                   cv::v_add(cv::v_load(lower[2 * x].val), cv::v_load(lower[2 * x + 1].val)));
        cv::v_store(upper[x].val, cv::v_mul(sum, cv::v_setall_f32(0.25F)));
      }
      cv::hal::cvt32f16f(upper->val, half.ptr<cv::hfloat>(y), 4 * half.cols);
    }
  });
  levels_.push_back(half);
}

void PhotoPyramid::read(int level, int y, const cv::Range& columns, cv::Vec4f* light) const {
  if (level > 0) {
    cv::hal::cvt16f32f(levels_[level].ptr<cv::hfloat>(y, columns.start), light->val, 4 * columns.size());
  } else if (converted_.empty()) {
    colour_.toLinear(levels_[0](cv::Range(y, y + 1), columns), light);
  } else {
    std::copy_n(converted_[y] + columns.start, columns.size(), light);
  }
}

LinearImage PhotoPyramid::sample(const cv::Rect& area, const cv::Size& size) const {
  if (area.empty() || size.empty()) return {};
  CV_Assert((area & frameOf(levels_[0].size())) == area);
  LinearImage result(size);
  if (size == area.size()) {
    forRows(size, {}, [&](const cv::Range& rows) {
      for (int y = rows.start; y < rows.end; ++y) read(area.y + y, {area.x, area.br().x}, result[y]);
    });
    return result;
  }

  int level = 0;
  for (int shrink = std::min(area.width / size.width, area.height / size.height); shrink > 1; shrink /= 2)
    ++level;
  level = std::min(level, static_cast<int>(levels_.size()) - 1);
  const double scale = 1.0 / (1 << level);
  const Taps across(area.x * scale, area.width * scale, size.width, levels_[level].cols);
  const Taps down(area.y * scale, area.height * scale, size.height, levels_[level].rows);

  forRows(size, {}, [&](const cv::Range& rows) {
    // Successive rows of the result share at most two of the level's, so each is read and narrowed once.
    std::vector<cv::Vec4f> wide(across.reach().size());
    cv::Mat4f narrowed(2, size.width);
    std::array held{-1, -1};
    for (int y = rows.start; y < rows.end; ++y) {
      std::fill_n(result[y]->val, 4 * size.width, 0.F);
      for (int i = 0; i < down.each; ++i) {
        if (down.weights(y, i) == 0) continue;
        const int source = down.first[y] + i;
        if (std::exchange(held[source % 2], source) != source) {
          read(level, source, across.reach(), wide.data());
          resample(across, wide.data(), narrowed[source % 2]);
        }
        cv::scaleAdd(narrowed.row(source % 2), down.weights(y, i), result.row(y), result.row(y));
      }
      restoreOpacity(result[y], size.width);
    }
  });
  return result;
}

}  // namespace restage
