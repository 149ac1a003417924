#pragma once

#include <Eigen/Geometry>
#include <cmath>
#include <memory>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "geometry/space.h"
#include "imaging/photo.h"
#include "imaging/srgb.h"

namespace restage::testing {

/// Balls on a tiled floor before a wall, under a sun and a sky, ray-traced with their true geometry.
struct Studio {
  struct Ball {
    double right = 0;  ///< Metres along the floor from the camera.
    double ahead = 2;
    double radius = 0.2;
    cv::Vec3f colour{0.7F, 0.1F, 0.1F};
    double lift = 0;
  };

  std::vector<Ball> balls;
  Camera camera{{384, 288}, 400, {191.5, 143.5}};
  Vec3 up{0, -std::cos(0.42), -std::sin(0.42)};
  Vec3 forward{0, -std::sin(0.42), std::cos(0.42)};
  Plane floor{up, 1};
  Plane wall{-forward, 4.5};
  Vec3 sun = (up + Vec3::UnitX() * 0.9 - forward * 0.3).normalized();

  double gloss = 0;          ///< The share of the balls' light that the floor mirrors.
  double awning = HUGE_VAL;  ///< What the sun would throw farther right than this on the floor lies in shade.

  Vec3 footOf(const Ball& ball) const { return -up + Vec3::UnitX() * ball.right + forward * ball.ahead; }
  Vec3 centreOf(const Ball& ball) const { return footOf(ball) + up * (ball.radius + ball.lift); }

  /// The shift in pixels that takes `ball` to where `moved` stands.
  cv::Point2d shift(const Ball& ball, const Ball& moved) const {
    return camera.project(footOf(moved)) - camera.project(footOf(ball));
  }

  Photo photo(const Eigen::Isometry3d& photoFromView = Eigen::Isometry3d::Identity()) const {
    constexpr int fine = 2;
    const Camera sharper = camera.resizedTo(camera.size * fine);
    LinearImage image(sharper.size);
    image.forEach([&](cv::Vec4f& pixel, const int* at) {
      const Vec3 ray = photoFromView.linear() * sharper.ray(cv::Point(at[1], at[0]));
      const Hit hit = trace(ray, photoFromView.translation());
      cv::Vec3f colour = shade(hit);
      if (gloss > 0 && hit.normal == up) {
        const Hit mirrored = trace(ray - 2 * ray.dot(up) * up, hit.point + up * 1e-4);
        colour += (mirrored.ball < 0 ? cv::Vec3f::all(0.3F) : shade(mirrored)) * gloss;
      }
      pixel = {colour[0], colour[1], colour[2], 1};
    });
    image = resized(image, camera.size);
    cv::Mat1f grain(camera.size);
    cv::RNG(7).fill(grain, cv::RNG::NORMAL, 1, 0.015);
    image.forEach(
        [&](cv::Vec4f& pixel, const int* at) { pixel = pixel.mul({grain(at), grain(at), grain(at), 1}); });
    cv::Mat3b pixels;
    cv::cvtColor(toSrgb(image), pixels, cv::COLOR_RGBA2RGB);
    return Photo::fromSrgb(pixels);
  }

  std::shared_ptr<const Space> space() const {
    cv::Mat1f depth(camera.size);
    depth.forEach([&](float& z, const int* at) {
      z = static_cast<float>(trace(camera.ray(cv::Point(at[1], at[0]))).point.z());
    });
    return std::make_shared<Space>(camera, floor, depth, true);
  }

  /// What shows of balls[index].
  std::shared_ptr<const Mask> matte(int index) const {
    const Camera sharper = camera.resizedTo(camera.size * 2);
    cv::Mat1b covered(sharper.size);
    covered.forEach([&](uchar& value, const int* at) {
      value = trace(sharper.ray(cv::Point(at[1], at[0]))).ball == index ? 255 : 0;
    });
    return std::make_shared<Mask>(trimmed({{}, resized(covered, camera.size)}));
  }

 private:
  struct Hit {
    Vec3 point;
    Vec3 normal;
    int ball = -1;
  };

  /// How far along the unit `direction` from `origin` the ball begins; negative if it is missed.
  double meet(const Ball& ball, const Vec3& origin, const Vec3& direction) const {
    const Vec3 offset = centreOf(ball) - origin;
    const double along = offset.dot(direction);
    const double inside = ball.radius * ball.radius - offset.squaredNorm() + along * along;
    return inside < 0 ? -1 : along - std::sqrt(inside);
  }

  Hit trace(const Vec3& ray, const Vec3& eye = Vec3::Zero()) const {
    const Vec3 direction = ray.normalized();
    Hit hit;
    double nearest = 1e9;
    for (const Plane& plane : {wall, floor}) {
      const double along = -plane.heightOf(eye) / plane.normal.dot(direction);
      if (along <= 0 || along >= nearest) continue;
      nearest = along;
      hit = {eye + direction * along, plane.normal};
    }
    for (int i = 0; i < static_cast<int>(balls.size()); ++i) {
      const double along = meet(balls[i], eye, direction);
      if (along <= 0 || along >= nearest) continue;
      nearest = along;
      hit = {eye + direction * along, (eye + direction * along - centreOf(balls[i])).normalized(), i};
    }
    return hit;
  }

  cv::Vec3f shade(const Hit& hit) const {
    const auto joint = [](double along) { return std::abs(std::remainder(along, 0.35)) < 0.008; };
    cv::Vec3f colour(0.35F, 0.45F, 0.55F);
    if (hit.ball >= 0) colour = balls[hit.ball].colour;
    if (hit.normal == up)
      colour =
          cv::Vec3f(0.6F, 0.55F, 0.45F) * (joint(hit.point.x()) || joint(hit.point.dot(forward)) ? 0.6 : 1);
    double direct = std::max(0.0, hit.normal.dot(sun));
    for (const Ball& ball : balls) direct *= meet(ball, hit.point + hit.normal * 1e-4, sun) > 0 ? 0 : 1;
    if (hit.point.x() - sun.x() * floor.heightOf(hit.point) / sun.dot(up) > awning) direct = 0;
    return colour * (0.3 + 0.8 * direct);
  }
};

}  // namespace restage::testing
