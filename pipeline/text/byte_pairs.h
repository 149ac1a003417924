#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <unordered_map>
#include <vector>

namespace restage {

/// Byte-pair encoding over GPT-2's printable stand-ins for bytes.
class BytePairs {
 public:
  /// `merges` holds pairs, or texts with a space between the two. `ending` marks a word's last byte.
  BytePairs(const nlohmann::json& vocabulary, const nlohmann::json& merges, std::string ending);

  void encode(const std::string& word, std::vector<int64_t>& ids) const;

 private:
  std::unordered_map<std::string, int64_t> ids_;
  std::unordered_map<std::string, size_t> ranks_;  ///< By the two halves with a space between.
  std::string ending_;
};

}  // namespace restage
