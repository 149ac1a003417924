#pragma once

#include "inference/tokenizer.h"

namespace restage {

/// Opens the tokenizer that transformers saved in `folder`: tokenizer.json, or vocab.json and merges.txt.
/// Throws Error.
std::unique_ptr<const inference::Tokenizer> openTokenizer(const std::filesystem::path& folder,
                                                          inference::Tokenizer::Kind kind);

}  // namespace restage
