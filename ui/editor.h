#pragma once

#include <filesystem>
#include <optional>

namespace restage {

/// Opens the editor's window, on `photo` if there is one, and returns the exit status once it has closed.
/// It makes the process's QApplication, so there must be no other.
int runEditor(int argc, char** argv, const std::optional<std::filesystem::path>& photo);

}  // namespace restage
