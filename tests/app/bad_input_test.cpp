#include <poll.h>
#include <sys/inotify.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

#include "tests/app/program.h"

namespace restage {
namespace {

namespace fs = std::filesystem;

class BadInput : public Program {
 protected:
  BadInput() { writeFile({folder / "out.png", {'o', 'l', 'd'}}); }

  const std::string move = "move photo.png --mask mask.png ";
};

TEST_F(BadInput, Files) {
  Bytes cut = readFile(folder / "photo.png");
  cut.resize(cut.size() / 2);
  writeFile({folder / "cut.png", cut});
  writeFile({folder / "empty.jpg", {}});
  writeMask(folder / "black.png", {}, size);
  writeMask(folder / "small.png", {{}, cv::Mat1b(9, 9, 255)}, {9, 9});
  ASSERT_EQ(mkfifo((folder / "pipe.png").c_str(), S_IRWXU), 0);
  expectRefusal("analyze cut.png", "cut short");
  expectRefusal("select empty.jpg --point 1,1 -o out.png", "is empty");
  expectRefusal("analyze pipe.png", "not an ordinary file");
  expectRefusal("analyze \"no\nsuch 写真.jpg\"", "no\\nsuch 写真.jpg");
  expectRefusal("remove photo.png --mask black.png -o out.png", "\"black.png\" is empty");
  expectRefusal("analyze photo.png --mask mask.png --mask small.png", "9x9");
}

TEST_F(BadInput, ClaimsBeyondTheLimitsOrTheMemoryUnderACapOfTwoGigabytes) {
  // Only the header's width and height are changed.
  const auto claiming = [&](const char* name, int side) {
    Bytes jpeg = Photo::open(folder / "photo.png").encode(name, {}).bytes;
    const auto size = std::ranges::find_end(jpeg, std::array<unsigned char, 2>{0xFF, 0xC0}).begin() + 5;
    std::ranges::copy(std::array{side >> 8, side & 255, side >> 8, side & 255}, size);
    writeFile({folder / name, jpeg});
  };
  claiming("huge.jpg", 60'000);
  claiming("large.jpg", 16'000);
  Bytes bomb = readFile(RESTAGE_SOURCE_DIR "/tests/document/version-1.restage");
  std::fill_n(std::ranges::find_end(bomb, std::string_view("PK\1\2")).begin() + 24, 4, 0xEE);
  writeFile({folder / "bomb.restage", bomb});
  launcher = {"prlimit", "--as=2000000000"};
  expectRefusal("analyze huge.jpg", "the limit is 268 megapixels");
  expectRefusal("analyze large.jpg", "of free memory");
  expectRefusal("render bomb.restage -o out.png", "claims");
}

TEST_F(BadInput, Repairs) {
  Photo::fromSrgb(cv::Mat3b(size, cv::Vec3b::all(90))).save(folder / "elsewhere.png", {});
  expectRefusal(move + "--by 9,0 -o out.png --clean-plate elsewhere.png",
                "\"elsewhere.png\" cannot be aligned");
  expectRefusal(move + "--by 9,0 -o out.png --shadow-density -1", "--shadow-density");
}

TEST_F(BadInput, Numbers) {
  for (const std::string by : {"nan,0", "0,-inf", "1e999,0", "1e9,0", "5", "1,2,3", "1,", "1,2px", "\"\""}) {
    expectRefusal(move + "-o out.png --by " + by, "--by");
  }
  for (const std::string scale : {"0", "-1", "NaN"})
    expectRefusal(move + "-o out.png --scale " + scale, "--scale");
  expectRefusal("select photo.png --point 201,5 -o out.png", "outside the photo");
  expectRefusal("remove photo.png --point 5,5 --not -3,5 -o out.png", "outside the photo");
  expectRefusal("select photo.png --rect 300,0,400,50 -o out.png", "outside the photo");
  expectRefusal("select photo.png --rect 5,5,5,50 -o out.png", "rectangle is empty");
}

TEST_F(BadInput, Usage) {
  expectRefusal(move, "--output");
  expectRefusal(move + "-o \"\"", "empty");
  expectRefusal(move + "-o out.png --point 5,5", "excludes");
  expectRefusal(move + "-o out.png --engine klein", "klein");
  expectRefusal(move + "-o out.png \"--a\nb\"", "--a\\nb");
  expectRefusal("remove photo.png -o out.png", "--mask");
  expectRefusal("select photo.png --not 5,5 -o out.png", "--point");
  expectRefusal("mvoe photo.png", "not a verb");
  expectRefusal("models get sam9", "sam9");
  expectRefusal("photo.png", "display");
}

TEST_F(BadInput, PosesAndAdditions) {
  writeFile({folder / "broken.glb", {'g', 'l', 'T', 'F', 2}});
  expectRefusal(move + "-o out.png --turn nan", "--turn");
  expectRefusal(move + "-o out.png --by 5,5 --target-mask mask.png", "excludes");
  expectRefusal("orbit photo.png --around 500,5 --yaw 5 -o out.png", "outside the photo");
  expectRefusal("orbit photo.png --around 5,5 --yaw 170 -o out.png", "--yaw");
  expectRefusal("add photo.png --object broken.glb --at 50,120 -o out.png", "broken.glb");
  expectRefusal("add photo.png --object mask.png --at 50,120 -o out.png", "not a cut-out");
  expectRefusal("add photo.png --object mask.png --at 50,120 -o mask.png", "also an input");
}

TEST_F(BadInput, AMissingModel) {
  expectRefusal("select photo.png --point 125,100 -o out.png", "selection model");
  expectRefusal("move photo.png --point 125,100 --by 5,5 -o out.png", "selection model");
}

TEST_F(BadInput, AnOutputThatIsAnotherFile) {
  fs::create_symlink("photo.png", folder / "soft.png");
  fs::create_hard_link(folder / "mask.png", folder / "hard.tif");
  fs::create_directory_symlink(".", folder / "here");
  fs::create_symlink("new.png", folder / "ahead.png");
  for (const std::string output : {"./photo.png", "soft.png", "hard.tif", "here/here/mask.png"}) {
    expectRefusal(move + "-o " + output, "also an input");
  }
  expectRefusal(move + "-o out.png --region-out mask.png", "also an input");
  expectRefusal("select photo.png --point 5,5 -o soft.png", "also an input");
  expectRefusal("analyze photo.png --mask mask.png --depth-out hard.tif", "also an input");
  expectRefusal(move + "-o here/new.png --region-out ahead.png", "same file");
}

TEST_F(BadInput, AnOutputThatCannotBeWritten) {
  fs::create_directory(folder / "folder.png");
  expectRefusal(move + "-o folder.png", "folder");
  expectRefusal(move + "-o absent/out.png", "folder does not exist");
  expectRefusal(move + "-o photo.png/out.png", "Not a directory");
  expectRefusal(move + "-o " + std::string(300, 'a') + ".png", "too long");
  expectRefusal(move + "-o out.gif", ".png");
  expectRefusal(move + "-o out.png --region-out absent/region.png", "absent/region.png");
  if (geteuid() != 0) {
    fs::permissions(folder / "folder.png", fs::perms::owner_write, fs::perm_options::remove);
    expectRefusal(move + "-o folder.png/out.png", "Permission denied");
  }
}

TEST_F(BadInput, ADiskThatFillsUp) {
  process.setChildProcessModifier([] {
    const rlimit limit{4000, 4000};
    setrlimit(RLIMIT_FSIZE, &limit);
  });
  expectRefusal(move + "--by 9,0 -o out.png --region-out region.png", "Cannot write \"out.png\"");
}

TEST_F(BadInput, CtrlCLeavesNoTemporaryFile) {
  Photo::fromSrgb(noise({1200, 1000}, CV_16UC3)).save(folder / "photo.png", {});
  writeMask(folder / "mask.png", {{}, cv::Mat1b(9, 9, 255)}, {1200, 1000});
  process.setChildProcessModifier([] { std::signal(SIGINT, SIG_DFL); });
  const auto before = contents();
  // The first hidden file tries the folder, and the second is the output.
  for (const int hiddenFiles : {1, 2}) {
    pollfd watch{inotify_init1(IN_CLOEXEC), POLLIN, 0};
    inotify_add_watch(watch.fd, folder.path().c_str(), IN_CREATE);
    start(move + "-o out.png");
    for (int seen = 0; seen < hiddenFiles && poll(&watch, 1, 60'000) > 0; ++seen) {
      std::array<char, sizeof(inotify_event) + 32> event{};  // Room for just one.
      ASSERT_GT(read(watch.fd, event.data(), event.size()), 0);
    }
    kill(static_cast<pid_t>(process.processId()), SIGINT);
    close(watch.fd);
    finish();
    EXPECT_EQ(contents().size(), before.size());
    // The signal may come too late to stop the write, which must then be whole.
    if (contents() != before) {
      EXPECT_EQ(difference(samplesIn("out.png"), samplesIn("photo.png")), 0);
    }
  }
}

}  // namespace
}  // namespace restage
