#pragma once

#include <ATen/core/Tensor.h>

#include <filesystem>

namespace restage::inference {

/// The first `size` bytes of a file, read-only. Unlike libtorch's own mapping, it may be larger than memory.
/// Throws std::filesystem::filesystem_error.
at::Tensor mapFile(const std::filesystem::path& path, int64_t size);

/// For a view of such a mapping, and harmless on any other tensor: has the system start reading its bytes.
void readAhead(const at::Tensor& tensor);

/// Likewise: takes its pages out of the process's memory. They come back from the file when next read.
void letGo(const at::Tensor& tensor);

}  // namespace restage::inference
