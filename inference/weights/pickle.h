#pragma once

#include <ATen/core/Tensor.h>

#include <functional>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace restage::inference {

/// Gives the flat tensor that the storage of that name holds.
using StorageReader = std::function<at::Tensor(const std::string& name, at::ScalarType type)>;

/// Reads a pickle as torch.save writes it, and runs none of it: only dictionaries, lists, tuples, numbers,
/// texts and tensors are known. Tensors go into `tensors`, under their keys joined by dots, and everything
/// else into `rest`. Throws std::invalid_argument, with the bare cause, for any other content.
void unpickle(std::string_view bytes, const StorageReader& storage,
              std::map<std::string, at::Tensor>& tensors, nlohmann::json& rest);

}  // namespace restage::inference
