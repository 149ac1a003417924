#include "imaging/shadow/lights.h"

#include <Eigen/Cholesky>
#include <Eigen/Geometry>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "core/interpolate.h"
#include "imaging/draft/sampling.h"
#include "imaging/shadow/refine.h"

namespace restage {
namespace {

constexpr float oneDegree = std::numbers::pi_v<float> / 180;
constexpr float lowestLight = 11 * oneDegree;
constexpr int mostLights = 4;          // besides the ambient one
constexpr float leastClarity = 0.22F;  // for there to be any but that
constexpr float usualAmbient = 0.45F;
constexpr int trendTerms = 3;  // for each plane: a level and two slopes

/// Direction `i` of `count` that spiral evenly out from `axis`; `angle` is the polar angle of this one.
Vec3f spiral(const Vec3f& axis, int i, float angle) {
  constexpr float goldenAngle = 2.39996323F;
  const Vec3f across = axis.unitOrthogonal();
  const float turn = goldenAngle * static_cast<float>(i);
  return axis * std::cos(angle) +
         (across * std::cos(turn) + axis.cross(across) * std::sin(turn)) * std::sin(angle);
}

float middleOf(int i, int count) {
  return (static_cast<float>(i) + 0.5F) / static_cast<float>(count);
}

/// Directions of equal solid angle over the sky.
std::vector<Vec3f> skyDirections(const Vec3f& up, int count) {
  std::vector<Vec3f> directions(count);
  for (int i = 0; i < count; ++i) {
    directions[i] = spiral(up, i, std::acos(1 - middleOf(i, count) * (1 - std::sin(lowestLight))));
  }
  return directions;
}

/// Samples of the ground, and how much darker each is than its surroundings.
struct Evidence {
  std::vector<Vec3f> points;
  Eigen::VectorXf darkness;
  Eigen::VectorXf weights;
  Eigen::MatrixXf trend;  ///< Slow changes of brightness that need no shadow to explain them.
};

/// From 1 where `point` is much closer to the proxy than to any rival, to near 0 where it is the other way
/// round.
float ownership(const Proxy& proxy, const std::vector<Proxy>& rivals, const Vec3f& point) {
  const auto nearness = [&](const Proxy& one) {
    return std::pow(one.radius / ((point - one.centre).norm() + 1e-6F), 4.0F);
  };
  float others = 0;
  for (const Proxy& rival : rivals) others = std::max(others, nearness(rival));
  return 0.15F + nearness(proxy) / (nearness(proxy) + others);
}

/// The logarithm of the ground's colour, blurred just enough to quieten its pattern.
cv::Mat3f quietened(const Ground& ground) {
  constexpr float quiet = 0.04F;
  cv::Mat3f logColour = logOf(ground.colour);
  if (!cv::hasNonZero(ground.bare)) return logColour;
  cv::Mat3f smooth = blurredWithin(logColour, ground.bare, 0.6);
  for (const double width : {1.2, 2.4, 4.0}) {
    const cv::Mat3f smoother = blurredWithin(logColour, ground.bare, width);
    if (quantile(cv::abs(greyOf(smooth - smoother)), ground.bare, 0.75) < quiet / width) break;
    smooth = smoother;
  }
  return smooth;
}

Evidence gatherEvidence(const Proxy& proxy, const std::vector<Proxy>& rivals, const Ground& ground) {
  const cv::Mat3f logColour = quietened(ground);
  const double reach = std::max(ground.view.size.width, ground.view.size.height) / 4.0;
  const cv::Mat3f level = litLevel(logColour, ground.labels, ground.bare, reach);
  const cv::Mat1b usable =
      ground.bare & ~spread(oddlyColoured(logColour, level, ground.bare, cv::Vec3f::all(1), 3), 2);
  cv::Mat1f light;
  cv::exp(greyOf(logColour - level), light);
  cv::Mat1f darkness = 1 - cv::min(light, 1.6);
  darkness.setTo(0, ~usable);
  const cv::Mat1f attached = attachedDarkness(darkness, spread(ground.object | ground.others, 3));

  // Samples thin out with distance from the object, where a shadow is fainter and less surely its own.
  constexpr double wanted = 5000;
  cv::Mat1f chance = cv::Mat1f::zeros(ground.view.size);
  forEachSample(chance.size(), [&](int y, int x) {
    const float distance = (ground.point(y, x) - proxy.centre).norm() / (1.5F * proxy.radius);
    if (usable(y, x) != 0 && ground.points(y, x)[2] > 0)
      chance(y, x) = 1 / (1 + distance * distance * distance);
  });
  chance *= wanted / std::max(cv::sum(chance)[0], 1e-9);
  cv::RNG random(1);
  std::vector<cv::Point> chosen;
  for (int y = 0; y < chance.rows; ++y) {
    for (int x = 0; x < chance.cols; ++x) {
      if (random.uniform(0.0F, 1.0F) < chance(y, x)) chosen.emplace_back(x, y);
    }
  }

  const auto count = static_cast<Eigen::Index>(chosen.size());
  Evidence evidence{{}, Eigen::VectorXf(count), Eigen::VectorXf(count), Eigen::MatrixXf(count, trendTerms)};
  for (Eigen::Index i = 0; i < count; ++i) {
    const cv::Point at = chosen[i];
    evidence.points.push_back(ground.point(at.y, at.x));
    evidence.darkness[i] = darkness(at);
    evidence.weights[i] = std::max(1.0F, chance(at)) * ownership(proxy, rivals, evidence.points.back());
    evidence.weights[i] *= 1.02F - ramp(darkness(at) - attached(at), 0.1, 0.25);
    evidence.trend.row(i) << 1, middleOf(at.x, chance.cols) - 0.5F, middleOf(at.y, chance.rows) - 0.5F;
  }
  evidence.weights /= evidence.weights.sum();
  return evidence;
}

/// Lights to choose from, each with the shade that it would give at every sample.
struct Candidates {
  std::vector<Light> lights;  ///< The ambient one first.
  Eigen::MatrixXf shades;
};

Candidates listCandidates(const Proxy& proxy, const std::vector<Proxy>& rivals, const Evidence& evidence,
                          const Vec3f& up, const Job& job) {
  const std::vector<Vec3f> sky = skyDirections(up, 1000);
  const auto skyCount = static_cast<int>(sky.size());
  Eigen::MatrixXf shaded(evidence.darkness.size(), skyCount);
  cv::parallel_for_({0, skyCount}, [&](const cv::Range& range) {
    for (int d = range.start; d < range.end; ++d) {
      const Silhouette silhouette(proxy, sky[d]);
      for (Eigen::Index i = 0; i < shaded.rows(); ++i)
        shaded(i, d) = silhouette.shades(evidence.points[i]) ? 1 : 0;
      // A true light gives every object a shadow, and their shadows then need no lights of their own.
      for (const Proxy& rival : rivals) {
        const Silhouette other(rival, sky[d]);
        for (Eigen::Index i = 0; i < shaded.rows(); ++i) {
          if (other.shades(evidence.points[i])) shaded(i, d) = 1;
        }
      }
    }
  });
  job.check();

  Candidates candidates;
  candidates.lights.push_back({up, Light::ambient});
  for (const auto& [spread, count] :
       {std::pair{1.5F, skyCount}, {4.0F, 500}, {8.0F, 200}, {15.0F, 70}, {28.0F, 24}}) {
    for (const Vec3f& toward : skyDirections(up, count))
      candidates.lights.push_back({toward, spread * oneDegree});
  }
  candidates.shades.setZero(shaded.rows(), static_cast<Eigen::Index>(candidates.lights.size()));
  cv::parallel_for_({0, static_cast<int>(candidates.lights.size())}, [&](const cv::Range& range) {
    for (int k = range.start; k < range.end; ++k) {
      const Light& light = candidates.lights[k];
      float total = 0;
      for (int d = 0; d < skyCount; ++d) {
        const float off = (1 - sky[d].dot(light.toward)) / (light.spread * light.spread);
        if (off > 3.5F) continue;
        const float weight = light.spread == Light::ambient ? sky[d].dot(up) : std::exp(-off);
        candidates.shades.col(k) += weight * shaded.col(d);
        total += weight;
      }
      candidates.shades.col(k) /= std::max(total, 1e-9F);
    }
  });
  return candidates;
}

/// A choice among the candidates, fitted to the evidence.
struct Fit {
  std::vector<int> chosen;
  Eigen::MatrixXf terms;     ///< The trend, then the chosen shades.
  Eigen::VectorXf shares;    ///< Of the terms.
  Eigen::VectorXf residual;  ///< The darkness left unexplained.
  Eigen::VectorXf weights;   ///< The evidence's, with outliers turned down.
  float loss = 0;
};

Fit fitShares(const Evidence& evidence, const Candidates& candidates, std::vector<int> chosen) {
  // Where the ground tells nothing, as on a black mat, an object still keeps some of the sky from it.

  constexpr float ambientPull = 2e-4F;
  constexpr float outlier = 0.25F;
  Fit fit{.chosen = std::move(chosen), .weights = evidence.weights};
  fit.terms.resize(evidence.darkness.size(), trendTerms + static_cast<Eigen::Index>(fit.chosen.size()));
  fit.terms << evidence.trend, candidates.shades(Eigen::placeholders::all, fit.chosen);
  fit.shares.setZero(fit.terms.cols());
  for (int round = 0; round < 4; ++round) {
    const Eigen::MatrixXf weighted = fit.weights.asDiagonal() * fit.terms;
    Eigen::MatrixXf normal = weighted.transpose().lazyProduct(fit.terms);
    Eigen::VectorXf goal = weighted.transpose() * evidence.darkness;
    normal.diagonal().array() += 1e-6F;
    if (!fit.chosen.empty()) {
      normal(trendTerms, trendTerms) += ambientPull;
      goal[trendTerms] += ambientPull * usualAmbient;
    }
    for (int sweep = 0; sweep < 200; ++sweep) {
      for (Eigen::Index k = 0; k < goal.size(); ++k) {
        fit.shares[k] += (goal[k] - normal.col(k).dot(fit.shares)) / normal(k, k);
        if (k >= trendTerms) fit.shares[k] = std::clamp(fit.shares[k], 0.0F, 1.0F);
      }
    }
    fit.residual = evidence.darkness - fit.terms * fit.shares;
    const Eigen::ArrayXf stretch = (1 + (fit.residual.array() / outlier).square()).sqrt();
    fit.weights = evidence.weights.array() / stretch;
    fit.loss = (evidence.weights.array() * (stretch - 1)).sum();
  }
  return fit;
}

/// The candidate that would explain most of what `fit` leaves.
int bestAddition(const Candidates& candidates, const Fit& fit) {
  const Eigen::MatrixXf weighted = fit.weights.asDiagonal() * fit.terms;
  Eigen::MatrixXf normal = weighted.transpose().lazyProduct(fit.terms);
  normal.diagonal().array() += 1e-6F;
  const Eigen::LDLT<Eigen::MatrixXf> solver(normal);
  const Eigen::VectorXf pull = fit.weights.cwiseProduct(fit.residual);
  Eigen::VectorXf gains = Eigen::VectorXf::Zero(candidates.shades.cols());
  cv::parallel_for_({1, static_cast<int>(gains.size())}, [&](const cv::Range& range) {
    for (int k = range.start; k < range.end; ++k) {
      const auto shade = candidates.shades.col(k);
      const float agreement = shade.dot(pull);
      if (agreement <= 0) continue;
      const Eigen::VectorXf overlap = weighted.transpose() * shade;
      const float novelty = shade.cwiseAbs2().dot(fit.weights) - overlap.dot(solver.solve(overlap));
      // A grazing light's shadow is long enough to meet some dark patch by chance, and little light comes
      // from there.
      const float plausibility =
          ramp(candidates.lights[k].toward.dot(candidates.lights[0].toward), 0.05, 0.6);
      gains[k] = plausibility * agreement * agreement / (std::max(novelty, 0.0F) + 1e-3F);
    }
  });
  int best = 0;
  gains.maxCoeff(&best);
  return best;
}

}  // namespace

std::vector<Vec3f> directionsOf(const Light& light, const Vec3f& up, int most) {
  const int count = std::min(most, std::max(16, static_cast<int>(light.spread / oneDegree * 10)));
  std::vector<Vec3f> directions;
  for (int i = 0; i < count; ++i) {
    const float part = middleOf(i, count);
    const Vec3f direction = light.spread == Light::ambient
                                ? spiral(up, i, std::asin(std::sqrt(part) * std::cos(lowestLight)))
                                : spiral(light.toward, i, light.spread * std::sqrt(-2 * std::log(1 - part)));
    if (direction.dot(up) > std::sin(lowestLight) / 2) directions.push_back(direction);
  }
  return directions;
}

FittedLights fitLights(const Proxy& proxy, const std::vector<Proxy>& rivals, const Ground& ground,
                       const Vec3f& up, const Job& job) {
  const Evidence evidence = gatherEvidence(proxy, rivals, ground);
  const Candidates candidates = listCandidates(proxy, rivals, evidence, up, job);
  Fit fit = fitShares(evidence, candidates, {0});
  // A light must earn its place, or every stain near the object would become its shadow.
  constexpr float leastGain = 0.07F;
  for (int light = 0; light < mostLights && !evidence.points.empty(); ++light) {
    job.check();
    std::vector<int> chosen = fit.chosen;
    chosen.push_back(bestAddition(candidates, fit));
    Fit wider = fitShares(evidence, candidates, chosen);
    if (wider.loss > fit.loss * (1 - (light == 0 ? leastGain / 3 : leastGain))) break;
    fit = std::move(wider);
  }

  const float plainLoss = fitShares(evidence, candidates, {}).loss + 1e-9F;

  // Among clutter some light always fits a little. Its shadow would be a false one.
  if (fit.loss > plainLoss * (1 - leastClarity)) {
    fit = fitShares(evidence, candidates, {0});
    fit.shares[trendTerms] = std::clamp(fit.shares[trendTerms], usualAmbient - 0.1F, usualAmbient + 0.2F);
  }

  std::vector<Light> lights;
  const float total = std::max(1.0F, fit.shares.tail(fit.chosen.size()).sum() / 0.97F);
  for (size_t k = 0; k < fit.chosen.size(); ++k) {
    Light light = candidates.lights[fit.chosen[k]];
    light.share = fit.shares[trendTerms + static_cast<Eigen::Index>(k)] / total;
    if (light.share > 0.01F) lights.push_back(light);
  }
  return {{lights, up}, evidence.points.empty() ? 0 : 1 - fit.loss / plainLoss};
}

cv::Mat1f renderDensity(const Proxy& proxy, const Lighting& lighting, const cv::Mat3f& points, const Job& job,
                        int mostPerLight) {
  cv::Mat1f shade = cv::Mat1f::zeros(points.size());
  for (const Light& light : lighting.lights) {
    job.check();
    const std::vector<Vec3f> directions = directionsOf(light, lighting.up, mostPerLight);
    std::vector<Silhouette> silhouettes(directions.size());
    cv::parallel_for_({0, static_cast<int>(directions.size())}, [&](const cv::Range& range) {
      for (int d = range.start; d < range.end; ++d) silhouettes[d] = Silhouette(proxy, directions[d]);
    });
    const float part = light.share / static_cast<float>(std::max<size_t>(silhouettes.size(), 1));
    forEachSample(points.size(), [&](int y, int x) {
      const Vec3f point(points(y, x).val);
      if (point.z() <= 0) return;
      const auto shading =
          std::ranges::count_if(silhouettes, [&](const auto& one) { return one.shades(point); });
      shade(y, x) += part * static_cast<float>(shading);
    });
  }
  cv::GaussianBlur(shade, shade, {}, 1);
  cv::log(cv::max(1 - shade, 0.03), shade);
  return -shade;
}

}  // namespace restage
