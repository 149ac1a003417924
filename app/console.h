#pragma once

#include <string>

#include "core/job.h"

namespace restage {

/// Writes to standard output. Throws Error if that fails.
void print(const std::string& text);

/// Writes one line to standard error, in place of any progress shown there.
void say(const std::string& message);

/// A job that shows its progress on standard error: all of it on a terminal, and elsewhere only downloads, in
/// tenths. There is one console, so there must be only one such job.
Job consoleJob();

/// From now on all progress is shown off a terminal too, in tenths, as a batch job's log wants it.
void logProgress();

/// Takes the progress off a terminal.
void clearProgress();

}  // namespace restage
