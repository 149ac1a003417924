#include "document/project/archive.h"

#include <zip.h>

#include <format>

namespace restage::project {
namespace {

/// What all entries may unpack to, and the most by which deflate can shrink anything.
constexpr uint64_t mostUnpacked = uint64_t{16} << 30, bestRatio = 1040;
constexpr zip_int64_t mostEntries = 200'000;
constexpr size_t readAtOnce = 8 << 20;

}  // namespace

void ArchiveWriter::refer(const std::string& name, std::span<const unsigned char> bytes) {
  entries_.push_back({name, bytes, false});
}

void ArchiveWriter::add(const std::string& name, Bytes bytes) {
  entries_.push_back({name, owned_.emplace_back(std::move(bytes)), true});
}

Json ArchiveWriter::add(const cv::Mat& values) {
  if (values.empty()) return nullptr;
  job_.check();
  const cv::Mat whole = values.isContinuous() ? values : values.clone();
  // With the bytes of equal significance together, deflate does far better.
  const cv::Mat1b planes =
      cv::Mat1b(static_cast<int>(whole.total()), static_cast<int>(whole.elemSize()), whole.data).t();
  const std::string name = std::format("rasters/{}", entries_.size());
  add(name, {planes.datastart, planes.dataend});
  return {{"file", name}, {"width", values.cols}, {"height", values.rows}};
}

Bytes ArchiveWriter::finish() {
  uint64_t unpacked = 0;
  for (const Entry& entry : entries_) unpacked += entry.bytes.size();
  if (unpacked > mostUnpacked || std::ssize(entries_) > mostEntries)
    throw Error("it would hold more than 16 GB");
  const std::unique_ptr<zip_source_t, decltype(&zip_source_free)> file(
      zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
  zip_source_keep(file.get());
  std::unique_ptr<zip_t, decltype(&zip_discard)> archive(
      zip_open_from_source(file.get(), ZIP_TRUNCATE, nullptr), zip_discard);
  const auto check = [&](bool succeeded) {
    job_.check();
    if (!succeeded) throw Error(zip_strerror(archive.get()));
  };
  for (const auto& [name, bytes, deflated] : entries_) {
    const zip_int64_t index = zip_file_add(
        archive.get(), name.c_str(), zip_source_buffer(archive.get(), bytes.data(), bytes.size(), 0), 0);
    check(index >= 0 &&
          zip_set_file_compression(archive.get(), index, deflated ? ZIP_CM_DEFLATE : ZIP_CM_STORE, 1) == 0);
  }
  const auto stopped = [](zip_t*, void* job) {
    return static_cast<const Job*>(job)->stop.stop_requested() ? 1 : 0;
  };
  zip_register_cancel_callback_with_state(archive.get(), stopped, nullptr, const_cast<Job*>(&job_));
  if (zip_close(archive.get()) != 0) check(false);
  std::ignore = archive.release();
  owned_.clear();
  zip_stat_t status;
  if (zip_source_stat(file.get(), &status) != 0 || status.size == 0) throw Error("its zip could not be made");
  Bytes bytes(status.size);
  zip_source_open(file.get());
  if (std::cmp_not_equal(zip_source_read(file.get(), bytes.data(), bytes.size()), bytes.size()))
    throw Error("its zip could not be made");
  return bytes;
}

ArchiveReader::ArchiveReader(std::shared_ptr<const Bytes> bytes) : bytes_(std::move(bytes)) {
  zip_source_t* source = zip_source_buffer_create(bytes_->data(), bytes_->size(), 0, nullptr);
  zip_t* opened = zip_open_from_source(source, ZIP_RDONLY, nullptr);
  if (!opened) zip_source_free(source);
  require(opened != nullptr, "it is not a whole zip file");
  zip_.reset(opened, zip_discard);
  const zip_int64_t count = zip_get_num_entries(opened, 0);
  require(count <= mostEntries, "it holds more than 200,000 files");
  for (zip_int64_t index = 0; index < count; ++index) {
    zip_stat_t entry;
    require(zip_stat_index(opened, index, 0, &entry) == 0 &&
                (entry.comp_method == ZIP_CM_STORE || entry.comp_method == ZIP_CM_DEFLATE),
            "it is packed with a method other than deflate");
    require(entry.size <= mostUnpacked &&
                (budget_ += entry.size) <= std::min(mostUnpacked, bestRatio * bytes_->size()),
            "it claims to hold more than it can, or than 16 GB");
  }
}

Bytes ArchiveReader::read(const std::string& name, size_t most, const Job& job) const {
  zip_stat_t entry;
  if (zip_stat(zip_.get(), name.c_str(), 0, &entry) != 0) throw Damage("it lacks " + inQuotes(name));
  if (entry.size > std::min<uint64_t>(most, budget_)) throw Damage(inQuotes(name) + " is too large");
  budget_ -= entry.size;
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(zip_.get(), entry.index, 0),
                                                                zip_fclose);
  // It grows as the bytes come, so that a false size costs nothing. The last read checks the sum.
  Bytes bytes;
  for (zip_int64_t got = 1; got > 0;) {
    job.check();
    const size_t done = bytes.size(), wanted = std::min<size_t>(readAtOnce, entry.size - done + 1);
    bytes.resize(done + wanted);
    got = file ? zip_fread(file.get(), &bytes[done], wanted) : -1;
    if (got < 0 || done + got > entry.size || (got == 0 && done < entry.size))
      throw Damage(inQuotes(name) + " cannot be unpacked");
    bytes.resize(done + got);
  }
  return bytes;
}

cv::Mat ArchiveReader::raster(const Json& reference, int type, const Job& job) const {
  if (reference.is_null()) return {};
  constexpr int64_t mostSamples = int64_t{1} << 29;
  const int64_t width = reference.at("width"), height = reference.at("height");
  require(width > 0 && height > 0 && width <= mostSamples && height <= mostSamples / width,
          "a raster has an impossible size");
  const size_t samples = width * height, sample = CV_ELEM_SIZE(type);
  const Bytes bytes = read(reference.at("file"), samples * sample, job);
  require(bytes.size() == samples * sample, "a raster is cut short");
  cv::Mat values(static_cast<int>(height), static_cast<int>(width), type);
  cv::transpose(cv::Mat1b(static_cast<int>(sample), static_cast<int>(samples),
                          const_cast<unsigned char*>(bytes.data())),
                cv::Mat1b(static_cast<int>(samples), static_cast<int>(sample), values.data));
  require(CV_MAT_DEPTH(type) != CV_32F || cv::checkRange(values), "a raster holds what is not a number");
  return values;
}

}  // namespace restage::project
