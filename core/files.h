#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "core/job.h"

namespace restage {

using Bytes = std::vector<unsigned char>;

inline constexpr size_t largestFile = size_t{4} << 30;

/// `path` in quotation marks for a message, with control characters escaped so that it stays on one line.
std::string inQuotes(const std::filesystem::path& path);

/// `text` with control characters escaped.
std::string oneLine(std::string_view text);

/// A size in MB or GB, for a message.
std::string inBytes(int64_t bytes);

/// Throws Error, which says what `who` needs, unless that much memory is free.
void requireMemory(int64_t bytes, const std::string& who);

/// Throws Error unless `path` is a readable file of at most 4 GB.
Bytes readFile(const std::filesystem::path& path, const Job& job = {});

/// Whether two paths lead to one file, through links or other spellings. The file need not exist yet.
bool sameFile(const std::filesystem::path& a, const std::filesystem::path& b);

/// Throws Error unless a file can be written at `path` that is none of `inputs`. Changes nothing.
void checkOutput(const std::filesystem::path& path, std::span<const std::filesystem::path> inputs = {});

struct Output {
  std::filesystem::path path;
  Bytes bytes;
};

/// Nothing is replaced until all of `outputs` are on the disk, so a full disk or a cancelled job leaves every
/// file as it was. A link is written through, and a replaced file keeps its permissions.
void writeFiles(std::span<const Output> outputs, const Job& job = {});
void writeFile(const Output& output, const Job& job = {});

/// Makes `path` and the folders above it, unless it is there. Throws Error.
void makeFolder(const std::filesystem::path& path);

/// Makes the new folder `path` appear with all of `files`, whose paths are bare names, or not at all.
void writeFolder(const std::filesystem::path& path, std::vector<Output> files, const Job& job = {});

}  // namespace restage
