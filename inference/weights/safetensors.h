#pragma once

#include <ATen/core/Tensor.h>

#include <filesystem>
#include <map>
#include <string>

namespace restage::inference {

/// The tensors of a safetensors file, as views of its mapped bytes, which they keep mapped.
/// Throws CheckpointError unless every tensor lies within the file.
std::map<std::string, at::Tensor> mapSafetensors(const std::filesystem::path& path);

}  // namespace restage::inference
