#pragma once

#include "app/options.h"

namespace restage {

/// Those for an object that is drawn.
void addTreatment(CLI::App& verb, Treatment& treatment);

/// Those for an object that leaves its place.
void addDeparture(CLI::App& verb, EditVerb& edit);

}  // namespace restage
