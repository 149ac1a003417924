#include "geometry/mesh/folder.h"

#include <assimp/MemoryIOWrapper.h>

#include <algorithm>
#include <charconv>
#include <format>

#include "geometry/mesh.h"

namespace restage {
namespace {

namespace fs = std::filesystem;

/// glTF names its files by URIs, which Assimp leaves as they are.
std::string percentDecoded(std::string name) {
  for (size_t i = 0; i + 2 < name.size(); ++i) {
    unsigned char code = 0;
    const char* digits = &name[i + 1];
    if (name[i] == '%' && std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2 && code != 0)
      name.replace(i, 3, 1, static_cast<char>(code));
  }
  return name;
}

}  // namespace

ModelFolder::ModelFolder(const fs::path& model) : folder_(model.parent_path()) {}

const Bytes* ModelFolder::find(std::string name) const {
  const fs::path exact = name;
  std::ranges::replace(name, '\\', '/');
  // Modellers write the paths of their own machine, and ship the file beside the model.
  const fs::path path = name;
  for (const fs::path& candidate :
       {exact, path, fs::path(percentDecoded(name)), path.filename(), "textures" / path.filename()}) {
    std::error_code error;
    const fs::path real = fs::canonical(folder_ / candidate, error);
    if (error || *real.lexically_relative(folder_).begin() == ".." || !fs::is_regular_file(real, error))
      continue;
    if (!files_.contains(real)) {
      total_ += fs::file_size(real, error);
      if (total_ > mostModelBytes) throw Error(std::format("it is over {} MB", mostModelBytes >> 20));
      files_[real] = readFile(real);
    }
    return &files_[real];
  }
  return nullptr;
}

Assimp::IOStream* ModelFolder::Open(const char* name, const char*) {
  const Bytes* bytes = find(name);
  return bytes ? new Assimp::MemoryIOStream(bytes->data(), bytes->size()) : nullptr;
}

void ModelFolder::Close(Assimp::IOStream* stream) {
  delete stream;
}

}  // namespace restage
