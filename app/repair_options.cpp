#include "app/repair_options.h"

namespace restage {

void addTreatment(CLI::App& verb, Treatment& treatment) {
  static const std::map<std::string, std::pair<std::string, std::string>> words{
      {"shadow_turn", {"DEG", "Turns its shadow, counter-clockwise seen from above"}},
      {"shadow_softness", {"S", "Times the estimate"}},
      {"shadow_density", {"S", "Times the estimate; 0 for no shadow"}},
      {"exposure", {"STOPS", "On top of the light at its new place"}},
      {"warmth", {"STOPS", "Of red over blue"}},
      {"tint", {"STOPS", "Of magenta over green"}},
      {"blur", {"PX", "On top of the lens's at its new place"}},
      {"feather", {"PX", "Softens its edge inward"}},
      {"choke", {"PX", "Moves its edge inward"}}};
  verb.option_defaults()->group("Repair");
  for (const Dial& dial : dials) {
    std::string option = std::string("--") + dial.name;
    std::ranges::replace(option, '_', '-');
    const auto& [form, help] = words.at(dial.name);
    addNumber(verb, option, {form, dial.least, dial.most}, help, treatment.*dial.value);
  }
  addNumber(verb, "--reflection", {"S", 0, 1}, "The share of its light that the floor mirrors",
            treatment.reflection);
  verb.add_flag("--keep-colour", treatment.keepsColour, "No estimate tints it, and no engine redraws it");
  verb.option_defaults()->group("OPTIONS");
}

void addDeparture(CLI::App& verb, EditVerb& edit) {
  verb.option_defaults()->group("Repair");
  addChoice<Mount>(verb, "--on", {{"wall", Mount::wall}, {"ceiling", Mount::ceiling}},
                   "What holds it, in place of a floor", edit.mount);
  addPath(verb, "--clean-plate", edit.cleanPlate, "A shot from the same tripod without it, to fill from");
  verb.option_defaults()->group("OPTIONS");
}

}  // namespace restage
