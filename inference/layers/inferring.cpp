#include "inference/layers/inferring.h"

#include <dlfcn.h>

namespace restage::inference {
namespace {

/// Sets the calling thread's dyn-var and returns the old value. The functions are looked up, so that they are
/// those of whichever OpenMP libtorch has loaded.
int exchangeDynamic(int dynamic) {
  static const auto get = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "omp_get_dynamic"));
  static const auto set = reinterpret_cast<void (*)(int)>(dlsym(RTLD_DEFAULT, "omp_set_dynamic"));
  if (!get || !set) return 0;
  const int before = get();
  set(dynamic);
  return before;
}

}  // namespace

Inferring::Inferring() : wasDynamic_(exchangeDynamic(0)) {}

Inferring::~Inferring() {
  exchangeDynamic(wasDynamic_);
}

}  // namespace restage::inference
