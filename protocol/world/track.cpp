#include "world/track.hpp"

#include <algorithm>
#include <cmath>

namespace homing {
namespace {

constexpr float kAimHalfRange = 32767;

int round_within(float value, float low, float high) {
  return std::isnan(value) ? 0 : static_cast<int>(std::lrint(std::clamp(value, low, high)));
}

TrackPoint round_each(glm::vec3 units) {
  constexpr float kLimit = 1e9F;
  return {round_within(units.x, -kLimit, kLimit), round_within(units.y, -kLimit, kLimit),
          round_within(units.z, -kLimit, kLimit)};
}

/// Swaps the octahedron's rear half with the corners of its square. It is its own inverse.
void fold(float& x, float& y) {
  const float folded_x = std::copysign(1 - std::abs(y), x);
  y = std::copysign(1 - std::abs(x), y);
  x = folded_x;
}

}  // namespace

TrackPoint to_track(glm::vec3 metres) {
  return round_each(metres * kTrackUnitsPerMetre);
}

glm::vec3 round_offset(glm::vec3 metres) {
  return glm::vec3(round_each(metres * kOffsetUnitsPerMetre)) * (1 / kOffsetUnitsPerMetre);
}

Attitude to_attitude(glm::quat rotation) {
  const auto units = [](float part) {
    return round_within(part * kAttitudeUnits, -kAttitudeUnits, kAttitudeUnits);
  };
  return {units(rotation.x), units(rotation.y), units(rotation.z), units(rotation.w)};
}

glm::quat to_rotation(Attitude attitude) {
  const glm::quat q(static_cast<float>(attitude.w), static_cast<float>(attitude.x),
                    static_cast<float>(attitude.y), static_cast<float>(attitude.z));
  const float length = std::sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
  return length > 0 ? q / length : glm::quat(1, 0, 0, 0);
}

Aim to_aim(glm::vec3 direction) {
  const float sum = std::abs(direction.x) + std::abs(direction.y) + std::abs(direction.z);
  float x = direction.x / sum;
  float y = direction.y / sum;
  if (direction.z < 0) {
    fold(x, y);
  }

  const auto bits = [](float part) -> std::uint32_t {
    return static_cast<std::uint16_t>(
        round_within(part * kAimHalfRange, -kAimHalfRange, kAimHalfRange));
  };
  return Aim{bits(x) << 16U | bits(y)};
}

glm::vec3 to_direction(Aim aim) {
  const auto bits = static_cast<std::uint32_t>(aim);
  float x = static_cast<float>(static_cast<std::int16_t>(bits >> 16U)) / kAimHalfRange;
  float y = static_cast<float>(static_cast<std::int16_t>(bits)) / kAimHalfRange;
  const float z = 1 - std::abs(x) - std::abs(y);
  if (z < 0) {
    fold(x, y);
  }
  return glm::vec3(x, y, z) / std::sqrt(x * x + y * y + z * z);
}

Stick to_stick(const Controls& controls) {
  const auto turn = [](float part) {
    return static_cast<std::int8_t>(round_within(part * 127, -127, 127));
  };
  return {turn(controls.pitch),
          turn(controls.yaw),
          turn(controls.roll),
          static_cast<std::uint8_t>(round_within(controls.throttle * 255, 0, 255)),
          turn(controls.strafe_right),
          turn(controls.strafe_up),
          controls.buttons};
}

Controls to_controls(Stick stick) {
  // The wire can hold -128, which must not turn faster than 127 does.
  const auto turn = [](std::int8_t part) {
    return std::max(static_cast<float>(part) / 127, -1.0F);
  };
  return {turn(stick.pitch),
          turn(stick.yaw),
          turn(stick.roll),
          static_cast<float>(stick.throttle) / 255,
          turn(stick.strafe_right),
          turn(stick.strafe_up),
          stick.buttons};
}

}  // namespace homing
