#pragma once

// The roundings that the arena applies before it uses a value, so that the wire carries that value
// exactly. A ship's track is its rounded position at every tick of one life.

#include <cstdint>
#include <glm/ext/vector_int3.hpp>
#include <glm/ext/vector_int4.hpp>

#include "homing/specs.hpp"

namespace homing {

/// Numbers the tracks of a room with small integers. A freed slot rests for over a second before
/// it is used again, so no snapshot interval sees two lives in one slot.
enum class Slot : std::int32_t { none = -1 };

constexpr int kMaxSlots = 1 << 14;

constexpr std::size_t index_of(Slot slot) {
  return static_cast<std::size_t>(slot);
}

constexpr float kTrackUnitsPerMetre = 1024;
constexpr float kOffsetUnitsPerMetre = 64;
constexpr float kAttitudeUnits = 2048;

/// With this edge every track point is exact as a float.
constexpr float kMaxArenaSize = 16384;

using TrackPoint = glm::ivec3;

/// Saturates at about 1,000 km from the origin.
TrackPoint to_track(glm::vec3 metres);

inline glm::vec3 to_metres(TrackPoint point) {
  return glm::vec3(point) * (1 / kTrackUnitsPerMetre);
}

/// Metres a second, from the track's change over one tick.
inline glm::vec3 to_velocity(TrackPoint step, int tick_rate) {
  return to_metres(step) * static_cast<float>(tick_rate);
}

/// Rounds a hit's offset from its ship to a multiple of 1 / kOffsetUnitsPerMetre.
glm::vec3 round_offset(glm::vec3 metres);

/// A ship's rotation as clients see it: x, y, z and w, each in 1 / kAttitudeUnits.
using Attitude = glm::ivec4;

Attitude to_attitude(glm::quat rotation);
glm::quat to_rotation(Attitude attitude);

/// A launch direction: a point on an unfolded octahedron, with 16 bits for each coordinate.
enum class Aim : std::uint32_t {};

/// `direction` must be finite and not zero. Its length does not matter.
Aim to_aim(glm::vec3 direction);
glm::vec3 to_direction(Aim aim);

/// Controls as they are sent, recorded and flown.
struct Stick {
  std::int8_t pitch = 0;
  std::int8_t yaw = 0;
  std::int8_t roll = 0;
  std::uint8_t throttle = 0;
  std::int8_t strafe_right = 0;
  std::int8_t strafe_up = 0;
  std::uint16_t buttons = 0;

  bool operator==(const Stick&) const = default;
};

/// Whether it needs no more than the four axes that protocol 1 has.
inline bool is_basic(Stick stick) {
  return stick.strafe_right == 0 && stick.strafe_up == 0 && stick.buttons == 0;
}

/// Clamps to the allowed range, and reads NaN as 0.
Stick to_stick(const Controls& controls);
Controls to_controls(Stick stick);

}  // namespace homing
