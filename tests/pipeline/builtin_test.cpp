#include <gmock/gmock.h>

#include "pipeline/denoiser.h"
#include "pipeline/engines/light_forecast.h"
#include "tests/support/session.h"

namespace restage::testing {
namespace {

/// The first hides most of the second's shadow.
const Ball screen{0, 1.95}, screened{0.38, 2.45, 0.2, {0.1F, 0.6F, 0.1F}};

Frame relitFrame(Session& session) {
  const Stage stage = session.stage();
  const EngineSettings settings{.engine = "builtin"};
  Edit edit = session.edit;
  edit.finishes =
      Denoiser()
          .render(*chooseEngine(settings, demandOf(edit)), settings, stage, *session.studio.space(), edit)
          .finishes;
  return stage.draw(edit, session.photo.frame(), session.photo.size());
}

TEST(LightForecast, CastsTheOldAndNewShadowsAndANeighboursHiddenOne) {
  const Ball goal{-0.5, 1.7};
  Session session({screen, screened});
  session.move(0, goal);
  const LightForecast forecast(session.stage().parts(), session.edit, View::of(session.photo.frame()));
  const auto shadowPixel = [&](const Ball& ball) {
    return cv::Point(session.studio.camera.project(session.shadowOf(ball)));
  };
  EXPECT_GT(forecast.oldShadow(shadowPixel(screen)), 0.5);
  EXPECT_GT(forecast.newShadow(shadowPixel(goal)), 0.5);
  EXPECT_LT(forecast.newShadow(shadowPixel(screen)), 0.2);
  ASSERT_EQ(session.edit.items[0].matte->cut({shadowPixel(screened), cv::Size(1, 1)})(0, 0), 255);
  EXPECT_GT(forecast.othersShadow(shadowPixel(screened)), 0.5);
  EXPECT_LT(forecast.othersShadow(shadowPixel(goal)), 0.2);
}

TEST(BuiltInWeights, BringBackAShadowThatARemovedThingHid) {
  Session session({screen, screened});
  session.edit.items[0].removed = true;
  const cv::Mat4b truth = truthOf({screened});
  EXPECT_LT(cv::norm(toSrgb(relitFrame(session).image), truth), 0.85 * cv::norm(session.picture(), truth));
}

TEST(BuiltInWeights, LeaveAGoodDraftAndTheFarWallAlone) {
  const Ball goal{0.15, 2.1};
  Session session({red});
  session.move(0, goal);
  const cv::Mat4b truth = truthOf({goal});
  const Frame relit = relitFrame(session);
  EXPECT_LT(cv::norm(toSrgb(relit.image), truth), 1.05 * cv::norm(session.picture(), truth));
  EXPECT_FALSE(cv::hasNonZero(relit.region.rowRange(0, 30)));
}

TEST(BuiltInWeights, LeaveTheLightThatTheArtistHasSet) {
  Session session({screen, screened});
  session.move(0, {-0.5, 1.7});
  session.edit.items[0].treatment.shadowDensity = 0;
  EXPECT_EQ(cv::norm(toSrgb(relitFrame(session).image), session.picture()), 0);
}

}  // namespace
}  // namespace restage::testing
