#pragma once

#include "viewer/draw/canvas.hpp"
#include "viewer/scene/frame.hpp"

namespace homing::viewer {

constexpr Colour kWhite{1, 1, 1};
constexpr Colour kPale{0.80F, 0.87F, 0.96F};
constexpr Colour kMuted{0.50F, 0.59F, 0.72F};
constexpr Colour kCyan{0.25F, 0.82F, 1};
constexpr Colour kGreen{0.35F, 1, 0.6F};
constexpr Colour kAmber{1, 0.72F, 0.22F};
constexpr Colour kRed{1, 0.27F, 0.25F};
constexpr Colour kFire{1, 0.45F, 0.12F};

/// The direction that sunlight comes from.
constexpr glm::vec3 kSunward{-0.6F, 0.64F, 0.48F};

Colour team_colour(TeamIndex team);
Colour ship_colour(const Frame& frame, ShipId ship);

/// The radius of the room's usual ship, which missiles and specks of dust are sized by.
float room_unit(const RoomSpec& room);

enum class Shape : std::uint8_t { missile, round, flare };

/// A round is whatever never steers, and becomes nothing else.
Shape shape_of(const WeaponSpec& weapon);

struct MissileLook {
  Colour colour;
  float size;  ///< In metres: the room's unit, for an ordinary missile.
  Shape shape = Shape::missile;
};

/// A weapon's place in the list gives its colour. A salvo is slender, and a blast is stout.
MissileLook missile_look(const RoomSpec& room, WeaponIndex weapon);

}  // namespace homing::viewer
