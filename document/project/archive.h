#pragma once

#include <list>

#include "core/files.h"
#include "geometry/json.h"

struct zip;

/// A project's zip. Its entries are only ever read into memory, so their names lead nowhere.
namespace restage::project {

/// Thrown for what a project must not hold. The message names the fault.
class Damage : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline void require(bool holds, const char* what) {
  if (!holds) throw Damage(what);
}

class ArchiveWriter {
 public:
  explicit ArchiveWriter(const Job& job) : job_(job) {}

  /// Stores `bytes`, which must outlive it, as they are.
  void refer(const std::string& name, std::span<const unsigned char> bytes);
  void add(const std::string& name, Bytes bytes);
  /// Adds `values`, and gives the JSON that names them; null if there are none.
  Json add(const cv::Mat& values);

  Bytes finish();

 private:
  struct Entry {
    std::string name;
    std::span<const unsigned char> bytes;
    bool deflated;
  };

  const Job& job_;
  std::vector<Entry> entries_;
  std::list<Bytes> owned_;
};

/// Safe across threads only one call at a time.
class ArchiveReader {
 public:
  /// Throws Damage, before it reads any, if the entries claim more than a project may hold.
  explicit ArchiveReader(std::shared_ptr<const Bytes> bytes);

  Bytes read(const std::string& name, size_t most, const Job& job) const;
  /// What `ArchiveWriter::add` gave `reference` for, which must be of OpenCV's `type`, and finite.
  cv::Mat raster(const Json& reference, int type, const Job& job) const;

 private:
  std::shared_ptr<const Bytes> bytes_;
  std::shared_ptr<zip> zip_;
  mutable uint64_t budget_ = 0;  ///< Of bytes still to be read, since an entry can be named many times.
};

}  // namespace restage::project
