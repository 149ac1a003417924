#pragma once

namespace restage {

/// Has the process keep the memory that it frees, for its next use.
void keepFreedMemory();

/// Has the calling thread, and its helpers in parallel loops, give way to the window's thread and to each
/// other.
void becomeWorker();

}  // namespace restage
