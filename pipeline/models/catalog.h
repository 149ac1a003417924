#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace restage {

struct ModelFile {
  std::string name;  ///< Its path within the repository.
  int64_t bytes = 0;
  /// As the Hub names it: a SHA-256 for a large file, a git blob id for a small one.
  std::string hash;
};

/// A checkpoint on the Hugging Face Hub, pinned to one revision.
struct Model {
  std::string name;     ///< What the command line calls it.
  std::string purpose;  ///< Completes "the ... model".
  std::string licence;
  std::string repository;
  std::string revision;
  std::vector<ModelFile> files;
  /// Its port has never run on the trained weights, so it is fetched only on request and checked before use.
  bool untried = false;

  int64_t bytes() const;
};

std::span<const Model> knownModels();

/// Throws Error, which lists the known names, for any other.
const Model& modelNamed(const std::string& name);

}  // namespace restage
