#include "pipeline/models/store.h"

#include <fstream>

#include "pipeline/models/cached_file.h"

namespace restage {
namespace {

/// Calls `act` on each of the model's files, and words any failure as "Cannot <verb> the ... model: cause".
void forEachFile(const Hub& hub, const Model& model, const std::string& verb,
                 const std::function<void(const CachedFile&)>& act) {
  const std::string failure = "Cannot " + verb + " the " + model.purpose + " model (" + model.name + "): ";
  try {
    for (const ModelFile& file : model.files) act(CachedFile(hub, model, file));
  } catch (const Error& error) {
    throw Error(failure + error.what());
  } catch (const std::filesystem::filesystem_error& error) {
    throw Error(failure + error.path1().string() + ": " + error.code().message());
  }
}

}  // namespace

ModelState ModelStore::state(const Model& model) const {
  bool all = true;
  bool any = false;
  forEachFile(hub_, model, "read", [&](const CachedFile& file) {
    all &= file.isPresent();
    any |= file.storedBytes() > 0;
  });
  if (all) return ModelState::installed;
  return any ? ModelState::partial : ModelState::absent;
}

std::filesystem::path ModelStore::get(const Model& model, const Job& job) const {
  forEachFile(hub_, model, "get", [&](const CachedFile& file) { file.get(job); });
  return snapshotOf(hub_, model);
}

bool ModelStore::verify(const Model& model, const Job& job) const {
  bool sound = true;
  forEachFile(hub_, model, "read", [&](const CachedFile& file) { sound &= file.verify(job); });
  return sound;
}

std::optional<std::string> ModelStore::verdict(const Model& model) const {
  std::string line;
  return std::getline(std::ifstream(verdictFileOf(hub_, model)), line) ? std::optional(line) : std::nullopt;
}

// A read-only cache keeps none, and the check is then repeated.
void ModelStore::keepVerdict(const Model& model, const std::string& line) const {
  std::ofstream(verdictFileOf(hub_, model)) << line << '\n';
}

void ModelStore::remove(const Model& model, const Job& job) const {
  std::error_code readOnly;
  std::filesystem::remove(verdictFileOf(hub_, model), readOnly);
  forEachFile(hub_, model, "delete", [&](const CachedFile& file) { file.remove(job); });
}

}  // namespace restage
