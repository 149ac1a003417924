// The parsers that we wrote, for libFuzzer; tools/fuzz builds and runs this. RESTAGE_PARSER names one. Each
// may refuse its input, with its own kind of exception, and must do nothing worse.

#include <ATen/ops/zeros.h>

#include <fstream>

#include "document/project.h"
#include "document/project/archive.h"
#include "inference/runtime.h"
#include "inference/weights/pickle.h"
#include "inference/weights/safetensors.h"
#include "pipeline/text/tokenizers.h"

namespace restage {
namespace {

using Input = std::span<const uint8_t>;

void touch(const std::map<std::string, at::Tensor>& tensors) {
  for (const auto& [name, tensor] : tensors) {
    if (tensor.numel() < 100'000) std::ignore = tensor.clone();
  }
}

/// A zip is read as it is. Its checksums would stop nearly every change, so anything else takes the place of
/// the description in a sound project.
void readProjectFrom(Input input) try {
  static const Job job;
  static const auto entries = [] {
    const project::ArchiveReader reader(std::make_shared<const Bytes>(readFile("sound.restage")));
    std::map<std::string, Bytes> all{{"photo", reader.read("photo", SIZE_MAX, job)}};
    for (const Json& value : parseJson(reader.read("project.json", SIZE_MAX, job), "").flatten()) {
      const std::string name = value.is_string() ? value.get<std::string>() : "";
      if (name.starts_with("rasters/") || name.starts_with("plates/"))
        all[name] = reader.read(name, SIZE_MAX, job);
    }
    return all;
  }();
  Bytes bytes(input.begin(), input.end());
  if (bytes.empty() || bytes.front() != 'P') {
    project::ArchiveWriter writer(job);
    for (const auto& [name, content] : entries) writer.refer(name, content);
    writer.refer("project.json", input);
    bytes = writer.finish();
  }
  decodeProject(std::make_shared<const Bytes>(bytes), "fuzzed");
} catch (const Error&) {  // NOLINT(bugprone-empty-catch)
}

void readSafetensorsFrom(Input input) try {
  touch(inference::viewSafetensors(input, "fuzzed").tensors);
} catch (const inference::CheckpointError&) {  // NOLINT(bugprone-empty-catch)
}

void readPickleFrom(Input input) try {
  std::map<std::string, at::Tensor> tensors;
  nlohmann::json rest;
  inference::unpickle(
      {reinterpret_cast<const char*>(input.data()), input.size()},
      [](const std::string&, at::ScalarType type) { return at::zeros({4096}, type); }, tensors, rest);
  touch(tensors);
} catch (const std::invalid_argument&) {  // NOLINT(bugprone-empty-catch)
} catch (const c10::Error&) {             // NOLINT(bugprone-empty-catch)
}

/// The input is tokenizer_config.json, a zero byte, and tokenizer.json.
void readTokenizerFrom(Input input) {
  const std::string text(input.begin(), input.end());
  const size_t border = std::min(text.find('\0'), text.size());
  std::ofstream("tokenizer_config.json") << text.substr(0, border);
  std::ofstream("tokenizer.json") << text.substr(std::min(border + 1, text.size()));
  using enum inference::Tokenizer::Kind;
  for (const inference::Tokenizer::Kind kind : {qwen, clip, t5}) {
    try {
      openTokenizer(".", kind)->encode({"<|im_start|>user\n", "Move the théière 把杯子 🙂, it's 12", "</s>"});
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    }
  }
}

}  // namespace
}  // namespace restage

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace restage;
  static const auto read = std::map<std::string, void (*)(Input)>{
      {"project", readProjectFrom},
      {"safetensors", readSafetensorsFrom},
      {"pickle", readPickleFrom},
      {"tokenizer",
       readTokenizerFrom}}.at(std::getenv("RESTAGE_PARSER"));
  read({data, size});
  return 0;
}
