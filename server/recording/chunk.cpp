#include "recording/chunk.hpp"

#include <bit>

namespace homing {

void reset(Chunk& chunk, Tick first_tick) {
  chunk.header.reset();
  chunk.first_tick = first_tick;
  chunk.steps.clear();
  chunk.commands.clear();
  chunk.has_keyframe = false;
  chunk.keyframe.properties.clear();
  chunk.last = false;
  chunk.opening_commands.clear();
}

std::uint32_t digest_of(const Arena& arena, const TickReport& report) {
  std::uint64_t hash = arena.missiles().size();
  const auto mix = [&hash](std::uint64_t word) {
    hash = std::rotl((hash ^ word) * 0x9E3779B97F4A7C15U, 31);
  };
  const auto mix_point = [&mix](TrackPoint point) {
    mix(static_cast<std::uint64_t>(point.x) ^ static_cast<std::uint64_t>(point.y) << 21U ^
        static_cast<std::uint64_t>(point.z) << 42U);
  };

  for (const Ship& ship : arena.ships()) {
    mix_point(ship.point);
  }
  for (const Event& end : report.missile_ends) {
    mix(static_cast<std::uint64_t>(end.missile) ^ static_cast<std::uint64_t>(end.ship) << 32U);
    mix_point(to_track(end.position));
  }
  for (const Launch& launch : report.launches) {
    mix(static_cast<std::uint64_t>(launch.aim) ^ static_cast<std::uint64_t>(launch.target) << 32U);
  }
  return static_cast<std::uint32_t>(hash ^ hash >> 32U);
}

}  // namespace homing
