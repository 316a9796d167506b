#include "compact/track_prediction.hpp"

#include <glm/common.hpp>
#include <glm/ext/vector_int4_sized.hpp>
#include <glm/vector_relational.hpp>

namespace homing {
namespace {

constexpr int kFractionBits = 6;

// The gains, in 16ths. They gave the fewest bits on recorded flights of drones.
constexpr int kGainBits = 4;
constexpr int kPointGain = 13;
constexpr int kStepGain = 9;
constexpr int kAccelerationGain = 2;

template <typename Vector>
Vector shift_rounding(Vector value, typename Vector::value_type bits) {
  return (value + (typename Vector::value_type{1} << (bits - 1))) >> bits;
}

}  // namespace

bool PathFilter::is_gentle(TrackPoint acceleration) {
  return glm::clamp(acceleration, -kHardestAcceleration, kHardestAcceleration) == acceleration;
}

TrackPoint PathFilter::predict() const {
  return shift_rounding(point_error + step_error + acceleration, kFractionBits);
}

void PathFilter::update(TrackPoint actual) {
  if (!is_gentle(actual)) {
    *this = {};
    return;
  }
  const TrackPoint measured = actual * (1 << kFractionBits);
  const TrackPoint surprise = measured - (point_error + step_error + acceleration);
  point_error = shift_rounding(surprise * kPointGain, kGainBits) - surprise;
  step_error += acceleration + shift_rounding(surprise * kStepGain, kGainBits) - measured;
  acceleration += shift_rounding(surprise * kAccelerationGain, kGainBits);
}

Aim PathFilter::predict_aim(TrackPoint step) const {
  // A shot is aimed before its tick's step, so the step before that is the better guide.
  const glm::vec3 course =
      glm::vec3(step) * float{1 << kFractionBits} + glm::vec3(step_error - acceleration);
  return course != glm::vec3(0) ? to_aim(course) : Aim{};
}

glm::ivec2 aim_difference(Aim aim, Aim from) {
  const auto one = static_cast<std::uint32_t>(aim);
  const auto other = static_cast<std::uint32_t>(from);
  return {static_cast<std::int16_t>((one >> 16U) - (other >> 16U)),
          static_cast<std::int16_t>(one - other)};
}

Aim aim_sum(Aim from, glm::ivec2 difference) {
  const auto bits = static_cast<std::uint32_t>(from);
  return Aim{((bits >> 16U) + static_cast<std::uint32_t>(difference.x)) << 16U |
             ((bits + static_cast<std::uint32_t>(difference.y)) & 0xFFFFU)};
}

Attitude predict_turn_change(Attitude attitude, Attitude turn) {
  constexpr int kUnitBits = 11;
  constexpr int kUnit = 1 << kUnitBits;
  static_assert(kUnit == kAttitudeUnits);

  const glm::i64vec4 bounded = glm::clamp(turn, -kUnit, kUnit);
  const glm::i64vec4 squares = bounded * bounded;
  const std::int64_t squared_angle = squares.x + squares.y + squares.z + squares.w;
  return -Attitude(shift_rounding(glm::i64vec4(glm::clamp(attitude, -kUnit, kUnit)) * squared_angle,
                                  2 * kUnitBits));
}

}  // namespace homing
