#include "inference/weights/config.h"

#include <fstream>
#include <nlohmann/json.hpp>

#include "inference/runtime.h"

namespace restage::inference {

Config::Config(const std::filesystem::path& folder, const std::string& name)
    : path_(folder / name),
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

Config Config::with(const std::string& section) const {
  if (!has(section) || !json_->at(section).is_object()) return *this;
  auto merged = std::make_shared<nlohmann::json>(*json_);
  for (const auto& [key, value] : json_->at(section).items()) {
    if (!value.is_null()) (*merged)[key] = value;
  }
  return {path_, merged};
}

bool Config::has(const std::string& key) const {
  const nlohmann::json::json_pointer place("/" + key);
  return json_->contains(place) && !json_->at(place).is_null();
}

int64_t Config::size(const std::string& key) const {
  const int64_t value = integer(key);
  if (value < 1 || value > 1'000'000) throw CheckpointError(path_.string() + " has no usable " + key);
  return value;
}

bool Config::flag(const std::string& key, bool usual) const {
  return has(key) ? get<bool>(key) : usual;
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
  if (text(key) != value) refuse("its " + key + " must be " + value);
}

void Config::refuse(const std::string& cause) const {
  throw CheckpointError(path_.string() + " is not supported: " + cause);
}

}  // namespace restage::inference
