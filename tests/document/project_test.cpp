#include <gmock/gmock.h>
#include <malloc.h>

#include <QDir>

#include "document/additions.h"
#include "document/arrange.h"
#include "document/arrangements.h"
#include "document/project/archive.h"
#include "document/recovery.h"
#include "document/repair.h"
#include "tests/support/document_fixture.h"

namespace restage {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

const std::filesystem::path versionOne = RESTAGE_SOURCE_DIR "/tests/document/version-1.restage";

class ProjectTest : public DocumentFixture {
 protected:
  void move(int id, const cv::Point2d& by) {
    Composition composition = document.composition();
    composition.find(id)->pose.by = by;
    document.commit("Move", composition);
    settle(document);
  }

  void save() {
    document.saveTo(file);
    settle(document);
  }

  Bytes exported(Document& from) {
    from.exportTo(folder / "out.png");
    settle(from);
    return readFile(folder / "out.png");
  }

  static void open(Document& other, const std::filesystem::path& path) {
    other.open(Source::fromFile(path));
    settle(other);
    ASSERT_TRUE(other.hasPhoto());
  }

  /// The version 1 file with its description changed.
  static std::shared_ptr<const Bytes> altered(const std::function<void(Json&)>& change) {
    const auto original = std::make_shared<const Bytes>(readFile(versionOne));
    const project::ArchiveReader reader(original);
    const Job job;
    Json json = parseJson(reader.read("project.json", SIZE_MAX, job), "");
    project::ArchiveWriter writer(job);
    for (const Json& value : json.flatten()) {
      if (value.is_string() && value.get<std::string>().starts_with("rasters/"))
        writer.add(value, reader.read(value, SIZE_MAX, job));
    }
    writer.add("photo", reader.read("photo", SIZE_MAX, job));
    change(json);
    const std::string text = json.dump();
    writer.add("project.json", {text.begin(), text.end()});
    return std::make_shared<const Bytes>(writer.finish());
  }

