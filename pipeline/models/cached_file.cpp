#include "pipeline/models/cached_file.h"

#include <sys/file.h>
#include <sys/stat.h>

#include <QFile>
#include <format>
#include <fstream>
#include <thread>

#include "pipeline/models/download.h"
#include "pipeline/models/file_hash.h"

namespace restage {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::milliseconds lockPoll(50);

fs::path rootOf(const Hub& hub, const Model& model) {
  return hub.cache / ("models--" + QString::fromStdString(model.repository).replace("/", "--").toStdString());
}

int64_t sizeOf(const fs::path& path) {
  return QFile(path).size();
}

/// Changes whenever the file is written or replaced, even by a tool that puts its date back.
std::string signatureOf(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  return std::format("{}:{}:{}.{}", status.st_ino, status.st_size, status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec);
}

/// The system drops this kind of lock with its process, so a crash leaves none behind.
class FileLock {
 public:
  FileLock(const fs::path& path, const Model& model, const Job& job) : file_(path) {
    fs::create_directories(path.parent_path());
    if (!file_.open(QIODevice::Append)) throw Error("cannot write " + path.string());
    while (flock(file_.handle(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      job.report("Waiting for another download of the " + model.purpose + " model");
      std::this_thread::sleep_for(lockPoll);
    }
  }

 private:
  QFile file_;
};

void removeEmptyFolders(fs::path folder, const fs::path& kept) {
  for (std::error_code notEmpty; folder != kept && fs::remove(folder, notEmpty);)
    folder = folder.parent_path();
}

}  // namespace

fs::path snapshotOf(const Hub& hub, const Model& model) {
  return rootOf(hub, model) / "snapshots" / model.revision;
}

fs::path verdictFileOf(const Hub& hub, const Model& model) {
  return rootOf(hub, model) / ".verified" / (model.revision + ".verdict");
}

fs::path consentFileOf(const Hub& hub, const Model& model) {
  return rootOf(hub, model) / ".verified" / "terms.accepted";
}

fs::path branchFileOf(const Hub& hub, const Model& model) {
  return rootOf(hub, model) / "refs" / model.revision;
}

CachedFile::CachedFile(const Hub& hub, const Model& model, const ModelFile& file)
    : hub_(hub),
      model_(model),
      file_(file),
      root_(rootOf(hub, model)),
      link_(snapshotOf(hub, model) / file.name),
      blob_(root_ / "blobs" / file.hash),
      partial_(root_ / "blobs" / (file.hash + ".incomplete")),
      stamp_(root_ / ".verified" / file.hash),
      lock_(hub.cache / ".locks" / root_.filename() / (file.hash + ".lock")) {}

int64_t CachedFile::storedBytes() const {
  return std::max({sizeOf(link_), sizeOf(blob_), sizeOf(partial_)});
}

bool CachedFile::isPresent() const {
  return sizeOf(link_) == file_.bytes;
}

bool CachedFile::isStamped() const {
  std::string signature;
  return std::ifstream(stamp_) >> signature && signature == signatureOf(link_);
}

void CachedFile::stamp() const {
  // A read-only cache takes no stamp, and still serves.
  std::error_code readOnly;
  fs::create_directories(stamp_.parent_path(), readOnly);
  std::ofstream(stamp_) << signatureOf(link_) << '\n';
}

bool CachedFile::isSound(const fs::path& path, const Job& job) const {
  return hasContent(path, file_, [&](double fraction) {
    job.report("Checking the " + model_.purpose + " model", fraction);
  });
}

bool CachedFile::verify(const Job& job) const {
  if (isSound(link_, job)) {
    stamp();
    return true;
  }
  std::error_code readOnly;
  fs::remove(stamp_, readOnly);
  return false;
}

void CachedFile::get(const Job& job, const std::optional<fs::path>& local) const {
  if (isGood(job)) return;
  const FileLock lock(lock_, model_, job);
  if (isStamped()) return;
  if (!isSound(blob_, job)) local ? copyBlob(*local, job) : fetchBlob(job);
  fs::create_directories(link_.parent_path());
  fs::remove(link_);
  fs::create_symlink(blob_.lexically_relative(link_.parent_path()), link_);
  stamp();
}

void CachedFile::fetchBlob(const Job& job) const {
  if (hub_.offline) {
    throw Error(file_.name + (fs::exists(link_) ? " is damaged" : " is not downloaded") +
                " and HF_HUB_OFFLINE is set");
  }
  fs::create_directories(blob_.parent_path());
  int64_t before = 0;
  for (const ModelFile& earlier : model_.files) {
    if (earlier.name == file_.name) break;
    before += earlier.bytes;
  }
  const auto progress = [&](int64_t bytes) {
    job.report("Downloading the " + model_.purpose + " model",
               static_cast<double>(before + bytes) / static_cast<double>(model_.bytes()));
  };
  // The fault may lie in what an earlier run left, so a wrong hash earns one fresh start.
  for (int tries = fs::exists(partial_) ? 2 : 1; tries > 0; --tries) {
    download(hub_, model_.repository + "/resolve/" + model_.revision + "/" + file_.name, partial_,
             file_.bytes, progress);
    if (isSound(partial_, job)) return fs::rename(partial_, blob_);
    fs::remove(partial_);
  }
  throw Error("the downloaded " + file_.name + " does not have the published hash");
}

void CachedFile::copyBlob(const fs::path& local, const Job& job) const {
  if (!isSound(local, job)) throw Error(file_.name + " in that folder does not have the published hash");
  job.report("Copying " + file_.name);
  fs::create_directories(blob_.parent_path());
  fs::copy_file(local, partial_, fs::copy_options::overwrite_existing);
  fs::rename(partial_, blob_);
}

bool CachedFile::isBlobLinked() const {
  std::error_code absent;
  return std::ranges::any_of(fs::recursive_directory_iterator(root_ / "snapshots", absent),
                             [&](const fs::path& path) { return fs::equivalent(path, blob_, absent); });
}

void CachedFile::remove(const Job& job) const {
  if (!fs::exists(root_)) return;
  const FileLock lock(lock_, model_, job);
  for (const fs::path& path : {link_, partial_, stamp_}) fs::remove(path);
  if (!isBlobLinked()) fs::remove(blob_);
  for (const fs::path& path : {link_, blob_, stamp_})
    removeEmptyFolders(path.parent_path(), root_.parent_path());
}

}  // namespace restage
