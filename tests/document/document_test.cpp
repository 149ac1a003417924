#include <fstream>

#include "document/arrange.h"
#include "document/sample.h"
#include "tests/support/document_fixture.h"

namespace restage {
namespace {

class DocumentTest : public DocumentFixture {
 protected:
  Photo exported() {
    document.exportTo(folder / "out.png");
    settle(document);
    EXPECT_EQ(failures, QStringList());
    return Photo::open(folder / "out.png");
  }

  const cv::Point2d toBare = blocks::bare - blocks::red;
};

TEST_F(DocumentTest, SaysInOneLineThatTheModelsAreMissing) {
  settle(document);
  const QString missing = document.workshop().perception().missing();
  EXPECT_FALSE(missing.isEmpty());
  EXPECT_FALSE(missing.contains('\n'));
  document.resume();
  EXPECT_TRUE(document.progress());
}

TEST_F(DocumentTest, EndsEveryChangeWithAFullStageOfExactlyThatEdit) {
  const int id = markBlock(document, blocks::red);
  ASSERT_TRUE(eventually([&] { return document.preview().staged(id); }));
  nudge(document, toBare);
  settle(document);
  EXPECT_EQ(document.workshop().staged()->quality, Quality::full);
  EXPECT_EQ(document.workshop().staged()->edit, document.preview().edit());
  EXPECT_EQ(document.preview().edit().items.at(0).pose.by, toBare);
}

TEST_F(DocumentTest, ExportsAMoveThatWasMadeBeforeAnythingWasComputed) {
  markBlock(document, blocks::red);
  nudge(document, toBare);
  EXPECT_TRUE(document.wouldLoseWork());
  const Photo result = exported();
  EXPECT_TRUE(isRed(colourAt(result, blocks::bare)));
  EXPECT_FALSE(isRed(colourAt(result, blocks::red)));
  EXPECT_FALSE(document.wouldLoseWork());
}

TEST_F(DocumentTest, ExportsTheEditAsItWasWhenAskedFor) {
  markBlock(document, blocks::red);
  nudge(document, toBare);
  document.exportTo(folder / "out.png");
  removeSelected(document);
  settle(document);
  EXPECT_TRUE(isRed(colourAt(Photo::open(folder / "out.png"), blocks::bare)));
  EXPECT_TRUE(document.wouldLoseWork());
}

TEST_F(DocumentTest, NeverExportsOverTheOpenPhotoByAnyName) {
  markBlock(document, blocks::red);
  removeSelected(document);
  const Bytes before = readFile(folder / "blocks.png");
  std::filesystem::create_symlink(folder / "blocks.png", folder / "link.png");
  for (const char* name : {"blocks.png", "./blocks.png", "link.png"}) document.exportTo(folder / name);
  settle(document);
  EXPECT_EQ(failures.size(), 3);
  EXPECT_EQ(readFile(folder / "blocks.png"), before);
  EXPECT_TRUE(document.wouldLoseWork());
}

TEST_F(DocumentTest, RefusesToExportAMovedClickThatNoModelCanAnswer) {
  Composition composition;
  composition.add(Marking{{{blocks::red}, {}, std::nullopt}, {}});
  document.commit("Select", composition);
  nudge(document, toBare);
  document.exportTo(folder / "out.png");
  settle(document);
  EXPECT_EQ(failures.size(), 1);
  EXPECT_FALSE(std::filesystem::exists(folder / "out.png"));
  removeSelected(document);
  EXPECT_TRUE(document.composition().objects.empty());
}

TEST_F(DocumentTest, AnEarlyCancelLeavesEverythingUsable) {
  const int id = markBlock(document, blocks::red);
  document.exportTo(folder / "cancelled.png");
  document.cancel();
  EXPECT_FALSE(document.progress());
  EXPECT_TRUE(document.workshop().interrupted());
  EXPECT_EQ(std::exchange(failures, {}).size(), 1);
  nudge(document, toBare);
  settle(document);
  EXPECT_TRUE(document.preview().staged(id));
  EXPECT_TRUE(isRed(colourAt(exported(), blocks::bare)));
  EXPECT_FALSE(std::filesystem::exists(folder / "cancelled.png"));
}

TEST_F(DocumentTest, ResumeFinishesWhatWasCancelled) {
  const int id = markBlock(document, blocks::red);
  document.cancel();
  document.resume();
  settle(document);
  EXPECT_TRUE(document.preview().staged(id));
  EXPECT_FALSE(document.workshop().interrupted());
}

TEST_F(DocumentTest, WorkOnAnUndoneStrokeNeverShows) {
  const int id = markBlock(document, blocks::red);
  Composition both = document.composition();
  both.remark({{}, {blocks::dab(blocks::red), blocks::dab(blocks::blue)}});
  document.commit("Paint", both);
  ASSERT_TRUE(eventually([&] { return document.preview().shape(id).state != Shape::State::waiting; }));
  document.history().undo();
  settle(document);
  EXPECT_FALSE(document.preview().edit().items.at(0).matte->bounds().contains(blocks::blue));
}

TEST_F(DocumentTest, AMovedObjectStaysInPlaceWhileItsMaskIsRefined) {
  const int id = markBlock(document, blocks::red);
  nudge(document, toBare);
  settle(document);
  bool alwaysStaged = true;
  QObject watcher;
  QObject::connect(&document, &Document::changed, &watcher,
                   [&] { alwaysStaged &= document.preview().staged(id); });
  Composition composition = document.composition();
  composition.remark({{}, {blocks::dab(blocks::red), blocks::dab(blocks::red + cv::Point(5, 0))}});
  document.commit("Paint", composition);
  settle(document);
  EXPECT_TRUE(alwaysStaged);
  EXPECT_EQ(document.preview().edit().items.at(0).matte, document.preview().shape(id).matte);
}

TEST_F(DocumentTest, OpeningAnotherPhotoDropsAllWorkOnTheFirst) {
  markBlock(document, blocks::red);
  document.open(sampleSource());
  settle(document);
  EXPECT_EQ(document.photo().size(), cv::Size(768, 512));
  EXPECT_EQ(document.workshop().perception().space()->camera.focal, 640);
  EXPECT_TRUE(document.composition().objects.empty());
  EXPECT_FALSE(document.workshop().staged());
  EXPECT_EQ(steps(), 0);
}

TEST_F(DocumentTest, ABrokenFileLeavesThePhotoAndItsEdits) {
  markBlock(document, blocks::red);
  std::ofstream(folder / "broken.jpg") << "not a photo";
  document.open(Source::fromFile(folder / "broken.jpg"));
  settle(document);
  ASSERT_EQ(failures.size(), 1);
  EXPECT_TRUE(failures[0].contains("broken.jpg"));
  EXPECT_EQ(document.photo().size(), blocks::size);
  EXPECT_EQ(document.composition().objects.size(), 1U);
}

TEST_F(DocumentTest, NudgesInARowAreOneStepAndNoneIfTheyCancelOut) {
  const int id = markBlock(document, blocks::red);
  nudge(document, {1, 0});
  nudge(document, {0, 10});
  EXPECT_EQ(steps(), 2);
  nudge(document, {-1, -10});
  EXPECT_EQ(steps(), 1);
  nudge(document, {1, 0});
  markBlock(document, blocks::blue);
  nudge(document, {1, 0});
  document.select({id});
  nudge(document, {1, 0});
  EXPECT_EQ(steps(), 5);
}

TEST_F(DocumentTest, UndoAndRedoRetraceRandomEdits) {
  cv::RNG random(7);
  std::vector<std::vector<Object>> states{{}};
  markBlock(document, blocks::red);
  const std::vector<std::function<void()>> edits{
      [&] { duplicate(document); },   [&] { removeSelected(document); },
      [&] { putBack(document); },     [&] { reorder(document, 1); },
      [&] { reorder(document, -1); }, [&] { markBlock(document, blocks::blue); }};
  while (steps() < 40) {
    states.resize(steps() + 1, document.composition().objects);
    edits[random.uniform(0, static_cast<int>(edits.size()))]();
  }
  states.push_back(document.composition().objects);
  for (int i = 0; i < 100; ++i) {
    const int index = random.uniform(0, steps() + 1);
    document.history().setIndex(index);
    ASSERT_EQ(document.composition().objects, states[index]);
  }
}

TEST_F(DocumentTest, ACopySharesItsOriginalsMatteAndGoesWhenRemoved) {
  const int id = markBlock(document, blocks::red);
  settle(document);
  duplicate(document);
  const Edit edit = document.preview().edit();
  ASSERT_EQ(edit.items.size(), 2U);
  EXPECT_EQ(edit.items[0].matte, edit.items[1].matte);
  EXPECT_GT(edit.items[1].pose.by.x, 0);
  selectAll(document);
  removeSelected(document);
  ASSERT_EQ(document.composition().objects.size(), 1U);
  EXPECT_TRUE(object(id).removed);
}

TEST(DocumentWithModels, AnswersAClickMadeBeforeTheModelWasReady) {
  const cv::Point2d duck(584, 358);
  Document document;
  document.open(sampleSource());
  ASSERT_TRUE(eventually([&] { return document.hasPhoto(); }));
  // An early cancel must not leave clicks unanswered either.
  document.cancel();
  Composition composition;
  composition.add(Marking{{{duck}, {}, std::nullopt}, {}});
  document.commit("Select", composition);
  const int id = composition.current()->id;
  const Perception& perception = document.workshop().perception();
  ASSERT_TRUE(eventually([&] { return perception.selectorFailed() || document.preview().shape(id).matte; }));
  if (perception.selectorFailed()) GTEST_SKIP() << perception.missing().toStdString();
  const QRectF bounds = document.preview().bounds(id);
  EXPECT_TRUE(bounds.contains(toQt(duck)));
  EXPECT_TRUE(QRectF(545, 305, 80, 90).contains(bounds));
}

}  // namespace
}  // namespace restage
