#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

#include "core/job.h"
#include "pipeline/models/hub.h"

namespace restage {

/// The hub will not serve a file to this token, or without one.
class Refused : public Error {
 public:
  using Error::Error;
};

/// What the hub says of a file. The hashes are hexadecimal; that of the commit may be empty.
struct Listing {
  int64_t bytes = 0;
  std::string hash;
  std::string commit;
};

/// Asks about `resource`, and fails as `download` does.
Listing listingOf(const Hub& hub, const std::string& resource, const Job& job);

/// Completes `file`, which may hold the first part already, with the `bytes` at `resource` under the hub's
/// endpoint. Dropped and silent connections are resumed. `progress` gets the file's size many times a second,
/// and cancels by throwing. On failure what has arrived stays, and Error gives the bare cause.
/// Runs on any thread of a program that has a QCoreApplication.
void download(const Hub& hub, const std::string& resource, const std::filesystem::path& file, int64_t bytes,
              const std::function<void(int64_t)>& progress);

}  // namespace restage
