#pragma once

#include <ATen/core/Tensor.h>

#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace restage::inference {

/// What an adapter adds to a matrix: scale * up * down.
struct LowRank {
  at::Tensor down;  ///< [rank, in]
  at::Tensor up;    ///< [out, rank]
  double scale = 1;
};

/// A LoRA file as PEFT, diffusers, DiffSynth or kohya's scripts save it, with diffusers' names for the
/// layers. Each update is taken once. Everything throws CheckpointError.
class Lora {
 public:
  using Maker = std::function<std::optional<LowRank>(const std::string& layer, int64_t in, int64_t out)>;

  explicit Lora(const std::filesystem::path& path);
  /// One that is being trained, whose updates `maker` gives.
  explicit Lora(Maker maker) : maker_(std::move(maker)) {}

  /// The update of the layer of that name, if it has one.
  std::optional<LowRank> take(const std::string& layer, int64_t in, int64_t out);
  /// Refuses a file with an update that no layer has taken.
  void finish() const;

 private:
  struct Entry {
    std::string layer;  ///< As the file has it.
    LowRank update;
    std::optional<double> alpha;
  };

  void add(const std::string& key, const at::Tensor& tensor);
  [[noreturn]] void refuse(const std::string& cause) const;

  std::filesystem::path path_;
  Maker maker_;
  std::map<std::string, Entry> left_;
};

}  // namespace restage::inference
