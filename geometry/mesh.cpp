#include "geometry/mesh.h"

#include <cstring>

#include "geometry/mesh/extension.h"
#include "geometry/mesh/import.h"
#include "geometry/mesh/isolated.h"

namespace restage {
namespace {

/// What the reading process hands back.
struct Answer {
  std::string failure;
  Mesh mesh;
};

/// Calls `copy` with the address and size of each part of `list`, whose elements are lists or plain numbers.
/// That serves for packing and for unpacking alike.
template <class List, class Copy>
void transfer(List& list, const Copy& copy) {
  size_t count = list.size();
  copy(&count, sizeof count);
  list.resize(count);
  if constexpr (std::ranges::range<typename List::value_type>) {
    for (auto& element : list) transfer(element, copy);
  } else if (count > 0) {
    copy(list.data(), count * sizeof list[0]);
  }
}

template <class Copy>
void transferAll(Answer& answer, const Copy& copy) {
  auto& [vertices, triangles, materials, textures, missing] = answer.mesh;
  [&](auto&... lists) { (transfer(lists, copy), ...); }(answer.failure, vertices, triangles, materials,
                                                        textures, missing);
}

Bytes packedAnswer(const std::filesystem::path& path) {
  Answer answer;
  try {
    answer.mesh = importMesh(path);
  } catch (const Error& error) {
    answer.failure = error.what();
  }
  Bytes packed;
  transferAll(answer, [&](const void* part, size_t size) {
    packed.resize(packed.size() + size);
    std::memcpy(&packed[packed.size() - size], part, size);
  });
  return packed;
}

Answer answerFor(const std::filesystem::path& path, const Job& job) {
  std::error_code error;
  const std::filesystem::path real = std::filesystem::canonical(path, error);
  if (error) return {error.message()};
  if (!isModelFile(path)) return {"it is not a glTF, OBJ or FBX file"};
  // Assimp trusts its input, and a crash must not take the artist's unsaved work with it.
  const std::optional<Bytes> packed = isolated([&] { return packedAnswer(real); }, job);
  if (!packed) return {"it is broken, or too complex"};
  Answer answer;
  size_t done = 0;
  transferAll(answer, [&](void* part, size_t size) {
    std::memcpy(part, &(*packed)[done], size);
    done += size;
  });
  return answer;
}

}  // namespace

bool isModelFile(const std::filesystem::path& path) {
  const std::string extension = lowerExtension(path);
  return extension == ".gltf" || extension == ".glb" || extension == ".obj" || extension == ".fbx";
}

Mesh readMesh(const std::filesystem::path& path, const Job& job) {
  job.report("Reading the model");
  Answer answer = answerFor(path, job);
  if (!answer.failure.empty()) throw Error("Cannot read " + inQuotes(path) + ": " + oneLine(answer.failure));
  return std::move(answer.mesh);
}

}  // namespace restage
