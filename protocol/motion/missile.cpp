#include "motion/missile.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "motion/trig.hpp"

namespace homing {
namespace {

/// Every count of ticks up to this is exact as a float.
constexpr std::int64_t kMaxAge = 1 << 24;

std::uint64_t pair_bits(float high, float low) {
  return std::uint64_t{std::bit_cast<std::uint32_t>(high)} << 32U |
         std::bit_cast<std::uint32_t>(low);
}

}  // namespace

Pose launch_pose(TrackPoint from, Aim aim) {
  return {to_metres(from), look_rotation(to_direction(aim))};
}

Aim cone_aim(Aim aim, float spread, int index, int count) {
  if (count <= 1 || spread == 0) {
    return aim;
  }
  const float around = to_radians(360 * static_cast<float>(index) / static_cast<float>(count));
  const float off = to_radians(spread);
  const glm::vec3 local(sine(off) * cosine(around), sine(off) * sine(around), cosine(off));
  return to_aim(look_rotation(to_direction(aim)) * local);
}

TrackPoint muzzle_offset(const WeaponSpec& weapon, std::size_t turn, glm::quat ship_rotation) {
  return weapon.muzzles.empty()
             ? TrackPoint(0)
             : to_track(ship_rotation * weapon.muzzles[turn % weapon.muzzles.size()]);
}

int nearest_ticks(float seconds, int tick_rate) {
  const double ticks = static_cast<double>(seconds) * tick_rate + 0.5;
  return ticks >= 1 ? static_cast<int>(std::min<double>(ticks, kMaxAge)) : 0;
}

int lifetime_ticks(const WeaponSpec& weapon, int tick_rate) {
  return std::max(nearest_ticks(weapon.lifetime, tick_rate), 1);
}

int homing_delay_ticks(const WeaponSpec& weapon, int tick_rate) {
  return nearest_ticks(weapon.homing_delay, tick_rate);
}

int arming_ticks(const WeaponSpec& weapon, int tick_rate) {
  return nearest_ticks(weapon.arming_seconds, tick_rate);
}

float speed_limit(const WeaponSpec& weapon) {
  return weapon.top_speed > 0 ? std::max(weapon.top_speed, weapon.speed)
                              : std::numeric_limits<float>::infinity();
}

float missile_speed(const WeaponSpec& weapon, int tick_rate, std::int64_t age, bool has_target) {
  if (!has_target && weapon.on_target_lost == OnTargetLost::hover) {
    return 0;
  }
  const float gain = std::max(weapon.acceleration, 0.0F) / static_cast<float>(tick_rate);
  const auto ticks = static_cast<float>(std::clamp<std::int64_t>(age, 0, kMaxAge));
  return std::min(weapon.speed + gain * ticks, speed_limit(weapon));
}

float speed_of(const Missile& missile, const WeaponSpec& weapon, int tick_rate, Tick tick) {
  if (!stores_speed(weapon)) {
    return missile_speed(weapon, tick_rate, tick - missile.launched, missile.has_target());
  }
  return missile.has_target() || weapon.on_target_lost != OnTargetLost::hover ? missile.speed : 0;
}

float max_step(const WeaponSpec& weapon, int tick_rate) {
  const float fastest = missile_speed(weapon, tick_rate, lifetime_ticks(weapon, tick_rate), true);
  return fastest / static_cast<float>(tick_rate) * 1.001F + 0.002F;
}

MissileView view_of(const Missile& missile, ShipId target, const RoomSpec& room, Tick tick) {
  return {.id = missile.id,
          .owner = missile.owner,
          .target = target,
          .pose = missile.pose,
          .speed = speed_of(missile, room.weapons[missile.weapon], room.tick_rate, tick),
          .launched = missile.launched,
          .weapon = missile.weapon,
          .target_missile = missile.target_missile,
          .ancestor = missile.ancestor};
}

std::uint32_t checksum(const Missile& missile) {
  std::uint64_t hash = 0;
  const auto mix = [&hash](std::uint64_t word) {
    hash = (hash ^ word) * kChecksumMultiplier;
    hash ^= hash >> 32U;
  };
  const auto& [position, rotation] = missile.pose;
  mix(static_cast<std::uint64_t>(missile.id));
  mix(static_cast<std::uint64_t>(missile.launched) << 8U | missile.weapon);
  mix(static_cast<std::uint64_t>(missile.owner) << 32U |
      static_cast<std::uint32_t>(missile.target));
  mix(pair_bits(position.x, position.y));
  mix(pair_bits(position.z, rotation.w));
  mix(pair_bits(rotation.x, rotation.y));
  mix(pair_bits(rotation.z, missile.speed));
  // What motion 1 lacks adds nothing unless it is used, so that its checksums still hold.
  if (missile.target_missile != MissileId::none || missile.ancestor != MissileId::none) {
    mix(static_cast<std::uint64_t>(missile.target_missile));
    mix(static_cast<std::uint64_t>(missile.ancestor));
  }
  return static_cast<std::uint32_t>(hash);
}

}  // namespace homing
