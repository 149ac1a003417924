#pragma once

#include "pipeline/stager.h"
#include "tests/support/studio.h"

namespace restage::testing {

using Ball = Studio::Ball;

inline const Ball red{-0.45, 2.1};
inline const Ball green{0.45, 1.9, 0.22, {0.1F, 0.6F, 0.1F}};

inline cv::Mat4b pixelsOf(const Photo& photo) {
  return toSrgb(photo.linear(photo.frame()));
}

/// A studio's photo, with each of its balls as an item.
struct Session {
  explicit Session(std::vector<Ball> balls, double gloss = 0)
      : Session(Studio{.balls = std::move(balls), .gloss = gloss}) {}
  explicit Session(Studio given) : studio(std::move(given)) {
    for (int i = 0; i < static_cast<int>(studio.balls.size()); ++i)
      edit.items.push_back({i + 1, studio.matte(i)});
  }

  void move(int index, const Ball& goal) {
    edit.items[index].pose.by = studio.shift(studio.balls[index], goal);
  }
  Stage stage(Quality quality = Quality::full) { return stager.prepare(edit, quality); }
  Frame frame() { return stage().draw(edit, photo.frame(), photo.size()); }
  cv::Mat4b picture() { return toSrgb(frame().image); }

  /// The mean level of one channel round the pixel that shows `point`.
  double levelAt(const cv::Mat4b& picture, const Vec3& point, int channel = 1) const {
    return cv::mean(picture(grown({cv::Point(studio.camera.project(point)), cv::Size(1, 1)}, 2)))[channel];
  }
  Vec3 shadowOf(const Ball& ball) const {
    return studio.centreOf(ball) - studio.sun * (ball.radius / studio.sun.dot(studio.up)) -
           Vec3::UnitX() * ball.radius * 0.7;
  }

  Studio studio;
  Photo photo = studio.photo();
  Stager stager{photo, studio.space(), nullptr};
  Edit edit;
};

inline cv::Mat4b truthOf(std::vector<Ball> balls, double gloss = 0) {
  return pixelsOf(Studio{.balls = std::move(balls), .gloss = gloss}.photo());
}

}  // namespace restage::testing
