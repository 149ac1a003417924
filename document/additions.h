#pragma once

#include "document/document.h"
#include "imaging/insert.h"

/// Objects from elsewhere. Reading and placing them are errands, which end in one undo step or in `failed`.
namespace restage {

/// Stands what `read` gives with its foot at the pixel `at` or, without one, in the lower middle of the
/// photo. `read` runs on a worker, and may set its string to one line for the artist.
void addObject(Document& document, const QString& name, const std::optional<cv::Point2d>& at,
               std::function<std::shared_ptr<const Asset>(std::string& news, const Job&)> read);

void addModel(Document& document, const std::filesystem::path& path, const std::optional<cv::Point2d>& at);

/// Adds a cut-out. A picture without a transparent part goes to `opaque` instead, read already.
void addCutOut(Document& document, const Source& source, const std::optional<cv::Point2d>& at,
               const std::function<void(const Source&)>& opaque);

/// Adds the current object of `other`, whose matte must be ready.
void addPicked(Document& document, const Document& other, const std::optional<cv::Point2d>& at);

}  // namespace restage
