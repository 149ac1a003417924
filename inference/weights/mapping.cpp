#include "inference/weights/mapping.h"

#include <ATen/ops/from_blob.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <span>

namespace restage::inference {
namespace {

using Mapping = std::span<uint8_t>;

void unmap(void* context) {
  const std::unique_ptr<Mapping> mapping(static_cast<Mapping*>(context));
  munmap(mapping->data(), mapping->size());
}

void advise(const at::Tensor& tensor, int advice) {
  if (tensor.storage().data_ptr().get_deleter() != unmap || !tensor.is_contiguous()) return;
  auto* start = static_cast<uint8_t*>(tensor.data_ptr());
  const size_t intoPage = reinterpret_cast<uintptr_t>(start) % getpagesize();
  madvise(start - intoPage, tensor.nbytes() + intoPage, advice);
}

}  // namespace

at::Tensor mapFile(const std::filesystem::path& path, int64_t size) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  void* start = file < 0 ? MAP_FAILED : mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  const std::error_code failure(errno, std::generic_category());
  if (file >= 0) close(file);
  if (start == MAP_FAILED) throw std::filesystem::filesystem_error("mmap", path, failure);
  return at::for_blob(start, {size})
      .context(new Mapping(static_cast<uint8_t*>(start), size), unmap)
      .options(at::kByte)
      .make_tensor();
}

void readAhead(const at::Tensor& tensor) {
  advise(tensor, MADV_WILLNEED);
}

void letGo(const at::Tensor& tensor) {
  advise(tensor, MADV_DONTNEED);
}

}  // namespace restage::inference
