#include "viewer/scene/palette.hpp"

#include <array>
#include <numeric>

namespace homing::viewer {
namespace {

constexpr Colour kViolet{0.72F, 0.45F, 1};
constexpr Colour kPink{1, 0.4F, 0.72F};
constexpr Colour kBlue{0.3F, 0.55F, 1};

constexpr std::array kTeamColours{kRed, kBlue, kGreen, kAmber, kViolet, kPink};
constexpr std::array kPlayerColours{kPink, kGreen, kViolet, kRed, kBlue};
constexpr std::array kKindColours{kGreen, kViolet, kPink, kCyan, kPale};
constexpr std::array kWeaponColours{Colour{1, 0.5F, 0.16F}, Colour{0.2F, 0.7F, 1},
                                    Colour{0.85F, 0.3F, 1}, Colour{0.35F, 1, 0.4F},
                                    Colour{1, 0.9F, 0.3F}};

}  // namespace

Colour team_colour(TeamIndex team) {
  return team == 0 ? kPale : kTeamColours[(team - 1U) % kTeamColours.size()];
}

Colour ship_colour(const Frame& frame, ShipId ship) {
  const RosterEntry* entry = frame.entry(ship);
  if (entry == nullptr) {
    return kMuted;
  }
  if (entry->team != 0) {
    return team_colour(entry->team);
  }
  if (frame.is_own(ship)) {
    return kCyan;
  }
  if (const std::string& kind = entry->traits.kind; !kind.empty()) {
    return kKindColours[std::accumulate(kind.begin(), kind.end(), 0U) % kKindColours.size()];
  }
  return entry->is_player ? kPlayerColours[static_cast<std::size_t>(ship) % kPlayerColours.size()]
                          : kAmber;
}

float room_unit(const RoomSpec& room) {
  return room.classes.empty() ? room.ship.radius : room.classes.front().ship.radius;
}

Shape shape_of(const WeaponSpec& weapon) {
  if (weapon.decoy_range > 0) {
    return Shape::flare;
  }
  return weapon.turn_rate == 0 && weapon.next.weapon.empty() ? Shape::round : Shape::missile;
}

MissileLook missile_look(const RoomSpec& room, WeaponIndex weapon) {
  MissileLook look{kWeaponColours[weapon % kWeaponColours.size()], room_unit(room)};
  if (weapon < room.weapons.size()) {
    look.size *= room.weapons[weapon].salvo > 1 ? 0.6F : 1;
    look.size *= room.weapons[weapon].blast_radius > 0 ? 1.6F : 1;
    look.shape = shape_of(room.weapons[weapon]);
    look.colour = look.shape == Shape::flare ? Colour(1, 0.85F, 0.55F) : look.colour;
  }
  return look;
}

}  // namespace homing::viewer
