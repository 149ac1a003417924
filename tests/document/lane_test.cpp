#include "document/lane.h"

#include <QThread>
#include <latch>

#include "tests/support/application.h"

namespace restage {
namespace {

class LaneTest : public testing::Test {
 protected:
  template <class Work>
  void start(Work work) {
    lane.start(
        "Working", work, [this](int result) { results.push_back(result); },
        [this](const QString& cause) { failures << cause; });
  }

  void drain() {
    ASSERT_TRUE(eventually([&] { return lane.resting(); }));
    QCoreApplication::processEvents();
  }

  std::vector<int> results;
  QStringList failures;
  Lane lane;
};

TEST_F(LaneTest, WorksOnAnotherThreadAndDeliversOnItsOwn) {
  start([main = QThread::currentThread()](const Job&) { return QThread::currentThread() == main ? 0 : 1; });
  EXPECT_TRUE(lane.busy());
  drain();
  EXPECT_EQ(results, std::vector{1});
  EXPECT_FALSE(lane.busy());
}

TEST_F(LaneTest, DropsAResultThatWasAlreadyOnItsWayWhenANewerJobStarted) {
  start([](const Job&) { return 1; });
  while (!lane.resting()) QThread::yieldCurrentThread();
  start([](const Job&) { return 2; });
  drain();
  EXPECT_EQ(results, std::vector{2});
}

TEST_F(LaneTest, CancelReturnsAtOnceAndSilencesAJobThatIgnoresIt) {
  std::latch started(1);
  std::latch released(1);
  start([&](const Job& job) {
    started.count_down();
    released.wait();
    job.sink("Late", 0.5);
    return 1;
  });
  started.wait();
  lane.cancel();
  EXPECT_FALSE(lane.busy());
  released.count_down();
  drain();
  EXPECT_FALSE(lane.busy());
  EXPECT_TRUE(results.empty());
}

TEST_F(LaneTest, ReportsProgressAndStopsAtTheNextCheck) {
  start([](const Job& job) -> int {
    while (true) job.report("Counting", 0.25);
  });
  ASSERT_TRUE(eventually([&] { return lane.progress()->activity == "Counting"; }));
  EXPECT_EQ(lane.progress()->fraction, 0.25);
  lane.cancel();
  drain();
  EXPECT_TRUE(failures.isEmpty());
}

TEST_F(LaneTest, TurnsFailuresIntoOneLine) {
  start([](const Job&) -> int { throw Error("The cause.\nA trace."); });
  drain();
  start([](const Job&) -> int { throw std::bad_alloc(); });
  drain();
  EXPECT_EQ(failures, QStringList({"The cause.", "There is not enough memory for this."}));
}

}  // namespace
}  // namespace restage
