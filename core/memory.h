#pragma once

#include <sys/resource.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <optional>
#include <string>

/// In bytes, within the limits of the process and its control group. It is all in this header, so that the
/// networks, which link no other folder, can use it too.
namespace restage::memory {

/// The number after `key` in a file of such pairs, or the first one for an empty key.
inline std::optional<int64_t> numberIn(const char* path, const std::string& key = {}) {
  std::ifstream file(path);
  for (std::string word; word != key && file >> word;) {
  }
  int64_t number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

inline constexpr int64_t unlimited = int64_t{1} << 50;

inline int64_t groupLimit() {
  return numberIn("/sys/fs/cgroup/memory.max").value_or(unlimited);
}

inline int64_t total() {
  return std::min(1024 * numberIn("/proc/meminfo", "MemTotal:").value_or(unlimited), groupLimit());
}

/// It includes the file cache.
inline int64_t spare() {
  int64_t least = std::min(1024 * numberIn("/proc/meminfo", "MemAvailable:").value_or(unlimited),
                           groupLimit() - numberIn("/sys/fs/cgroup/memory.stat", "anon").value_or(0));
  for (const auto& [resource, used] : {std::pair(RLIMIT_AS, "VmSize:"), {RLIMIT_DATA, "VmData:"}}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur < unlimited)
      least = std::min(least, static_cast<int64_t>(limit.rlim_cur) -
                                  1024 * numberIn("/proc/self/status", used).value_or(0));
  }
  return std::max<int64_t>(least, 0);
}

}  // namespace restage::memory
