#include "core/threads.h"

#include <dlfcn.h>
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

namespace restage {

void keepFreedMemory() {
  // A network frees and takes megabytes at every layer. Handing them back each time doubles the time of a
  // click.
  constexpr int kept = 32 << 20;
  mallopt(M_MMAP_THRESHOLD, kept);
  mallopt(M_TOP_PAD, 2 * kept);
  mallopt(M_TRIM_THRESHOLD, 4 * kept);
}

void becomeWorker() {
  // Qt's own priorities do nothing on Linux.
  constexpr int niceness = 5;
  setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, getpid()) + niceness);
  // LLVM's OpenMP spins for 0.2 s after each loop, which with several workers takes a third of the machine.
  if (void* setSpinTime = dlsym(RTLD_DEFAULT, "kmp_set_blocktime"))
    reinterpret_cast<void (*)(int)>(setSpinTime)(0);
}

}  // namespace restage
