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
