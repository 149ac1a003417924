#pragma once

#include <span>
#include <vector>

#include "geometry/camera.h"
#include "imaging/draft/view.h"

namespace restage {

/// Triangles in space.
struct Shell {
  std::vector<Vec3> points;
  std::vector<cv::Vec3i> triangles;  ///< Counter-clockwise seen from outside.

  /// The unit normal at each point, averaged with its neighbours' `rounds` times.
  std::vector<Vec3> normals(int rounds) const;

  /// Replaces each point's value by the mean over the triangles that it is part of.
  template <class Value>
  void smooth(std::vector<Value>& values) const {
    std::vector<Value> sums = values;
    std::vector<int> counts(values.size(), 1);
    for (const cv::Vec3i& triangle : triangles) {
      const Value sum = values[triangle[0]] + values[triangle[1]] + values[triangle[2]];
      for (const int corner : triangle.val) {
        sums[corner] += sum;
        counts[corner] += 3;
      }
    }
    for (size_t i = 0; i < values.size(); ++i) values[i] = sums[i] / counts[i];
  }
};

/// The nearest triangle at each sample of a view.
class Fragments {
 public:
  /// `points` are in the frame of `camera`, and in front of it. `triangles` must outlive the result.
  Fragments(std::span<const Vec3> points, std::span<const cv::Vec3i> triangles, const Camera& camera,
            const View& view);

  /// Its index; negative where there is none.
  int triangle(int y, int x) const { return indices_(y, x); }
  /// z; infinity where there is no triangle.
  const cv::Mat1f& depth() const { return depth_; }

  /// The value at a sample that has a triangle, from those that `valueAt` gives for its corners' indices.
  template <class ValueAt>
  auto mix(int y, int x, const ValueAt& valueAt) const {
    using Value = std::decay_t<decltype(valueAt(0))>;
    const cv::Vec3i& corners = triangles_[indices_(y, x)];
    const cv::Vec2f& weights = weights_(y, x);
    return Value(valueAt(corners[0]) * (1 - weights[0] - weights[1]) + valueAt(corners[1]) * weights[0] +
                 valueAt(corners[2]) * weights[1]);
  }

  /// 1 well inside the triangles, falling to 0 at their outline, which is otherwise jagged.
  cv::Mat1f softCoverage() const;

 private:
  void draw(int index, const cv::Point3d& a, const cv::Point3d& b, const cv::Point3d& c,
            const cv::Range& rows);

  std::span<const cv::Vec3i> triangles_;
  cv::Mat1i indices_;
  cv::Mat2f weights_;  ///< Of the second and third corners.
  cv::Mat1f depth_;
};

}  // namespace restage
