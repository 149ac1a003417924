#pragma once

#include "app/verbs.h"

namespace restage {

/// A command line that cannot be understood.
class UsageError : public Error {
 public:
  using Error::Error;
};

struct OpenEditor {
  std::optional<std::filesystem::path> photo;
};

/// The answer to --help or --version.
struct PrintText {
  std::string text;
};

using Command = std::variant<OpenEditor, PrintText, Verb>;

/// Throws UsageError. Touches no file.
Command parseCommandLine(int argc, char** argv);

}  // namespace restage
