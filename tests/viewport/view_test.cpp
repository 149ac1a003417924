#include "viewport/view.h"

#include <gtest/gtest.h>

namespace restage {
namespace {

TEST(CanvasView, FitsAndCentresAnyPhoto) {
  for (const cv::Size photo :
       {cv::Size(1, 1), cv::Size(12000, 9000), cv::Size(30000, 3), cv::Size(300, 900)}) {
    const CanvasView view(photo, {1000, 700});
    const cv::Rect shown = view.onScreen(frameOf(photo));
    EXPECT_EQ(view.visible(), frameOf(photo));
    EXPECT_EQ(shown & cv::Rect(0, 0, 1000, 700), shown);
    EXPECT_NEAR(shown.x + shown.width / 2.0, 500, 1);
  }
}

TEST(CanvasView, ZoomsAboutThePointer) {
  CanvasView view({6000, 4000}, {1000, 700});
  const cv::Point2d pointer(300, 200);
  const cv::Point2d under = view.toPhoto(pointer);
  const double tolerance = 1 / view.zoom();
  view.zoomTo(4, pointer);
  EXPECT_LT(cv::norm(view.toPhoto(pointer) - under), tolerance);
}

TEST(CanvasView, KeepsThePhotoInSightAndItsMapsInverse) {
  cv::RNG random(3);
  CanvasView view({4000, 3000}, {1000, 700});
  for (int i = 0; i < 500; ++i) {
    const cv::Point2d at(random.uniform(0.0, 1000.0), random.uniform(0.0, 700.0));
    view.zoomTo(std::exp(random.uniform(-6.0, 6.0)), at);
    view.pan({random.gaussian(3000), random.gaussian(3000)});
    ASSERT_FALSE(view.visible().empty());
    const cv::Point2d pixel = view.toPhoto(at);
    const QPointF back = view.screenFromPhoto().map(QPointF(pixel.x, pixel.y));
    ASSERT_LT(std::hypot(back.x() - at.x, back.y() - at.y), 1e-6);
  }
}

TEST(CanvasView, FollowsAResizeOnlyWhileFitted) {
  CanvasView view({2000, 1000}, {500, 500});
  view.resize({1000, 1000});
  EXPECT_NEAR(view.zoom(), 0.475, 1e-9);
  view.zoomTo(1, view.middle());
  view.resize({400, 400});
  EXPECT_EQ(view.zoom(), 1);
}

}  // namespace
}  // namespace restage
