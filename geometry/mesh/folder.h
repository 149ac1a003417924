#pragma once

#include <assimp/IOSystem.hpp>
#include <map>

#include "core/files.h"

namespace restage {

/// All that a model may read: the files in and below its folder, up to mostModelBytes together.
class ModelFolder : public Assimp::IOSystem {
 public:
  explicit ModelFolder(const std::filesystem::path& model);

  /// Null if the folder has no such file. Throws Error if it is over the limit.
  const Bytes* find(std::string name) const;

  bool Exists(const char* name) const override { return find(name) != nullptr; }
  char getOsSeparator() const override { return '/'; }
  Assimp::IOStream* Open(const char* name, const char* mode) override;
  void Close(Assimp::IOStream* stream) override;

 private:
  std::filesystem::path folder_;
  mutable std::map<std::filesystem::path, Bytes> files_;
  mutable size_t total_ = 0;
};

}  // namespace restage
