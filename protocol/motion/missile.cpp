#include "motion/missile.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "motion/trig.hpp"

namespace homing {
namespace {

/// Every count of ticks up to this is exact as a float.
constexpr std::int64_t kMaxAge = 1 << 24;

int whole_ticks(float seconds, int tick_rate) {
  const double ticks = static_cast<double>(seconds) * tick_rate + 0.5;
  return ticks >= 1 ? static_cast<int>(std::min<double>(ticks, kMaxAge)) : 0;
}

std::uint64_t pair_bits(float high, float low) {
  return std::uint64_t{std::bit_cast<std::uint32_t>(high)} << 32U |
         std::bit_cast<std::uint32_t>(low);
}

}  // namespace

Pose launch_pose(TrackPoint from, Aim aim) {
  return {to_metres(from), look_rotation(to_direction(aim))};
}

Aim salvo_aim(const WeaponSpec& weapon, Aim aim, int index) {
  if (weapon.salvo <= 1 || weapon.spread == 0) {
    return aim;
  }
  const float around =
      to_radians(360 * static_cast<float>(index) / static_cast<float>(weapon.salvo));
  const float spread = to_radians(weapon.spread);
  const glm::vec3 local(sine(spread) * cosine(around), sine(spread) * sine(around), cosine(spread));
  return to_aim(look_rotation(to_direction(aim)) * local);
}

int lifetime_ticks(const WeaponSpec& weapon, int tick_rate) {
  return std::max(whole_ticks(weapon.lifetime, tick_rate), 1);
}

int homing_delay_ticks(const WeaponSpec& weapon, int tick_rate) {
  return whole_ticks(weapon.homing_delay, tick_rate);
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

float max_step(const WeaponSpec& weapon, int tick_rate) {
  const float fastest = missile_speed(weapon, tick_rate, lifetime_ticks(weapon, tick_rate), true);
  return fastest / static_cast<float>(tick_rate) * 1.001F + 0.002F;
}

MissileView view_of(const Missile& missile, ShipId target, const RoomSpec& room, Tick tick) {
  return {.id = missile.id,
          .owner = missile.owner,
          .target = target,
          .pose = missile.pose,
          .speed = missile_speed(room.weapons[missile.weapon], room.tick_rate,
                                 tick - missile.launched, missile.target != Slot::none),
          .launched = missile.launched,
          .weapon = missile.weapon};
}

std::uint32_t checksum(const Missile& missile) {
  std::uint64_t hash = 0;
  const auto mix = [&hash](std::uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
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
  mix(pair_bits(rotation.z, 0));
  return static_cast<std::uint32_t>(hash);
}

}  // namespace homing
