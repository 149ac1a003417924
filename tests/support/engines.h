#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

namespace restage::test {

/// The small random checkpoint of an engine, with lora.safetensors and reference.safetensors in it.
/// RESTAGE_ENGINE_REFERENCES may name another folder that tools/diffusion/make_checkpoints.py has written.
inline std::filesystem::path smallCheckpoint(const std::string& engine) {
  const char* other = std::getenv("RESTAGE_ENGINE_REFERENCES");
  return std::filesystem::path(other ? other : RESTAGE_SOURCE_DIR "/tests/inference/engines") / engine;
}

}  // namespace restage::test
