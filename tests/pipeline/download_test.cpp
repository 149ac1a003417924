#include <gmock/gmock.h>

#include <QCryptographicHash>
#include <fstream>
#include <future>
#include <random>

#include "tests/pipeline/mock_hub.h"
#include "tests/support/models.h"
#include "tests/support/temp_folder.h"

namespace restage {
namespace {

namespace fs = std::filesystem;
using namespace ::testing;
using test::MockHub;

class Downloads : public Test {
 protected:
  static constexpr size_t size = 60'000;

  Downloads() {
    test::needApplication();
    std::ranges::generate(content, std::mt19937(3));
    model.files = {{"weights.bin", size, hashOf(content, QCryptographicHash::Sha256)}};
  }

  static std::string hashOf(const std::string& bytes, QCryptographicHash::Algorithm kind) {
    return QCryptographicHash::hash(bytes, kind).toHex().toStdString();
  }

  /// Starts a server that follows `script` and then behaves.
  ModelStore storeWith(std::deque<MockHub::Reply> script = {}) {
    server.emplace(content, std::move(script));
    // With these two, no proxy of the machine's comes between.
    hub.endpoint = hub.proxy = server->address();
    hub.noProxy = "*";
    return ModelStore(hub);
  }

  std::vector<size_t> starts() const {
    std::vector<size_t> result;
    for (const MockHub::Request& request : server->requests()) result.push_back(request.from);
    return result;
  }

  bool isWhole(const fs::path& folder, const std::string& name = "weights.bin") const {
    std::ifstream file(folder / name);
    return std::string(std::istreambuf_iterator<char>(file), {}) == content;
  }

  void expectFailure(const ModelStore& store, const std::string& cause) const {
    EXPECT_THAT([&] { store.get(model); },
                ThrowsMessage<Error>(AllOf(HasSubstr(cause), HasSubstr("toy"), Not(HasSubstr("\n")))));
    EXPECT_NE(store.state(model), ModelState::installed);
  }

  /// Leaves the first third of the file behind.
  void cancelPartWay() {
    const ModelStore store = storeWith({{.bytes = size / 3, .stalls = true}});
    std::stop_source stop;
    const Job job{stop.get_token(), [&](const std::string&, double fraction) {
                    if (fraction > 0.333) stop.request_stop();
                  }};
    EXPECT_THROW(store.get(model, job), Cancelled);
    EXPECT_EQ(store.state(model), ModelState::partial);
  }

