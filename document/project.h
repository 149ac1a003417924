#pragma once

#include <map>

#include "document/composition.h"
#include "imaging/photo.h"

namespace restage {

/// What was computed from a marking, kept so that it need not be again.
struct Matting {
  std::shared_ptr<const Mask> answer;  ///< Of the clicks alone, if there are any.
  std::shared_ptr<const Mask> matte;   ///< Null where nothing is marked.
};
using Mattings = std::map<std::shared_ptr<const Marking>, Matting>;

/// A composition's picture at full size, exactly as it was accepted.
struct KeptPicture {
  Composition of;  ///< As Composition::work has it.
  std::function<std::vector<Retouch>(const Job&)> retouches;
  std::shared_ptr<const Space>
      space;  ///< What it was drawn in, if a better analysis could still replace that.
};

std::shared_ptr<const KeptPicture> keptPicture(const Composition& composition,
                                               std::vector<Retouch> retouches);

/// One named way to arrange the photo.
struct Arrangement {
  QString name;
  Composition composition;
  Mattings mattings;                           ///< Those of its objects that were ready.
  std::shared_ptr<const KeptPicture> picture;  ///< May be null, or of an earlier composition.

  const KeptPicture* currentPicture() const {
    return picture && picture->of == composition.work() ? picture.get() : nullptr;
  }
};

/// All that a .restage file holds. docs/projects.md has the format.
struct Project {
  Photo photo;
  QString photoName;
  std::shared_ptr<const Space> space;     ///< Before any correction.
  std::vector<Arrangement> arrangements;  ///< At least one.
  size_t current = 0;

  /// Whether its space is to stay: it was measured, or a picture has been accepted in it.
  bool analysed() const {
    return space->measured ||
           std::ranges::any_of(arrangements, [](const Arrangement& one) { return one.picture != nullptr; });
  }
};

inline constexpr const char* projectExtension = ".restage";
inline constexpr size_t mostArrangements = 100, mostObjects = 1000;

bool isProjectFile(const std::filesystem::path& path);
/// Throws Error unless a project can be written at `path`, which is none of `inputs`.
void checkProjectOutput(const std::filesystem::path& path,
                        std::span<const std::filesystem::path> inputs = {});

/// Throws Error for a project that could not be opened again.
Output encodeProject(const Project& project, const std::filesystem::path& path, const Job& job = {});
/// Throws Error for a file that is damaged, over a limit, or from a newer version.
Project readProject(const std::filesystem::path& path, const Job& job = {});
Project decodeProject(const std::shared_ptr<const Bytes>& bytes, const std::string& name,
                      const Job& job = {});

/// The arrangement that a verb's `edit` amounts to, with `retouches` as its picture.
Arrangement arrangementOf(Edit edit, const Space& space, std::vector<Retouch> retouches);

}  // namespace restage
