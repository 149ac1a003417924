#include "inference/layers/inferring.h"

#include <dlfcn.h>

#include <string>

namespace restage::inference {
namespace {

/// Sets one of the calling thread's OpenMP variables and returns the old value. The functions are looked up,
/// so that they are those of whichever OpenMP libtorch has loaded.
int exchange(const std::string& prefix, const std::string& name, int value) {
  const auto get = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, (prefix + "_get_" + name).c_str()));
  const auto set = reinterpret_cast<void (*)(int)>(dlsym(RTLD_DEFAULT, (prefix + "_set_" + name).c_str()));
  if (!get || !set) return 0;
  const int before = get();
  set(value);
  return before;
}

/// In milliseconds. A network's loops follow each other too closely for helpers to sleep between them.
constexpr int spinTime = 2;

}  // namespace

AllThreads::AllThreads()
    : wasDynamic_(exchange("omp", "dynamic", 0)), spinTime_(exchange("kmp", "blocktime", spinTime)) {}

AllThreads::~AllThreads() {
  exchange("omp", "dynamic", wasDynamic_);
  exchange("kmp", "blocktime", spinTime_);
}

}  // namespace restage::inference
