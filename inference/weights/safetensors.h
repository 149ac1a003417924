#pragma once

#include <ATen/core/Tensor.h>

#include <filesystem>
#include <map>
#include <span>
#include <string>

namespace restage::inference {

struct Safetensors {
  std::map<std::string, at::Tensor> tensors;
  std::map<std::string, std::string> metadata;
};

/// The tensors are views of the file's mapped bytes, which they keep mapped, and cannot be written to.
/// Throws CheckpointError unless every tensor lies within the file.
Safetensors mapSafetensors(const std::filesystem::path& path);
/// The same for bytes that outlive the tensors. `name` is for messages.
Safetensors viewSafetensors(std::span<const uint8_t> bytes, const std::string& name);

/// The file for `contents`, in fp32.
std::vector<uint8_t> encodeSafetensors(const Safetensors& contents);

}  // namespace restage::inference
