#pragma once

#include <chrono>
#include <filesystem>
#include <string>

namespace restage {

/// Where models come from and where they are kept.
struct Hub {
  /// From the variables that Hugging Face's own clients read; docs/models.md lists them.
  static Hub fromEnvironment();

  std::filesystem::path cache;
  std::string endpoint;
  std::string token;    ///< Goes to the endpoint alone.
  std::string proxy;    ///< An address, or empty for the system's choice.
  std::string noProxy;  ///< Domains, separated by commas, that are reached directly.
  bool offline = false;
  /// A transfer that is silent for this long is dropped and resumed.
  std::chrono::milliseconds patience = std::chrono::seconds(15);
};

}  // namespace restage
