#include "wire/room_spec.hpp"

#include <algorithm>

#include "wire/convert.hpp"
#include "wire/message.hpp"
#include "wire/negotiation.hpp"

namespace homing {
namespace {

using flatbuffers::FlatBufferBuilder;

flatbuffers::Offset<fb::Weapon> write_weapon(FlatBufferBuilder& builder, const WeaponSpec& w) {
  return fb::CreateWeapon(
      builder, builder.CreateString(w.name), static_cast<fb::Law>(w.law), w.speed, w.turn_rate,
      w.lifetime, w.radius, w.damage, w.cooldown, w.lock_range, w.lock_angle,
      static_cast<fb::OnTargetLost>(w.on_target_lost), w.break_orbit, w.acceleration, w.top_speed,
      w.homing_delay, w.salvo, w.spread, w.blast_radius, w.navigation_gain);
}

WeaponSpec read_weapon(const fb::Weapon& w) {
  // A newer server may have laws that we lack. It then sends plain snapshots, and the law only
  // guides our short predictions, so any will do.
  const auto law = w.law() <= fb::Law::MAX ? w.law() : fb::Law::Pursuit;
  const auto on_lost =
      w.on_target_lost() <= fb::OnTargetLost::MAX ? w.on_target_lost() : fb::OnTargetLost::Coast;
  return {.name = std::string(text_of(w.name())),
          .law = static_cast<Law>(law),
          .speed = w.speed(),
          .turn_rate = w.turn_rate(),
          .lifetime = w.lifetime(),
          .radius = w.radius(),
          .damage = w.damage(),
          .cooldown = w.cooldown(),
          .lock_range = w.lock_range(),
          .lock_angle = w.lock_angle(),
          .on_target_lost = static_cast<OnTargetLost>(on_lost),
          .break_orbit = w.break_orbit(),
          .acceleration = w.acceleration(),
          .top_speed = w.top_speed(),
          .homing_delay = w.homing_delay(),
          .salvo = w.salvo(),
          .spread = w.spread(),
          .blast_radius = w.blast_radius(),
          .navigation_gain = w.navigation_gain()};
}

RoomSpec read_unchecked(const fb::Room& message) {
  const fb::ShipSpec& ship = *message.ship();
  RoomSpec room{.tick_rate = message.tick_rate(),
                .snapshot_rate = message.snapshot_rate(),
                .level = {.size = message.size()},
                .ship = {ship.radius(), ship.speed(), ship.turn_rate(), ship.health()},
                .weapons = {},
                .score_limit = message.score_limit()};

  for (const fb::Weapon* weapon : *message.weapons()) {
    room.weapons.push_back(read_weapon(*weapon));
  }
  for_each_struct(message.spheres(), [&](const fb::Sphere& sphere) {
    room.level.spheres.push_back({from_wire(sphere.centre()), sphere.radius()});
  });
  for_each_struct(message.boxes(), [&](const fb::Box& box) {
    room.level.boxes.push_back(
        {from_wire(box.centre()), from_wire(box.size()), from_wire(box.rotation())});
  });
  if (message.teams() != nullptr) {
    for (const flatbuffers::String* team : *message.teams()) {
      room.teams.emplace_back(text_of(team));
    }
  }
  return room;
}

bool are_magnitudes(std::initializer_list<float> values) {
  return std::all_of(values.begin(), values.end(),
                     [](float value) { return value >= 0 && is_plausible(value); });
}

bool is_flyable(const WeaponSpec& w) {
  constexpr float kMaxLifetime = 240;
  constexpr int kMaxSalvo = 1024;
  return are_magnitudes({w.speed, w.turn_rate, w.lifetime, w.radius, w.cooldown, w.acceleration,
                         w.top_speed, w.homing_delay, w.spread, w.navigation_gain}) &&
         w.lifetime <= kMaxLifetime && w.salvo >= 1 && w.salvo <= kMaxSalvo;
}

bool is_playable(const RoomSpec& room) {
  constexpr int kMaxTickRate = 240;
  constexpr std::size_t kMaxWeapons = 256;
  const auto sound_sphere = [](const Sphere& sphere) {
    return is_plausible(sphere.centre) && are_magnitudes({sphere.radius});
  };
  const auto sound_box = [](const Box& box) {
    return is_plausible(Pose{box.centre, box.rotation}) &&
           are_magnitudes({box.size.x, box.size.y, box.size.z});
  };
  const Level& level = room.level;
  return room.snapshot_rate >= 1 && room.snapshot_rate <= room.tick_rate &&
         room.tick_rate <= kMaxTickRate && room.tick_rate % room.snapshot_rate == 0 &&
         level.size > 0 && level.size <= kMaxArenaSize &&
         are_magnitudes({room.ship.radius, room.ship.speed, room.ship.turn_rate}) &&
         !room.weapons.empty() && room.weapons.size() <= kMaxWeapons &&
         std::all_of(room.weapons.begin(), room.weapons.end(), is_flyable) &&
         std::all_of(level.spheres.begin(), level.spheres.end(), sound_sphere) &&
         std::all_of(level.boxes.begin(), level.boxes.end(), sound_box);
}

}  // namespace

flatbuffers::Offset<fb::Room> write_room(FlatBufferBuilder& builder, const std::string& name,
                                         const RoomSpec& room) {
  std::vector<flatbuffers::Offset<fb::Weapon>> weapons;
  weapons.reserve(room.weapons.size());
  for (const WeaponSpec& weapon : room.weapons) {
    weapons.push_back(write_weapon(builder, weapon));
  }

  std::vector<fb::Sphere> spheres;
  spheres.reserve(room.level.spheres.size());
  for (const Sphere& sphere : room.level.spheres) {
    spheres.emplace_back(to_wire(sphere.centre), sphere.radius);
  }

  std::vector<fb::Box> boxes;
  boxes.reserve(room.level.boxes.size());
  for (const Box& box : room.level.boxes) {
    boxes.emplace_back(to_wire(box.centre), to_wire(box.size), to_wire(box.rotation));
  }

  std::vector<flatbuffers::Offset<flatbuffers::String>> teams;
  teams.reserve(room.teams.size());
  for (const std::string& team : room.teams) {
    teams.push_back(builder.CreateString(team));
  }

  const fb::ShipSpec ship(room.ship.radius, room.ship.speed, room.ship.turn_rate, room.ship.health);
  return fb::CreateRoomDirect(builder, name.c_str(), room.tick_rate, room.snapshot_rate,
                              room.level.size, &ship, &weapons, &spheres, &boxes, &teams,
                              room.score_limit);
}

std::optional<RoomSpec> read_room(const fb::Room& message) {
  if (message.ship() == nullptr || message.weapons() == nullptr) {
    return {};
  }
  RoomSpec room = read_unchecked(message);
  return is_playable(room) ? std::optional(std::move(room)) : std::nullopt;
}

Versions versions_needed(const RoomSpec& /*room*/) {
  return kFirstVersions;
}

}  // namespace homing
