#include "imaging/fill/membrane.h"

#include <Eigen/SparseCholesky>
#include <algorithm>

namespace restage::fill {
namespace {

constexpr int iterations = 24;
constexpr double anchoring = 1e-6;  // holds down a part that no spring ties to the ground

using Values = Eigen::Matrix<float, Eigen::Dynamic, 4, Eigen::RowMajor>;

/// The springs' equations, and their exact solution for values that are equal within each group.
class System {
 public:
  System(const std::vector<Spring>& springs, const std::vector<int>& groups)
      : springs_(springs), groups_(groups), diagonal_(Eigen::VectorXf::Constant(groups.size(), anchoring)) {
    std::vector<Eigen::Triplet<double>> entries;
    Eigen::VectorXd sums = Eigen::VectorXd::Zero(std::ranges::max(groups) + 1);
    for (const int group : groups) sums[group] += anchoring;
    for (const Spring& spring : springs) {
      const int from = groups[spring.from];
      const int to = spring.to == Spring::ground ? Spring::ground : groups[spring.to];
      diagonal_[spring.from] += spring.stiffness;
      if (to != Spring::ground) diagonal_[spring.to] += spring.stiffness;
      if (from == to) continue;
      sums[from] += spring.stiffness;
      if (to == Spring::ground) continue;
      sums[to] += spring.stiffness;
      entries.emplace_back(std::max(from, to), std::min(from, to), -spring.stiffness);
    }
    for (int i = 0; i < sums.size(); ++i) entries.emplace_back(i, i, sums[i]);
    Eigen::SparseMatrix<double> matrix(sums.size(), sums.size());
    matrix.setFromTriplets(entries.begin(), entries.end());
    coarse_.compute(matrix);
  }

  /// The force on each value when each spring is stretched by `stretchOf` it.
  template <class Stretch>
  Values forces(Values result, const Stretch& stretchOf) const {
    for (const Spring& spring : springs_) {
      const Eigen::RowVector4f force = spring.stiffness * stretchOf(spring);
      result.row(spring.from) += force;
      if (spring.to != Spring::ground) result.row(spring.to) -= force;
    }
    return result;
  }

  Values times(const Values& values) const {
    return forces(values * anchoring, [&](const Spring& spring) -> Eigen::RowVector4f {
      if (spring.to == Spring::ground) return values.row(spring.from);
      return values.row(spring.from) - values.row(spring.to);
    });
  }

  Values solvedRoughly(const Values& forces) const {
    Eigen::MatrixX4d sums = Eigen::MatrixX4d::Zero(coarse_.rows(), 4);
    for (int i = 0; i < forces.rows(); ++i) sums.row(groups_[i]) += forces.row(i).cast<double>();
    const Values solved = coarse_.solve(sums).eval().cast<float>();
    return solved(groups_, Eigen::indexing::all);
  }

  Values preconditioned(const Values& forces) const {
    return solvedRoughly(forces) + diagonal_.cwiseInverse().asDiagonal() * forces;
  }

 private:
  const std::vector<Spring>& springs_;
  const std::vector<int>& groups_;
  Eigen::VectorXf diagonal_;
  Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> coarse_;
};

Values conjugateGradients(const System& system, Values residual) {
  Values values = Values::Zero(residual.rows(), 4);
  Values direction = values;
  float before = 1;
  for (int i = 0; i < iterations; ++i) {
    const Values descent = system.preconditioned(residual);
    const float now = descent.cwiseProduct(residual).sum();
    if (now < 1e-10F) break;
    direction = descent + now / before * direction;
    const Values response = system.times(direction);
    const float length = now / direction.cwiseProduct(response).sum();
    values += length * direction;
    residual -= length * response;
    before = now;
  }
  return values;
}

}  // namespace

std::vector<cv::Vec4f> relaxed(const std::vector<Spring>& springs, const std::vector<int>& groups,
                               bool rough) {
  const System system(springs, groups);
  const Values forces = system.forces(Values::Zero(groups.size(), 4), [](const Spring& spring) {
    return Eigen::RowVector4f(spring.step.val);
  });
  std::vector<cv::Vec4f> result(groups.size());
  Values::Map(result.front().val, forces.rows(), 4) =
      rough ? system.solvedRoughly(forces) : conjugateGradients(system, forces);
  return result;
}

}  // namespace restage::fill
