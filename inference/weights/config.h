#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace restage::inference {

/// A checkpoint's config.json. Keys may be nested, as in "vision_config/hidden_size".
/// Everything throws CheckpointError for a value that is absent or of another type.
class Config {
 public:
  explicit Config(const std::filesystem::path& folder);
  /// Values that were read from the file at `path`.
  Config(std::filesystem::path path, std::shared_ptr<const nlohmann::json> json)
      : path_(std::move(path)), json_(std::move(json)) {}

  int64_t integer(const std::string& key) const;
  double number(const std::string& key) const;
  std::string text(const std::string& key) const;
  std::vector<int64_t> integers(const std::string& key) const;
  std::vector<double> numbers(const std::string& key) const;

  /// Refuses a variant of the network that is not written here.
  void require(const std::string& key, const std::string& value) const;

 private:
  template <class Value>
  Value get(const std::string& key) const;

  std::filesystem::path path_;
  std::shared_ptr<const nlohmann::json> json_;
};

}  // namespace restage::inference
