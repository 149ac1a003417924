#include "pipeline/engine.h"

#include "core/files.h"

namespace restage {

std::string chooseEngine(const std::string& wanted) {
  if (wanted == "auto" || wanted == "draft") return "draft";
  throw Error("This version has no engine " + inQuotes(wanted) + "; the choices are auto and draft");
}

}  // namespace restage
