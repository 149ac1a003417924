#include "geometry/mesh/isolated.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <fstream>

namespace restage {
namespace {

constexpr rlim_t memoryAllowed = rlim_t{4} << 30;
constexpr std::chrono::seconds timeAllowed{60};

rlim_t memoryMapped() {
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

[[noreturn]] void serve(const std::function<Bytes()>& work, int pipe, rlim_t memory) noexcept {
  const rlimit noCore{0, 0}, someMemory{memory, memory};
  setrlimit(RLIMIT_CORE, &noCore);
  setrlimit(RLIMIT_AS, &someMemory);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
  const Bytes result = work();
  std::FILE* out = fdopen(pipe, "w");
  _exit(out && std::fwrite(result.data(), 1, result.size(), out) == result.size() && std::fflush(out) == 0
            ? 0
            : 1);
}

class Child {
 public:
  explicit Child(const std::function<Bytes()>& work) {
    const rlim_t memory = memoryMapped() + memoryAllowed;
    std::array<int, 2> ends{-1, -1};
    if (pipe2(ends.data(), O_CLOEXEC) == 0) id_ = fork();
    if (id_ == 0) serve(work, ends[1], memory);
    const std::string cause = std::generic_category().message(errno);
    close(ends[1]);
    pipe_ = ends[0];
    if (id_ > 0) return;
    close(pipe_);
    throw Error("Cannot start a process: " + cause);
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  ~Child() {
    close(pipe_);
    if (id_ < 0) return;
    kill(id_, SIGKILL);
    succeeded();
  }

  /// Appends what arrives within a moment. False once the child has finished.
  bool readInto(Bytes& bytes) const {
    pollfd waiting{pipe_, POLLIN, 0};
    if (poll(&waiting, 1, 50) <= 0) return true;
    std::array<unsigned char, 1 << 16> chunk;
    const ssize_t count = read(pipe_, chunk.data(), chunk.size());
    if (count > 0) bytes.insert(bytes.end(), chunk.begin(), chunk.begin() + count);
    return count != 0;
  }

  bool succeeded() {
    int status = -1;
    while (waitpid(id_, &status, 0) < 0 && errno == EINTR) continue;
    id_ = -1;
    return status == 0;
  }

 private:
  pid_t id_ = -1;
  int pipe_ = -1;
};

}  // namespace

std::optional<Bytes> isolated(const std::function<Bytes()>& work, const Job& job) {
  const auto deadline = std::chrono::steady_clock::now() + timeAllowed;
  Child child(work);
  Bytes result;
  while (child.readInto(result)) {
    job.check();
    if (std::chrono::steady_clock::now() > deadline) return std::nullopt;
  }
  if (!child.succeeded()) return std::nullopt;
  return result;
}

}  // namespace restage
