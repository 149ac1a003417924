#include "inference/weights/safetensors.h"

#include <ATen/ops/from_blob.h>

#include <bit>
#include <cstring>
#include <nlohmann/json.hpp>

#include "inference/runtime.h"
#include "inference/weights/mapping.h"

namespace restage::inference {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors files are little-endian");

constexpr int64_t lengthBytes = sizeof(uint64_t);
constexpr uint64_t longestHeader = 100'000'000;  // The format's own limit.

at::ScalarType typeNamed(const std::string& name) {
  static const std::map<std::string, at::ScalarType> types = {
      {"F64", at::kDouble}, {"F32", at::kFloat}, {"F16", at::kHalf},  {"BF16", at::kBFloat16},
      {"I64", at::kLong},   {"I32", at::kInt},   {"I16", at::kShort}, {"I8", at::kChar},
      {"U8", at::kByte},    {"BOOL", at::kBool}};
  const auto found = types.find(name);
  if (found == types.end()) throw std::invalid_argument("a tensor has an unknown type");
  return found->second;
}

/// Whether `shape` has exactly `count` elements. Dividing cannot overflow, as multiplying could.
bool holds(const std::vector<int64_t>& shape, int64_t count) {
  if (std::ranges::any_of(shape, [](int64_t side) { return side < 0; })) return false;
  if (std::ranges::contains(shape, 0)) return count == 0;
  for (const int64_t side : shape) {
    if (count % side != 0) return false;
    count /= side;
  }
  return count == 1;
}

at::Tensor viewOf(const at::Tensor& data, const nlohmann::json& entry) {
  const at::ScalarType type = typeNamed(entry.at("dtype"));
  const auto width = static_cast<int64_t>(c10::elementSize(type));
  const auto shape = entry.at("shape").get<std::vector<int64_t>>();
  const auto [begin, end] = entry.at("data_offsets").get<std::pair<int64_t, int64_t>>();
  if (begin < 0 || end < begin || end > data.numel()) throw std::invalid_argument("it is cut short");
  if ((end - begin) % width != 0 || !holds(shape, (end - begin) / width)) {
    throw std::invalid_argument("a tensor's shape does not fit its bytes");
  }
  at::Tensor bytes = data.slice(0, begin, end);
  if (bytes.storage_offset() % width != 0) bytes = bytes.clone();  // Older writers do not pad the header.
  return bytes.view(type).view(shape);
}

Safetensors tensorsIn(const at::Tensor& file) {
  const int64_t size = file.numel();
  if (size < lengthBytes) throw std::invalid_argument("it is cut short");
  const uint8_t* start = file.const_data_ptr<uint8_t>();
  uint64_t length = 0;
  std::memcpy(&length, start, lengthBytes);
  if (length > std::min<uint64_t>(longestHeader, size - lengthBytes)) {
    throw std::invalid_argument("its header does not fit");
  }
  const auto header = nlohmann::json::parse(start + lengthBytes, start + lengthBytes + length);
  const at::Tensor data = file.slice(0, lengthBytes + static_cast<int64_t>(length));
  Safetensors contents;
  for (const auto& [name, entry] : header.get_ref<const nlohmann::json::object_t&>()) {
    if (name != "__metadata__") {
      contents.tensors[name] = viewOf(data, entry);
    } else if (!entry.is_null()) {
      entry.get_to(contents.metadata);
    }
  }
  return contents;
}

Safetensors readOrRefuse(const std::string& name, const std::function<at::Tensor()>& open) {
  const auto failure = [&](const std::string& cause) {
    return CheckpointError("Cannot read " + name + ": " + cause);
  };
  try {
    return tensorsIn(open());
  } catch (const std::filesystem::filesystem_error& error) {
    throw failure(error.code().message());
  } catch (const std::invalid_argument& error) {
    throw failure(error.what());
  } catch (const nlohmann::json::exception&) {
    throw failure("its header is not that of a safetensors file");
  } catch (const c10::Error& error) {
    throw failure(error.msg());
  }
}

}  // namespace

Safetensors mapSafetensors(const std::filesystem::path& path) {
  return readOrRefuse(path.string(), [&] {
    const auto size = static_cast<int64_t>(std::filesystem::file_size(path));
    if (size == 0) throw std::invalid_argument("it is cut short");
    return mapFile(path, size);
  });
}

Safetensors viewSafetensors(std::span<const uint8_t> bytes, const std::string& name) {
  return readOrRefuse(name, [&] {
    return at::from_blob(const_cast<uint8_t*>(bytes.data()), {std::ssize(bytes)}, at::kByte);
  });
}

std::vector<uint8_t> encodeSafetensors(const Safetensors& contents) {
  nlohmann::json header = nlohmann::json::object();
  if (!contents.metadata.empty()) header["__metadata__"] = contents.metadata;
  int64_t end = 0;
  for (const auto& [name, tensor] : contents.tensors) {
    const int64_t begin = std::exchange(end, end + tensor.numel() * static_cast<int64_t>(sizeof(float)));
    header[name] = {{"dtype", "F32"}, {"shape", tensor.sizes().vec()}, {"data_offsets", {begin, end}}};
  }
  std::string text = header.dump();
  text.resize((text.size() + lengthBytes - 1) / lengthBytes * lengthBytes, ' ');
  const uint64_t length = text.size();
  std::vector<uint8_t> bytes(lengthBytes + length + end);
  uint8_t* next = bytes.data();
  const auto append = [&](const void* data, size_t size) {
    next = std::copy_n(static_cast<const uint8_t*>(data), size, next);
  };
  append(&length, lengthBytes);
  append(text.data(), length);
  for (const auto& [name, tensor] : contents.tensors) {
    const at::Tensor values = tensor.detach().to(at::kCPU, at::kFloat).contiguous();
    append(values.const_data_ptr(), values.nbytes());
  }
  return bytes;
}

}  // namespace restage::inference
