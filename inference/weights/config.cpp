#include "inference/weights/config.h"

#include <fstream>
#include <nlohmann/json.hpp>

#include "inference/runtime.h"

namespace restage::inference {

Config::Config(const std::filesystem::path& folder)
    : path_(folder / "config.json"),
      json_(std::make_shared<nlohmann::json>(
          nlohmann::json::parse(std::ifstream(path_), nullptr, /*allow_exceptions=*/false))) {
  if (!json_->is_object()) throw CheckpointError(path_.string() + " is missing or is not JSON");
}

template <class Value>
Value Config::get(const std::string& key) const {
  try {
    return json_->at(nlohmann::json::json_pointer("/" + key)).get<Value>();
  } catch (const nlohmann::json::exception&) {
    throw CheckpointError(path_.string() + " has no usable " + key);
  }
}

int64_t Config::integer(const std::string& key) const {
  return get<int64_t>(key);
}

double Config::number(const std::string& key) const {
  return get<double>(key);
}

std::string Config::text(const std::string& key) const {
  return get<std::string>(key);
}

std::vector<int64_t> Config::integers(const std::string& key) const {
  return get<std::vector<int64_t>>(key);
}

std::vector<double> Config::numbers(const std::string& key) const {
  return get<std::vector<double>>(key);
}

void Config::require(const std::string& key, const std::string& value) const {
  if (text(key) != value) {
    throw CheckpointError(path_.string() + " is not supported: its " + key + " must be " + value);
  }
}

}  // namespace restage::inference
