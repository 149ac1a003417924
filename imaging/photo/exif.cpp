#include "imaging/photo/exif.h"

#include <algorithm>
#include <array>

namespace restage {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view blockHeader = "Exif\0\0"sv;
constexpr size_t entrySize = 12;
constexpr size_t firstOffsetAt = 4;
constexpr uint16_t cameraPointer = 0x8769;
constexpr uint16_t interoperabilityPointer = 0xA005;
/// Two directories of this size fit in a JPEG segment.
constexpr size_t largestDirectory = 30'000;

constexpr uint16_t placePointer = 0x8825;

bool describesPicture(uint16_t tag) {
  // Description, make, model, date, artist, rating, copyright; Windows's title, comment, author, keywords,
  // subject.
  constexpr std::array tags{0x010E, 0x010F, 0x0110, 0x0132, 0x013B, 0x4746,
                            0x8298, 0x9C9B, 0x9C9C, 0x9C9D, 0x9C9E, 0x9C9F};
  return std::ranges::contains(tags, tag);
}

bool describesCamera(uint16_t tag) {
  // The maker's note can hold previews and positions; the others are the subject's place and the picture's
  // id.
  constexpr std::array outdated{0x927C, 0x9214, 0xA214, 0xA420};
  return tag != interoperabilityPointer && !std::ranges::contains(outdated, tag);
}

/// How many bytes make one number, and one value, of each of TIFF's types.
struct Layout {
  size_t number, value;
};

Layout layoutOf(size_t type) {
  constexpr std::array<Layout, 14> layouts{{{},
                                            {1, 1},
                                            {1, 1},
                                            {2, 2},
                                            {4, 4},
                                            {4, 8},
                                            {1, 1},
                                            {1, 1},
                                            {2, 2},
                                            {4, 4},
                                            {4, 8},
                                            {4, 4},
                                            {8, 8},
                                            {4, 4}}};
  return type < layouts.size() ? layouts[type] : Layout{};
}

class Reader {
 public:
  explicit Reader(std::span<const unsigned char> bytes, bool bigEndian = false)
      : bytes_(bytes), bigEndian_(bigEndian) {}

  /// Zero past the end.
  size_t number(size_t at, size_t size) const {
    size_t value = 0;
    for (size_t i = 0; i < size && at + size <= bytes_.size(); ++i) {
      value = value << 8 | bytes_[at + (bigEndian_ ? i : size - 1 - i)];
    }
    return value;
  }

  ExifDirectory directory(size_t at, const std::function<bool(uint16_t)>& wanted,
                          size_t room = largestDirectory) const {
    ExifDirectory values;
    for (size_t i = 0; at > 0 && i < number(at, 2); ++i) {
      const size_t entry = at + 2 + i * entrySize;
      const auto tag = static_cast<uint16_t>(number(entry, 2));
      const size_t type = number(entry + 2, 2), count = number(entry + 4, 4);
      const Layout layout = layoutOf(type);
      const size_t size = count * layout.value;
      const size_t start = size <= 4 ? entry + 8 : number(entry + 8, 4);
      if (!wanted(tag) || size == 0 || size + entrySize > room || start + size > bytes_.size()) continue;
      room -= size + entrySize;
      Bytes bytes(&bytes_[start], &bytes_[start] + size);
      for (auto first = bytes.begin(); bigEndian_ && first != bytes.end(); first += layout.number) {
        std::reverse(first, first + layout.number);
      }
      values[tag] = {static_cast<uint16_t>(type), static_cast<uint32_t>(count), std::move(bytes)};
    }
    return values;
  }

  /// Where the directory that `pointer` names lies; zero if there is none.
  size_t follow(size_t at, uint16_t pointer) const {
    const ExifDirectory found = directory(at, [&](uint16_t tag) { return tag == pointer; });
    return found.empty() ? 0 : Reader(found.at(pointer).bytes).number(0, 4);
  }

