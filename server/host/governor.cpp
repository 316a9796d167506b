#include "host/governor.hpp"

#include <algorithm>

namespace homing {
namespace {

/// Several snapshot intervals, yet shorter than what a TickSchedule catches up.
constexpr Duration kPeriod = std::chrono::milliseconds(200);

constexpr double kBusyShareAimedAt = 0.9;

// Pressure moves by the distance from that share, times these. It rises fastest when the thread
// never rests, and a stall, or a few such periods, stay below what players notice.
constexpr double kRiseGain = 1.5;
constexpr double kFallGain = 0.6;
constexpr double kLargestFall = 0.1;

}  // namespace

void Governor::on_work(Time start, Time now) {
  busy_ += now - start;
  if (now - period_start_ < kPeriod) {
    return;
  }
  const double excess = to_seconds(busy_) / to_seconds(now - period_start_) - kBusyShareAimedAt;
  const double change =
      excess > 0 ? excess * kRiseGain : std::max(excess * kFallGain, -kLargestFall);
  pressure_ = std::clamp(pressure_ + change, 0.0, 1.0);
  period_start_ = now;
  busy_ = {};
}

}  // namespace homing
