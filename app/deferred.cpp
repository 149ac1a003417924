#include "app/deferred.h"

#include <dlfcn.h>

#include "core/files.h"

namespace restage {

AnyFunction* deferredFunction(const char* symbol) {
  // Global, since the networks look OpenMP's and CUDA's functions up by name.
  void* module = dlopen("librestage_networks.so", RTLD_LAZY | RTLD_GLOBAL);
  void* function = module ? dlsym(module, symbol) : nullptr;
  if (!function) throw Error("Cannot load the networks: " + oneLine(dlerror()));
  return reinterpret_cast<AnyFunction*>(function);
}

}  // namespace restage