 private:
  std::span<const unsigned char> bytes_;
  bool bigEndian_;
};

void put(Bytes& bytes, size_t at, size_t value, size_t size) {
  for (size_t i = 0; i < size; ++i) bytes[at + i] = value >> (8 * i);
}

/// Returns where it lies.
size_t append(Bytes& tiff, const ExifDirectory& directory) {
  const auto evenEnd = [&] { return tiff.size() + tiff.size() % 2; };
  const size_t start = evenEnd();
  tiff.resize(start + 2 + directory.size() * entrySize + 4);
  put(tiff, start, directory.size(), 2);
  size_t entry = start + 2;
  for (const auto& [tag, value] : directory) {
    put(tiff, entry, tag, 2);
    put(tiff, entry + 2, value.type, 2);
    put(tiff, entry + 4, value.count, 4);
    size_t at = entry + 8;
    if (value.bytes.size() > 4) {
      at = evenEnd();
      put(tiff, entry + 8, at, 4);
      tiff.resize(at + value.bytes.size());
    }
    std::ranges::copy(value.bytes, &tiff[at]);
    entry += entrySize;
  }
  return start;
}

bool startsWith(std::span<const unsigned char> bytes, std::string_view text) {
  return bytes.size() >= text.size() && std::ranges::equal(bytes.first(text.size()), text);
}

}  // namespace

ExifValue ExifValue::of(std::string_view text) {
  Bytes bytes(text.begin(), text.end());
  bytes.push_back(0);
  return {ascii, static_cast<uint32_t>(bytes.size()), bytes};
}

std::optional<double> numberIn(const ExifDirectory& directory, uint16_t tag) {
  const auto found = directory.find(tag);
  if (found == directory.end()) return {};
  const auto type = found->second.type;
  const Reader value(found->second.bytes);
  if (type == ExifValue::u16 || type == ExifValue::u32) return value.number(0, layoutOf(type).number);
  if (type != ExifValue::ratio || value.number(4, 4) == 0) return {};
  return static_cast<double>(value.number(0, 4)) / value.number(4, 4);
}

Exif readExif(std::span<const unsigned char> bytes) {
  if (startsWith(bytes, blockHeader)) bytes = bytes.subspan(blockHeader.size());
  const bool bigEndian = startsWith(bytes, "MM\0*"sv);
  if (!bigEndian && !startsWith(bytes, "II*\0"sv)) return {};
  const Reader reader(bytes, bigEndian);
  const size_t picture = reader.number(firstOffsetAt, 4);
  const size_t camera = reader.follow(picture, cameraPointer);
  constexpr uint16_t ruleTag = 1;
  ExifDirectory rule = reader.directory(reader.follow(camera, interoperabilityPointer),
                                        [](uint16_t tag) { return tag == ruleTag; });
  return {reader.directory(picture, describesPicture), reader.directory(camera, describesCamera),
          startsWith(rule[ruleTag].bytes, "R03"),
          reader.directory(reader.follow(picture, placePointer), [](uint16_t) { return true; })};
}

Bytes writeExif(const Exif& exif) {
  Bytes block{'I', 'I', '*', 0, 0, 0, 0, 0};
  addExif(block, exif);
  block.insert(block.begin(), blockHeader.begin(), blockHeader.end());
  return block;
}

// A directory cannot grow where it lies, so a longer one is appended and the header points to that.
void addExif(Bytes& tiff, const Exif& exif) {
  const Reader reader(tiff);
  ExifDirectory picture =
      reader.directory(reader.number(firstOffsetAt, 4), [](uint16_t) { return true; }, tiff.size());
  picture.insert(exif.picture.begin(), exif.picture.end());
  for (const auto& [pointer, directory] :
       {std::pair<uint16_t, ExifDirectory>(cameraPointer, exif.camera), {placePointer, exif.place}}) {
    if (directory.empty()) continue;
    picture[pointer] = {ExifValue::u32, 1, Bytes(4)};
    put(picture[pointer].bytes, 0, append(tiff, directory), 4);
  }
  put(tiff, firstOffsetAt, append(tiff, picture), 4);
}

}  // namespace restage
