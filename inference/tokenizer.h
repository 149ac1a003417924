#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace restage::inference {

/// A user's words within a model's template. Special tokens count in the template alone.
struct Passage {
  std::string before;
  std::string words;
  std::string after;
};

/// Supplied by the caller, since it takes Unicode tables and this folder uses only libtorch.
class Tokenizer {
 public:
  enum class Kind { qwen, clip, t5 };

  virtual ~Tokenizer() = default;
  virtual std::vector<int64_t> encode(const Passage& passage) const = 0;
  virtual int64_t padding() const = 0;

  /// The id of one special token.
  int64_t special(const std::string& token) const { return encode({.before = token}).at(0); }
};

/// Opens the tokenizer in a folder, or throws.
using TokenizerLoader =
    std::function<std::unique_ptr<const Tokenizer>(const std::filesystem::path&, Tokenizer::Kind)>;

}  // namespace restage::inference
