#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/ext/quaternion_geometric.hpp>

#include "arena/arena.hpp"
#include "world/ship_fields.hpp"

namespace homing {
namespace {

/// Far beyond any real room, and far enough from overflow to count on from.
constexpr std::int64_t kLargestSavedCount = std::int64_t{1} << 62;

/// What release 1 lacked adds nothing unless it is used, so that its checksums still hold.
class StateHash {
 public:
  template <typename... Values>
  void add(Values... values) {
    (mix(bits_of(values)), ...);
  }

  void add_text(std::string_view text) {
    add(text.size());
    for (const char letter : text) {
      add(static_cast<unsigned char>(letter));
    }
  }

  void add_properties(const PropertyStore& properties) {
    for (const auto& [owner, owned] : properties.by_owner()) {
      for (const auto& [key, stored] : owned) {
        const Value& value = stored.value;
        add(owner, stored.audience, value.index(), value == Value(true),
            std::bit_cast<std::uint64_t>(value.number_or(0)));
        add_text(key);
        add_text(value.text_or({}));
      }
    }
  }

  void add_ship(const Ship& ship) {
    const RosterEntry& entry = ship.entry;
    add(entry.id, entry.team, entry.is_player, entry.radius, entry.full_health, entry.health,
        entry.score, entry.alive);
    add_text(entry.name);
    if (const ShipTraits& traits = entry.traits; traits != ShipTraits{}) {
      add(traits.lockable, traits.solid, traits.listed);
      add_text(traits.kind);
    }

    add(ship.spec.radius, ship.spec.speed, ship.spec.turn_rate, ship.spec.health);
    add(ship.life, ship.slot, ship.born);
    add(ship.stick.pitch, ship.stick.yaw, ship.stick.roll, ship.stick.throttle);
    for (int axis = 0; axis < 3; ++axis) {
      add(ship.pose.position[axis], ship.point[axis], ship.step[axis]);
    }
    add(ship.pose.rotation.x, ship.pose.rotation.y, ship.pose.rotation.z, ship.pose.rotation.w);

    if (entry.ship_class != 0 || !is_basic(ship.spec) || !is_basic(ship.stick)) {
      const auto& [velocity, boost] = ship.momentum;
      add(entry.ship_class, ship.stick.strafe_right, ship.stick.strafe_up, ship.stick.buttons);
      add(velocity.x, velocity.y, velocity.z, boost);
      for (const ShipField& field : kShipFields) {
        add(ship.spec.*field.member);
      }
    }
  }

  void add_teams(const MissileRows& rows) {
    for (std::size_t row = 0; row < rows.size; ++row) {
      if (!rows.removed(row) && rows.teams[row]) {
        add(rows.ids[row], *rows.teams[row]);
      }
    }
  }

  [[nodiscard]] std::uint64_t value() const { return value_; }

 private:
  static std::uint64_t bits_of(float value) { return std::bit_cast<std::uint32_t>(value); }
  static std::uint64_t bits_of(auto value) { return static_cast<std::uint64_t>(value); }

  void mix(std::uint64_t bits) { value_ = std::rotl((value_ ^ bits) * 0x9E3779B97F4A7C15U, 29); }

  std::uint64_t value_ = 1;
};

bool has_sound_missiles(const ArenaState& state, const RoomSpec& room) {
  std::vector<bool> tracked(kMaxSlots);
  for (const Ship& ship : state.ships) {
    if (index_of(ship.slot) < tracked.size()) {
      tracked[index_of(ship.slot)] = true;
    }
  }

  Missile previous{.launched = Tick{-kLargestSavedCount}};
  for (const Missile& missile : state.missiles) {
    const bool in_order = missile.id > previous.id && missile.id < state.next_missile &&
                          missile.launched >= previous.launched && missile.launched <= state.tick;
    const bool target_exists =
        missile.target == Slot::none ||
        (index_of(missile.target) < tracked.size() && tracked[index_of(missile.target)]);
    if (!in_order || !target_exists || missile.owner == ShipId::none ||
        missile.weapon >= room.weapons.size() || missile.team > room.teams.size()) {
      return false;
    }

    const bool in_flight =
        missile.launched >
        state.tick - lifetime_ticks(room.weapons[missile.weapon], room.tick_rate);
    const bool has_pose = std::isfinite(glm::dot(missile.pose.position, missile.pose.position)) &&
                          std::abs(glm::length(missile.pose.rotation) - 1) < 0.01F;
    const bool has_links =
        missile.target_missile < state.next_missile && missile.ancestor < missile.id &&
        (missile.target == Slot::none || missile.target_missile == MissileId::none);
    if (!in_flight || !has_pose || !has_links ||
        !(missile.speed >= 0 && missile.speed <= kFastestMissile)) {
      return false;
    }
    previous = missile;
  }
  return true;
}

}  // namespace

void Arena::save(ArenaState& state) const {
  state.tick = tick();
  state.next_missile = next_missile_;
  state.ships.assign(ships().begin(), ships().end());
  state.slots_free_from.assign(fleet_.slots_free_from().begin(), fleet_.slots_free_from().end());
  missiles().list(state.missiles);
  properties_.list(state.properties);
}

bool Arena::restore(const ArenaState& state) {
  const bool counts_fit =
      count(state.tick) > -kLargestSavedCount && count(state.tick) < kLargestSavedCount &&
      state.next_missile != MissileId::none && state.next_missile < MissileId{kLargestSavedCount};
  const bool ships_are_born = std::ranges::all_of(
      state.ships, [&](const Ship& ship) { return !ship.entry.alive || ship.born <= state.tick; });
  PropertyStore properties;
  const bool has_properties = std::ranges::all_of(state.properties, [&](const auto& property) {
    const auto id = [](const Ship& ship) { return ship.entry.id; };
    return (property.owner == ShipId::none ||
            std::ranges::binary_search(state.ships, property.owner, {}, id)) &&
           properties.set(property);
  });
  if (!counts_fit || !ships_are_born || !has_properties || state.missiles.size() > missile_limit_ ||
      !has_sound_missiles(state, room_) || !fleet_.restore(state.ships, state.slots_free_from)) {
    return false;
  }

  report_ = {.tick = state.tick};
  next_missile_ = state.next_missile;
  properties_ = std::move(properties);
  stepper_.clear();
  stepper_.add(state.missiles);
  return true;
}

std::uint64_t Arena::checksum() const {
  StateHash hash;
  hash.add(tick(), next_missile_, missiles().size(), missiles().checksum(), ships().size());
  for (const Ship& ship : ships()) {
    hash.add_ship(ship);
  }
  for (const Tick free_from : fleet_.slots_free_from()) {
    hash.add(free_from);
  }
  for (std::size_t weapon = 0; weapon < missiles().weapon_count(); ++weapon) {
    hash.add_teams(missiles().rows(static_cast<WeaponIndex>(weapon)));
  }
  hash.add_properties(properties_);
  return hash.value();
}

}  // namespace homing
