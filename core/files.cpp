#include "core/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <format>
#include <list>
#include <memory>
#include <random>

#include "core/memory.h"

namespace restage {
namespace {

namespace fs = std::filesystem;

constexpr size_t chunkSize = 8 << 20;

struct Closer {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Closer>;

std::string lastCause() {
  return std::generic_category().message(errno);
}

[[noreturn]] void cannot(const char* verb, const fs::path& path, const std::string& cause) {
  throw Error(std::format("Cannot {} {}: {}", verb, inQuotes(path), cause));
}

/// Where writing to `path` ends up, even through a link to a file that does not exist yet.
fs::path destinationOf(fs::path path) {
  constexpr int mostLinks = 40;
  std::error_code ignored;
  for (int i = 0; i < mostLinks && fs::is_symlink(path, ignored); ++i) {
    path = path.parent_path() / fs::read_symlink(path, ignored);
  }
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path, ignored), ignored);
  return resolved.empty() ? path : resolved;
}

/// A hidden file beside its destination, which it replaces only when committed.
class PendingFile {
 public:
  explicit PendingFile(const fs::path& path) : name_(path), destination_(destinationOf(path)) {
    std::error_code error;
    const fs::file_status status = fs::status(destination_, error);
    if (status.type() == fs::file_type::none) cannot("write", path, error.message());
    if (fs::is_directory(status) || !path.has_filename()) cannot("write", path, "it names a folder");
    if (fs::exists(status)) {
      if (!fs::is_regular_file(status)) cannot("write", path, "it is not an ordinary file");
      require(access(destination_.c_str(), W_OK) == 0);
    }
    hidden_ = destination_.parent_path() / std::format(".restage-{:08x}", std::random_device()());
    file_.reset(std::fopen(hidden_.c_str(), "wxe"));
    if (!file_ && errno == ENOENT) cannot("write", path, "its folder does not exist");
    require(file_ != nullptr);
    if (fs::exists(status)) fs::permissions(hidden_, status.permissions(), error);
  }

  ~PendingFile() { unlink(hidden_.c_str()); }

  void write(std::span<const unsigned char> bytes, const Job& job) {
    for (size_t done = 0; done < bytes.size(); done += chunkSize) {
      job.check();
      const size_t count = std::min(chunkSize, bytes.size() - done);
      require(std::fwrite(&bytes[done], 1, count, file_.get()) == count);
    }
    require(std::fflush(file_.get()) == 0 && fsync(fileno(file_.get())) == 0);
  }

  void commit() { require(std::rename(hidden_.c_str(), destination_.c_str()) == 0); }

 private:
  void require(bool succeeded) const {
    if (!succeeded) cannot("write", name_, lastCause());
  }

  fs::path name_, destination_, hidden_;
  File file_;
};

}  // namespace

std::string oneLine(std::string_view text) {
  std::string line;
  for (const unsigned char c : text) {
    if (c == '\n') {
      line += "\\n";
    } else if (c < ' ' || c == 0x7f) {
      line += std::format("\\x{:02x}", c);
    } else {
      line += static_cast<char>(c);
    }
  }
  return line;
}

std::string inQuotes(const fs::path& path) {
  return '"' + oneLine(path.native()) + '"';
}

void requireMemory(int64_t bytes, const std::string& who) {
  if (const int64_t spare = memory::spare(); bytes > spare)
    throw Error(who + " needs " + inBytes(bytes) + " of free memory, and there are " + inBytes(spare));
}

std::string inBytes(int64_t bytes) {
  const double megabytes = static_cast<double>(bytes) / 1e6;
  return megabytes < 999.5 ? std::format("{:.0f} MB", megabytes) : std::format("{:.1f} GB", megabytes / 1000);
}

Bytes readFile(const fs::path& path, const Job& job) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) cannot("read", path, error.message());
  if (fs::is_directory(status)) cannot("read", path, "it is a folder");
  if (!fs::is_regular_file(status)) cannot("read", path, "it is not an ordinary file");
  const File file(std::fopen(path.c_str(), "re"));
  if (!file) cannot("read", path, lastCause());
  const size_t size = fs::file_size(path);
  if (size > largestFile) cannot("read", path, "it is larger than 4 GB");

  Bytes bytes;
  bytes.reserve(size);
  for (size_t done = 0; done < size; done = bytes.size()) {
    job.check();
    const size_t count = std::min(chunkSize, size - done);
    bytes.resize(done + count);
    if (std::fread(&bytes[done], 1, count, file.get()) != count) cannot("read", path, "it ends early");
  }
  return bytes;
}

bool sameFile(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  return fs::equivalent(a, b, ignored) || destinationOf(a) == destinationOf(b);
}

void checkOutput(const fs::path& path, std::span<const fs::path> inputs) {
  if (std::ranges::any_of(inputs, [&](const fs::path& input) { return sameFile(path, input); })) {
    cannot("write", path, "it is also an input");
  }
  // Permission bits say nothing of read-only mounts and full disks; only trying does.
  const unsigned char probe = 0;
  PendingFile(path).write({&probe, 1}, {});
}

void writeFiles(std::span<const Output> outputs, const Job& job) {
  std::list<PendingFile> files;
  for (const Output& output : outputs) files.emplace_back(output.path).write(output.bytes, job);
  job.check();
  for (PendingFile& file : files) file.commit();
}

void writeFile(const Output& output, const Job& job) {
  writeFiles({&output, 1}, job);
}

void makeFolder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) cannot("make the folder", path, error.message());
}

void writeFolder(const fs::path& path, std::vector<Output> files, const Job& job) {
  const fs::path hidden = path.parent_path() / (".restage-" + path.filename().string());
  std::error_code error;
  fs::remove_all(hidden, error);
  makeFolder(hidden);
  for (Output& file : files) file.path = hidden / file.path;
  try {
    writeFiles(files, job);
    fs::rename(hidden, path, error);
    if (error) cannot("make the folder", path, error.message());
  } catch (...) {
    fs::remove_all(hidden, error);
    throw;
  }
}

}  // namespace restage
