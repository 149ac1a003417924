#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace restage::inference {

/// One of a checkpoint's JSON files. Keys may be nested, as in "vision_config/hidden_size".
/// Everything throws CheckpointError for a value of another type, or one that is absent and has no default.
class Config {
 public:
  explicit Config(const std::filesystem::path& folder, const std::string& name = "config.json");
  /// Values that were read from the file at `path`.
  Config(std::filesystem::path path, std::shared_ptr<const nlohmann::json> json)
      : path_(std::move(path)), json_(std::move(json)) {}

  /// These values, with those of `section` over them if there is one.
  Config with(const std::string& section) const;

  /// A null counts as absent.
  bool has(const std::string& key) const;
  int64_t integer(const std::string& key) const;
  /// A whole number from 1 to a million.
  int64_t size(const std::string& key) const;
  int64_t size(const std::string& key, int64_t usual) const { return has(key) ? size(key) : usual; }
  double number(const std::string& key) const;
  double number(const std::string& key, double usual) const { return has(key) ? number(key) : usual; }
  bool flag(const std::string& key, bool usual) const;
  std::string text(const std::string& key) const;
  std::vector<int64_t> integers(const std::string& key) const;
  std::vector<double> numbers(const std::string& key) const;
  const nlohmann::json& json() const { return *json_; }

  /// Refuses a variant of the network that is not written here.
  void require(const std::string& key, const std::string& value) const;
  [[noreturn]] void refuse(const std::string& cause) const;

 private:
  template <class Value>
  Value get(const std::string& key) const;

  std::filesystem::path path_;
  std::shared_ptr<const nlohmann::json> json_;
};

}  // namespace restage::inference
