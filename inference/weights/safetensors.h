#pragma once

#include <ATen/core/Tensor.h>

#include <filesystem>
#include <map>
#include <string>

namespace restage::inference {

struct Safetensors {
  std::map<std::string, at::Tensor> tensors;
  std::map<std::string, std::string> metadata;
};

/// The tensors are views of the file's mapped bytes, which they keep mapped, and cannot be written to.
/// Throws CheckpointError unless every tensor lies within the file.
Safetensors mapSafetensors(const std::filesystem::path& path);

/// The file for `contents`, in fp32.
std::vector<uint8_t> encodeSafetensors(const Safetensors& contents);

}  // namespace restage::inference