  TempFolder temporary;
  std::string content = std::string(size, 0);
  Model model{"toy", "test", "CC0", "makers/toy", "abc123"};
  Hub hub{.cache = temporary / "模型 cache"};
  std::optional<MockHub> server;
};

TEST_F(Downloads, ArriveOnceInTheSharedLayoutWithProgress) {
  const ModelStore store = storeWith();
  EXPECT_EQ(store.state(model), ModelState::absent);
  std::vector<double> progress;
  const fs::path folder = store.get(model, {{}, [&](const std::string& activity, double fraction) {
                                              if (activity == "Downloading the test model")
                                                progress.push_back(fraction);
                                            }});
  EXPECT_EQ(folder, hub.cache / "models--makers--toy/snapshots/abc123");
  EXPECT_TRUE(isWhole(folder));
  EXPECT_EQ(fs::read_symlink(folder / "weights.bin"), "../../blobs/" + model.files[0].hash);
  EXPECT_THAT(progress, AllOf(Not(IsEmpty()), Each(AllOf(Ge(0), Le(1)))));
  EXPECT_TRUE(std::ranges::is_sorted(progress));
  EXPECT_EQ(store.state(model), ModelState::installed);
  store.get(model);
  ASSERT_THAT(starts(), ElementsAre(0));
  EXPECT_THAT(server->requests()[0].head, StartsWith("GET /makers/toy/resolve/abc123/weights.bin "));
}

TEST_F(Downloads, ResumeAfterADroppedConnectionAndAServerError) {
  EXPECT_TRUE(isWhole(storeWith({{.bytes = 10'000}, {.status = 503}, {.bytes = 5'000}}).get(model)));
  EXPECT_THAT(starts(), AllOf(Contains(0).Times(1), Contains(10'000), Contains(15'000)));
}

TEST_F(Downloads, ResumeAfterAStall) {
  hub.patience = std::chrono::seconds(1);
  EXPECT_TRUE(isWhole(storeWith({{.bytes = 20'000, .stalls = true}}).get(model)));
  EXPECT_THAT(starts(), ElementsAre(0, 20'000));
}

TEST_F(Downloads, GiveUpOnAServerThatStaysSilent) {
  hub.patience = std::chrono::milliseconds(100);
  expectFailure(storeWith(std::deque<MockHub::Reply>(9, {.bytes = 0, .stalls = true})), "stopped answering");
}

TEST_F(Downloads, CarryOnFromACancelledRun) {
  cancelPartWay();
  EXPECT_TRUE(isWhole(storeWith().get(model)));
  EXPECT_THAT(starts(), ElementsAre(size / 3));
}

TEST_F(Downloads, StartAgainWhereRangesAreIgnored) {
  cancelPartWay();
  EXPECT_TRUE(isWhole(storeWith({{.ignoresRange = true}}).get(model)));
  EXPECT_THAT(starts(), SizeIs(1));
}

TEST_F(Downloads, StartAgainIfWhatAnEarlierRunLeftIsWrong) {
  cancelPartWay();
  std::ofstream(hub.cache / "models--makers--toy/blobs" / (model.files[0].hash + ".incomplete")) << "wrong";
  EXPECT_TRUE(isWhole(storeWith().get(model)));
  EXPECT_THAT(starts(), ElementsAre(5, 0));
}

TEST_F(Downloads, KeepNothingWithAWrongHash) {
  const ModelStore store = storeWith({{.corrupt = true}});
  expectFailure(store, "hash");
  EXPECT_EQ(store.state(model), ModelState::absent);
  EXPECT_TRUE(isWhole(store.get(model)));
}

TEST_F(Downloads, ReplaceAFileThatWasDamagedLater) {
  const ModelStore store = storeWith();
  const fs::path folder = store.get(model);
  std::ofstream(folder / "weights.bin") << std::string(size, 'x');
  EXPECT_FALSE(store.verify(model));
  EXPECT_TRUE(isWhole(store.get(model)));
  EXPECT_TRUE(store.verify(model));
}

TEST_F(Downloads, AreSparedByImportingAFolderWithTheRightFiles) {
  const ModelStore store = storeWith();
  const TempFolder given;
  const auto import = [&] { store.import(model, given.path()); };
  EXPECT_THAT(import, ThrowsMessage<Error>(HasSubstr("lacks weights.bin")));
  std::ofstream(given / "weights.bin") << std::string(size, 'x');
  EXPECT_THAT(import, ThrowsMessage<Error>(HasSubstr("published hash")));
  EXPECT_EQ(store.state(model), ModelState::absent);
  std::ofstream(given / "weights.bin") << content;
  import();
  EXPECT_TRUE(isWhole(store.get(model)));
  EXPECT_THAT(starts(), IsEmpty());
}

TEST_F(Downloads, CompleteAHalfFilledFolder) {
  const ModelStore store = storeWith();
  const fs::path folder = store.get(model);
  model.files.push_back(
      {"config.json", size, hashOf("blob 60000" + std::string(1, 0) + content, QCryptographicHash::Sha1)});
  fs::create_symlink("../../blobs/gone", folder / "config.json");
  EXPECT_EQ(store.state(model), ModelState::partial);
  EXPECT_TRUE(isWhole(store.get(model), "config.json"));
  EXPECT_THAT(starts(), SizeIs(2));
}

TEST_F(Downloads, NameTheCauseOfARefusal) {
  expectFailure(storeWith({{.status = 403}}), "HF_TOKEN");
  EXPECT_THAT(starts(), SizeIs(1));
  expectFailure(storeWith({{.status = 404}}), "404");
  hub.offline = true;
  expectFailure(storeWith(), "HF_HUB_OFFLINE");
  EXPECT_THAT(starts(), IsEmpty());
}

TEST_F(Downloads, GiveTheTokenToTheEndpointAlone) {
  const MockHub mirror(content);
  hub.token = "made-up";
  EXPECT_TRUE(isWhole(storeWith({{.status = 302, .location = mirror.address() + "/file"}}).get(model)));
  EXPECT_THAT(server->requests().at(0).head, HasSubstr("Bearer made-up"));
  EXPECT_THAT(mirror.requests().at(0).head, Not(HasSubstr("made-up")));
}

TEST_F(Downloads, ShareOneTransferBetweenThreads) {
  const ModelStore store = storeWith();
  auto other = std::async(std::launch::async, [&] { return store.get(model); });
  EXPECT_TRUE(isWhole(store.get(model)));
  EXPECT_TRUE(isWhole(other.get()));
  EXPECT_THAT(starts(), SizeIs(1));
}

TEST_F(Downloads, DeleteAModelWithItsVerdictButNotAnotherRevisionsFiles) {
  const ModelStore store = storeWith();
  Model newer = model;
  newer.revision = "def456";
  store.get(model);
  const fs::path folder = store.get(newer);
  store.keepVerdict(model, "");
  EXPECT_EQ(store.verdict(model), "");
  store.remove(model);
  EXPECT_EQ(store.verdict(model), std::nullopt);
  EXPECT_TRUE(isWhole(folder));
  store.remove(newer);
  EXPECT_FALSE(fs::exists(hub.cache / "models--makers--toy"));
}

TEST_F(Downloads, AnUnpinnedFileIsCheckedAgainstWhatTheHubSaysAndKnownOfflineAfterwards) {
  const std::string commit(40, 'c');
  const MockHub::Reply listing{
      .status = 302,
      .location = "/elsewhere",
      .headers = std::format("X-Linked-Size: {}\r\nX-Linked-Etag: \"{}\"\r\nX-Repo-Commit: {}\r\n", size,
                             model.files[0].hash, commit)};
  model.revision = "main";
  model.files = {{.name = "weights.bin", .bytes = 1000, .pinned = false}};
  const ModelStore store = storeWith({listing, {.corrupt = true}, listing});
  expectFailure(store, "hash");
  const fs::path fetched = store.get(model);
  EXPECT_EQ(fetched.filename(), commit);
  EXPECT_TRUE(isWhole(fetched));
  hub.offline = true;
  EXPECT_EQ(ModelStore(hub).get(model), fetched);
  EXPECT_TRUE(ModelStore(hub).verify(model));
}

TEST_F(Downloads, TermsComeFirstAndARefusalSaysWhereToAcceptThem) {
  model.terms = "No toy may be sold.";
  hub.token = "secret";
  const ModelStore store = storeWith({{.status = 403}});
  expectFailure(store, model.terms);
  EXPECT_THAT(server->requests(), IsEmpty());
  store.accept(model);
  EXPECT_THAT(
      [&] { store.get(model); },
      ThrowsMessage<Error>(AllOf(HasSubstr("accept the terms at " + hub.endpoint + "/" + model.repository),
                                 Not(HasSubstr("secret")))));
}

TEST_F(Downloads, NothingIsAskedForWithoutTheDiskAndMemoryForAllOfIt) {
  const ModelStore store = storeWith();
  model.memory = int64_t{1} << 60;
  expectFailure(store, "of memory");
  model.files.push_back({"huge.bin", std::exchange(model.memory, 0), model.files[0].hash});
  expectFailure(store, "free in");
  EXPECT_THAT(server->requests(), IsEmpty());
}

}  // namespace
}  // namespace restage
