#include "pipeline/models/store.h"

#include <fstream>

#include "core/files.h"
#include "core/memory.h"
#include "pipeline/models/cached_file.h"
#include "pipeline/models/download.h"
#include "pipeline/models/file_hash.h"

namespace restage {
namespace {

namespace fs = std::filesystem;

/// Calls `act`, and words any failure as "Cannot <verb> the ... model: cause".
void wording(const Hub& hub, const Model& model, const std::string& verb, const std::function<void()>& act) {
  const std::string failure = "Cannot " + verb + " the " + model.purpose + " model" +
                              (model.name == model.purpose ? ": " : " (" + model.name + "): ");
  try {
    act();
  } catch (const Refused& error) {
    const std::string page = hub.endpoint + "/" + model.repository;
    throw Error(
        failure + error.what() +
        (model.terms.empty() ? "" : ", and accept the terms at " + page + " with that token's account"));
  } catch (const Error& error) {
    throw Error(failure + error.what());
  } catch (const fs::filesystem_error& error) {
    throw Error(failure + error.path1().string() + ": " + error.code().message());
  }
}

void forEachFile(const Hub& hub, const Model& model, const std::string& verb,
                 const std::function<void(const CachedFile&)>& act) {
  wording(hub, model, verb, [&] {
    for (const ModelFile& file : model.files) act(CachedFile(hub, model, file));
  });
}

void writeLine(const fs::path& path, const std::string& line) {
  fs::create_directories(path.parent_path());
  writeFile({path, {line.begin(), line.end()}});
}

}  // namespace

// What the catalogue leaves open, the cache knows: a file's blob is named by its hash.
Model ModelStore::asCached(Model model) const {
  if (std::string commit; std::ifstream(branchFileOf(hub_, model)) >> commit) model.revision = commit;
  for (ModelFile& file : model.files) {
    if (file.pinned) continue;
    const fs::path link = snapshotOf(hub_, model) / file.name;
    std::error_code absent;
    if (fs::exists(link, absent)) file.bytes = static_cast<int64_t>(fs::file_size(link, absent));
    if (file.hash.empty())
      file.hash = fs::is_symlink(link, absent) ? fs::read_symlink(link, absent).filename() : "unknown";
  }
  return model;
}

Model ModelStore::asListed(const Model& model, const Job& job) const {
  Model listed = asCached(model);
  for (size_t i = 0; i < listed.files.size() && !hub_.offline; ++i) {
    ModelFile& file = listed.files[i];
    if (file.pinned || CachedFile(hub_, listed, file).isGood(job)) continue;
    const Listing listing =
        listingOf(hub_, listed.repository + "/resolve/" + listed.revision + "/" + file.name, job);
    file.bytes = listing.bytes;
    if (model.files[i].hash.empty()) file.hash = listing.hash;
    if (listing.commit.empty() || listing.commit == listed.revision) continue;
    writeLine(branchFileOf(hub_, model), listing.commit);
    listed.revision = listing.commit;
  }
  return listed;
}

ModelState ModelStore::state(const Model& model) const {
  bool all = true;
  bool any = false;
  forEachFile(hub_, asCached(model), "read", [&](const CachedFile& file) {
    all &= file.isPresent();
    any |= file.storedBytes() > 0;
  });
  if (all) return ModelState::installed;
  return any ? ModelState::partial : ModelState::absent;
}

fs::path ModelStore::get(const Model& model, const Job& job) const {
  requireAccepted(model);
  checkRoom({&model, 1});
  Model listed;
  wording(hub_, model, "get", [&] { listed = asListed(model, job); });
  forEachFile(hub_, listed, "get", [&](const CachedFile& file) { file.get(job); });
  return snapshotOf(hub_, listed);
}

void ModelStore::import(const Model& model, const fs::path& folder, const Job& job) const {
  requireAccepted(model);
  Model given = asCached(model);
  wording(hub_, model, "import", [&] {
    for (const ModelFile& file : model.files) {
      if (!fs::is_regular_file(folder / file.name)) throw Error(inQuotes(folder) + " lacks " + file.name);
    }
    for (auto&& [file, listed] : std::views::zip(given.files, model.files)) {
      if (!listed.pinned) file.bytes = static_cast<int64_t>(fs::file_size(folder / file.name));
      if (listed.hash.empty())
        file.hash =
            sha256Of(folder / file.name, [&](double done) { job.report("Reading " + file.name, done); });
      CachedFile(hub_, given, file).get(job, folder / file.name);
    }
  });
}

void install(const Model& model, const std::string& token, const Job& job) {
  Hub hub = Hub::fromEnvironment();
  if (!token.empty()) hub.token = token;
  const ModelStore store(hub);
  store.checkRoom(withAdapter(model));
  for (const Model& one : withAdapter(model)) {
    store.accept(one);
    store.get(one, job);
  }
}

void ModelStore::checkRoom(std::span<const Model> models) const {
  int64_t absent = 0;
  for (const Model& model : models) {
    const Model cached = asCached(model);
    for (const ModelFile& file : cached.files)
      absent += std::max<int64_t>(0, file.bytes - CachedFile(hub_, cached, file).storedBytes());
    if (absent == 0 || hub_.offline) continue;
    wording(hub_, model, "get", [&] {
      if (model.memory > memory::total())
        throw Error("it needs " + inBytes(model.memory) + " of memory, and there are " +
                    inBytes(memory::total()));
      fs::create_directories(hub_.cache);
      if (const auto spare = static_cast<int64_t>(fs::space(hub_.cache).available); spare < absent)
        throw Error("it needs " + inBytes(absent) + " free in " + hub_.cache.string() + ", which has " +
                    inBytes(spare));
    });
  }
}

bool ModelStore::accepted(const Model& model) const {
  std::error_code unreadable;
  return model.terms.empty() || fs::exists(consentFileOf(hub_, model), unreadable);
}

void ModelStore::requireAccepted(const Model& model) const {
  if (!accepted(model))
    throw Error(model.terms + " To accept, run: restage models get " + model.name + " --accept-terms");
}

void ModelStore::accept(const Model& model) const {
  if (!accepted(model))
    wording(hub_, model, "get", [&] { writeLine(consentFileOf(hub_, model), model.terms); });
}

bool ModelStore::verify(const Model& model, const Job& job) const {
  bool sound = true;
  forEachFile(hub_, asCached(model), "read", [&](const CachedFile& file) { sound &= file.verify(job); });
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
  forEachFile(hub_, asCached(model), "delete", [&](const CachedFile& file) { file.remove(job); });
}

}  // namespace restage