  const std::filesystem::path file = folder / "作品.restage";
};

TEST_F(ProjectTest, ThreeArrangementsReturnExactlyAndStayEditable) {
  const int red = markBlock(document, blocks::red);
  std::vector<Bytes> pictures;
  for (const double by : {30, 60, 90}) {
    if (by > 30) duplicateArrangement(document);
    move(red, {by, 0});
    pictures.push_back(exported(document));
  }
  renameArrangement(document, "<Far>");
  EXPECT_TRUE(document.wouldLoseWork());
  save();
  EXPECT_FALSE(document.hasUnsavedWork());
  std::filesystem::remove(folder / "blocks.png");

  Document other;
  open(other, file);
  EXPECT_FALSE(other.hasUnsavedWork());
  EXPECT_EQ(other.book().all[other.book().current].name, "<Far>");
  for (size_t index = 0; index < pictures.size(); ++index) {
    showArrangement(other, index);
    EXPECT_TRUE(exported(other) == pictures[index]) << index;
  }
  EXPECT_FALSE(other.hasUnsavedWork());
  Composition nudged = other.composition();
  nudged.objects.at(0).pose.by.x = 60;
  other.commit("Move", nudged);
  EXPECT_TRUE(exported(other) == pictures[1]);
  EXPECT_TRUE(other.hasUnsavedWork());
}

TEST_F(ProjectTest, KeepsAddedObjectsCorrectionsAndAnEnginesResult) {
  const std::string model = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 3 4\nf 2 4 3\n";
  writeFile({folder / "thing.obj", {model.begin(), model.end()}});
  cv::Mat4b cutout(40, 40, cv::Vec4b());
  cutout(cv::Rect(10, 10, 20, 20)) = cv::Vec4b(20, 200, 20, 255);
  Photo::fromSrgb(cutout).save(folder / "cutout.png", {});
  addModel(document, folder / "thing.obj", cv::Point2d(200, 220));
  addCutOut(document, Source::fromFile(folder / "cutout.png"), cv::Point2d(40, 220), {});
  settle(document);
  move(markBlock(document, blocks::red), {50, 0});
  Composition composition = document.composition();
  composition.correction.tilt = 2;
  composition.regionStrokes = {{{{10, 10}, {30, 10}}, 4, true}};
  document.commit("Correct", composition);
  document.variations().render({.engine = "builtin"}, 1);
  settle(document);
  document.variations().apply();
  settle(document);
  ASSERT_FALSE(document.composition().finishes().empty());
  duplicateArrangement(document);
  showArrangement(document, 0);
  save();
  ASSERT_THAT(failures, testing::IsEmpty());

  // Without its pictures, it has to be drawn again from its parts.
  Project project = readProject(file);
  for (Arrangement& arrangement : project.arrangements) arrangement.picture.reset();
  writeFile(encodeProject(project, folder / "bare.restage"));
  Document other;
  open(other, folder / "bare.restage");
  EXPECT_EQ(other.composition().objects.size(), 3);
  EXPECT_TRUE(exported(other) == exported(document));
}

TEST_F(ProjectTest, KeepsRepairsAndAVersionTwoFileOpensWhole) {
  markBlock(document, blocks::blue);
  move(markBlock(document, blocks::red), {50, 0});
  selectAll(document);
  toggleGroup(document);
  release(document);
  toggleGuides(document);
  treat(document, "Treat",
        [](Treatment& treatment) { treatment = {.reflection = 0.25, .blur = 2, .seeThrough = true}; });
  importCleanPlate(document, Source::fromFile(folder / "blocks.png"));
  settle(document);
  Composition composition = document.composition();
  composition.repairs.shadow = composition.repairs.barred = {blocks::dab(blocks::bare)};
  composition.repairs.clonings = {{blocks::dab({40, 40}), {40, 40}, blocks::blue, true}};
  document.commit("Repair", composition);
  settle(document);
  save();
  ASSERT_THAT(failures, testing::IsEmpty());
  for (const std::filesystem::path& path : {file, versionOne.parent_path() / "version-2.restage"}) {
    Composition read = readProject(path).arrangements[0].composition;
    EXPECT_TRUE(read.objects[1].treatment == composition.objects[1].treatment);
    EXPECT_TRUE(read.objects[1].released && read.objects[1].group == 1);
    EXPECT_EQ(read.correction.guides.size(), 4);
    EXPECT_NE(std::exchange(read.repairs.plate, composition.repairs.plate), nullptr);
    EXPECT_TRUE(read.repairs == composition.repairs);
  }
}

TEST_F(ProjectTest, EveryStepOnArrangementsCanBeUndone) {
  move(markBlock(document, blocks::red), {30, 0});
  const Composition first = document.composition();
  duplicateArrangement(document);
  move(first.objects[0].id, {60, 0});
  showArrangement(document, 0);
  deleteArrangement(document);
  EXPECT_EQ(document.composition().objects[0].pose.by.x, 60);
  for (int i = 0; i < 4; ++i) document.history().undo();
  EXPECT_EQ(document.book().all.size(), 1);
  EXPECT_TRUE(document.composition() == first);
}

TEST_F(ProjectTest, AThousandRandomStepsUndoneGiveBackTheOriginalAndTheMemory) {
  const Bytes original = exported(document);
  cv::RNG dice(2);
  const auto any = [&](double reach) { return dice.uniform(-reach, reach); };
  const std::vector<std::function<void()>> acts{
      [&] { markBlock(document, dice(2) == 0 ? blocks::red : blocks::blue); },
      [&] {
        Composition composition = document.composition();
        composition.changeSelected(
            [&](Object& object) { object.pose = {.by = {any(200), any(60)}, .turn = any(90)}; });
        document.commit("Move", composition);
      },
      [&] { removeSelected(document); },
      [&] { unmarkSelected(document); },
      [&] { document.history().undo(); },
      [&] { document.history().redo(); },
      [&] { document.cancel(); },
      [&] { duplicateArrangement(document); },
      [&] { deleteArrangement(document); },
      [&] { showArrangement(document, dice(3)); },
      [&] { QTest::qWait(dice(30)); }};
  std::array<size_t, 2> allocated{};
  for (size_t& bytes : allocated) {
    for (int step = 0; step < 1000; ++step) acts[dice(acts.size())]();
    document.history().setIndex(0);
    EXPECT_FALSE(document.hasUnsavedWork());
    EXPECT_TRUE(exported(document) == original);
    document.history().clear();
    bytes = mallinfo2().uordblks + mallinfo2().hblkhd;
  }
  RecordProperty("growth", testing::PrintToString(static_cast<double>(allocated[1]) -
                                                  static_cast<double>(allocated[0])));
  EXPECT_LT(allocated[1], allocated[0] + 4'000'000);
  EXPECT_THAT(failures, testing::IsEmpty());
}

TEST_F(ProjectTest, NeverSavesOverThePhotoAndSaysWhyItCannotSave) {
  markBlock(document, blocks::red);
  const Bytes photo = readFile(folder / "blocks.png");
  std::filesystem::create_symlink("blocks.png", folder / "link.restage");
  for (const char* name : {"link.restage", "absent/work.restage", "work.png"}) {
    document.saveTo(folder / name);
    settle(document);
  }
  EXPECT_EQ(failures.size(), 3);
  EXPECT_TRUE(readFile(folder / "blocks.png") == photo);
  EXPECT_TRUE(document.wouldLoseWork());
}

TEST_F(ProjectTest, WorkThatACrashLeftIsOfferedBackAndThatOfARunningEditorIsNot) {
  const QString kept = QString::fromStdString(folder / "kept"),
                left = QString::fromStdString(folder / "left");
  {
    const Recovery running(document, kept, std::chrono::milliseconds(1));
    move(markBlock(document, blocks::red), {30, 0});
    ASSERT_TRUE(eventually([&] { return running.upToDate(); }));
    EXPECT_TRUE(Recovery(document, kept).orphans().empty());
    makeFolder(left.toStdString());
    for (const QString& name : QDir(kept).entryList({"*.restage"}))
      QFile::copy(kept + '/' + name, left + '/' + name);
  }
  EXPECT_TRUE(QDir(kept).isEmpty());
  Document other;
  Recovery recovery(other, left);
  ASSERT_EQ(recovery.orphans().size(), 1);
  recovery.restore(recovery.orphans()[0]);
  settle(other);
  EXPECT_EQ(other.source().name, "blocks.png");
  EXPECT_TRUE(other.wouldLoseWork() && !other.projectFile() && recovery.orphans().empty());
  EXPECT_TRUE(exported(other) == exported(document));
}

TEST_F(ProjectTest, AVersionOneFileOpensWhole) {
  Document other;
  open(other, versionOne);
  EXPECT_EQ(other.book().all.size(), 2);
  const Composition& composition = other.composition();
  EXPECT_EQ(std::ranges::count(composition.objects, true, &Object::copy), 2);
  EXPECT_EQ(composition.objects.back().pose.by, cv::Point2d(50, 0));
  EXPECT_EQ(composition.correction.tilt, 2);
  EXPECT_EQ(composition.regionStrokes.size(), 1);
  EXPECT_FALSE(composition.finishes().empty());
  const Photo picture = Photo::decode(exported(other), "out.png");
  EXPECT_TRUE(isRed(colourAt(picture, blocks::red + cv::Point(43, 0))));
  EXPECT_FALSE(isRed(colourAt(picture, blocks::red)));
}

TEST_F(ProjectTest, RefusesANewerVersionAndClaimsBeyondTheLimits) {
  const auto refusal = [](const std::function<void(Json&)>& change, const char* cause) {
    EXPECT_THAT([&] { decodeProject(altered(change), "p"); }, ThrowsMessage<Error>(HasSubstr(cause)));
  };
  refusal([](Json& json) { json["version"] = 3; }, "newer version");
  refusal([](Json& json) { json["space"]["depth"]["width"] = 2'000'000'000; }, "impossible size");
  refusal([](Json& json) { json["space"]["depth"]["height"] = 1'000'000; }, "cut short");
  refusal([](Json& json) { json["space"]["depth"]["file"] = "../../etc/passwd"; }, "lacks");
  refusal([](Json& json) { json["arrangements"][0]["objects"] = Json(1001, nullptr); }, "1000 objects");
  refusal(
      [](Json& json) {
        for (int key = 0; key < 300; ++key) json[std::to_string(key)] = 0;
      },
      "256 keys");
  Bytes bomb = readFile(versionOne);
  constexpr int unpackedSizeAt = 24;
  std::fill_n(std::ranges::find_end(bomb, std::string_view("PK\1\2")).begin() + unpackedSizeAt, 4, 0xEE);
  EXPECT_THAT([&] { decodeProject(std::make_shared<Bytes>(bomb), "p"); },
              ThrowsMessage<Error>(HasSubstr("claims")));
}

TEST_F(ProjectTest, ADamagedDescriptionIsRefusedOrElseOpens) {
  cv::RNG dice(1);
  const std::array<Json, 7> wrong{nullptr, -1, 0, 1e300, "text", Json::array(), 7};
  int refused = 0;
  for (int round = 0; round < 100; ++round) {
    const auto bytes = altered([&](Json& json) {
      const Json leaves = json.flatten();
      json[Json::json_pointer(std::next(leaves.begin(), dice(leaves.size())).key())] =
          wrong[dice(wrong.size())];
    });
    try {
      EXPECT_FALSE(decodeProject(bytes, "p").arrangements.empty());
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 40);
}

}  // namespace
}  // namespace restage
