#include "inference/weights/torch_file.h"

#include <ATen/ops/empty.h>
#include <caffe2/serialize/inline_container.h>

#include <nlohmann/json.hpp>

#include "inference/weights/pickle.h"

namespace restage::inference {

TorchFile readTorchFile(const std::filesystem::path& path, Precision precision) {
  const auto failure = [&](const std::string& cause) {
    return CheckpointError("Cannot read " + path.string() + ": " + cause);
  };
  try {
    // torch.save compresses nothing, so no honest record is larger than the file.
    const size_t fileSize = std::filesystem::file_size(path);
    caffe2::serialize::PyTorchStreamReader zip(path.string());
    std::map<std::string, at::Tensor> records;
    const auto record = [&](const std::string& name) {
      at::Tensor& bytes = records[name];
      if (bytes.defined()) return bytes;
      if (!zip.hasRecord(name) || zip.getRecordSize(name) > fileSize)
        throw std::invalid_argument("a part of it is missing");
      bytes = at::empty({static_cast<int64_t>(zip.getRecordSize(name))}, at::kByte);
      zip.getRecord(name, bytes.data_ptr(), bytes.numel());
      return bytes;
    };
    const at::Tensor pickle = record("data.pkl");
    std::map<std::string, at::Tensor> tensors;
    auto rest = std::make_shared<nlohmann::json>();
    unpickle(
        {static_cast<const char*>(pickle.const_data_ptr()), pickle.nbytes()},
        [&](const std::string& name, at::ScalarType type) { return record("data/" + name).view(type); },
        tensors, *rest);
    return {{path, std::move(rest)}, {path, std::move(tensors), precision}};
  } catch (const std::filesystem::filesystem_error& error) {
    throw failure(error.code().message());
  } catch (const std::invalid_argument& error) {
    throw failure(error.what());
  } catch (const c10::Error&) {
    throw failure("it is not a whole file from torch.save");
  }
}

}  // namespace restage::inference
