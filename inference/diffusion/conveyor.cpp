#include "inference/diffusion/conveyor.h"

#include <c10/core/GradMode.h>
#include <c10/core/StreamGuard.h>
#include <c10/core/impl/VirtualGuardImpl.h>

#include <future>

#include "core/memory.h"
#include "inference/device.h"
#include "inference/weights/mapping.h"

namespace restage::inference {
namespace {

/// In bytes: what activations, the blocks in transit and the VAE need, and on the CPU the rest of the
/// desktop.
constexpr int64_t gpuReserve = 3'000'000'000;
constexpr int64_t cpuReserve = 4'000'000'000;

Block loaded(Block block) {
  for (Linear* layer : block.layers()) *layer = layer->loaded();
  return block;
}

/// Copies on a stream of its own, for use on `computing`.
Block uploaded(const Block& stored, c10::Stream computing) {
  const c10::AutoGradMode gradients(false);
  // Always the same one, since each stream has a pool of memory to itself.
  static const c10::Stream copying =
      c10::impl::VirtualGuardImpl(computing.device_type()).getStreamFromGlobalPool(computing.device());
  const c10::StreamGuard guard(copying);
  Block block = loaded(stored);
  for (const Linear* layer : block.layers()) layer->weight.record_stream(computing);
  copying.synchronize();
  return block;
}

std::future<Block> fetch(Block stored) {
  const at::Device device = stored.branches.front().keyNorm.gain.device();
  if (!device.is_cpu()) {
    const c10::Stream computing = c10::impl::VirtualGuardImpl(device.type()).getStream(device);
    // Blocks that wait for their turn on the GPU hold memory, so the host must not run far ahead.
    computing.synchronize();
    return std::async(std::launch::async, uploaded, std::move(stored), computing);
  }
  for (const Linear* layer : stored.layers()) readAhead(layer->weight);
  return std::async(std::launch::deferred, loaded, std::move(stored));
}

}  // namespace

void Conveyor::forEach(const std::function<void(const Block&, size_t)>& visit) {
  std::future<Block> next;
  for (size_t index = 0; index < size(); ++index) {
    if (!kept_[index] && !next.valid()) next = fetch(stored_[index]);
    const Block block = kept_[index] ? *kept_[index] : next.get();
    if (!kept_[index] && hasRoom()) kept_[index] = block;
    if (index + 1 < size() && !kept_[index + 1]) next = fetch(stored_[index + 1]);
    visit(block, index);
  }
}

Block Conveyor::at(size_t index) const {
  return kept_[index] ? *kept_[index] : loaded(stored_[index]);
}

bool Conveyor::shed() {
  full_ = true;
  const auto count = std::ranges::count_if(kept_, [](const auto& block) { return block.has_value(); });
  std::fill(kept_.begin() + count / 2, kept_.end(), std::nullopt);
  return count > 0;
}

bool Conveyor::hasRoom() {
  const bool onGpu = !stored_.front().branches.front().keyNorm.gain.is_cpu();
  const bool quantised = std::ranges::any_of(stored_.front().layers(), &Linear::quantises);
  full_ = full_ || (onGpu ? spareGpuMemory() < gpuReserve : !quantised || memory::spare() < cpuReserve);
  return !full_;
}

}  // namespace restage::inference
