#pragma once

#include <array>
#include <optional>

namespace restage {

/// What the artist has set for one object. Each number goes on top of the estimate for the object's place,
/// and so survives a move.
struct Treatment {
  double shadowTurn = 0;  ///< Degrees, counter-clockwise seen from above.
  double shadowSoftness = 1;
  double shadowDensity = 1;
  std::optional<double>
      reflection;       ///< The share of its light that its support mirrors, in place of the estimate.
  double exposure = 0;  ///< In stops.
  double warmth = 0;    ///< In stops of red over blue.
  double tint = 0;      ///< In stops of magenta over green.
  double blur = 0;      ///< These three are in pixels.
  double feather = 0;
  double choke = 0;
  bool keepsColour = false;  ///< No estimate tints it, and no engine redraws it.
  bool seeThrough = false;

  /// Whether it changes the picture even where the object has not moved.
  bool shows() const { return *this != Treatment{.keepsColour = keepsColour, .seeThrough = seeThrough}; }
  bool operator==(const Treatment&) const = default;
};

/// One of a treatment's numbers, as the project file, the command line and the window all take it.
struct Dial {
  const char* name;
  double Treatment::* value;
  double least;
  double most;
};

inline constexpr std::array dials{Dial{"shadow_turn", &Treatment::shadowTurn, -180, 180},
                                  Dial{"shadow_softness", &Treatment::shadowSoftness, 0, 10},
                                  Dial{"shadow_density", &Treatment::shadowDensity, 0, 4},
                                  Dial{"exposure", &Treatment::exposure, -5, 5},
                                  Dial{"warmth", &Treatment::warmth, -3, 3},
                                  Dial{"tint", &Treatment::tint, -3, 3},
                                  Dial{"blur", &Treatment::blur, -100, 100},
                                  Dial{"feather", &Treatment::feather, 0, 100},
                                  Dial{"choke", &Treatment::choke, 0, 100}};

}  // namespace restage
