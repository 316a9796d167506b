#include "client/scene/arrivals.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace homing {
namespace {

using std::chrono::milliseconds;

/// The delay bridges all but this many of the recent waits. Extrapolation covers those.
constexpr std::size_t kWaitsLeftUnbridged = 2;

/// A longer wait is a stall, which no bearable delay would hide.
constexpr double kLongestWaitSeconds = 0.4;

constexpr double kMarginSeconds = 0.008;

}  // namespace

Arrivals::Arrivals(const RoomSpec& room, Time now)
    : tick_rate_(room.tick_rate),
      interval_(static_cast<double>(room.tick_rate) / room.snapshot_rate),
      origin_(now) {
  // Until the path is known, allow for one lost snapshot and some jitter.
  constexpr double kAssumedJitterSeconds = 0.03;
  for (; next_need_ <= kWaitsLeftUnbridged; next_need_++) {
    needs_[next_need_] = static_cast<float>(2 * interval_ + kAssumedJitterSeconds * tick_rate_);
  }
}

void Arrivals::on_update(Tick tick, Time now) {
  const double offset = time_of(tick) - local(now);
  newest_tick_ = std::max(newest_tick_, tick);

  // After a silence the server's clock may have skipped, and what we knew of it is void.
  const std::optional<Time> last = std::exchange(update_at_, now);
  if (!last || to_seconds(now - *last) > interval_ / tick_rate_ + kLongestWaitSeconds) {
    best_offsets_.fill(offset);
  }
  if (now - half_second_started_ >= milliseconds(500)) {
    half_second_started_ = now;
    std::shift_right(best_offsets_.begin(), best_offsets_.end(), 1);
    best_offsets_.front() = offset;
  }
  best_offsets_.front() = std::max(best_offsets_.front(), offset);
  offset_ = std::ranges::max(best_offsets_);
}

// One measure takes in the interval, jitter, loss and a stream's resends alike.
bool Arrivals::on_snapshot(Tick newest, Time now) {
  const Tick previous = std::exchange(newest_snapshot_, std::max(newest_snapshot_, newest));
  if (newest <= previous || previous == Tick{}) {
    return false;
  }
  const bool is_in_a_burst = now - std::exchange(snapshot_at_, now) < milliseconds(2);
  const double need = arriving(now) - time_of(previous);
  if (!is_in_a_burst && need < interval_ + kLongestWaitSeconds * tick_rate_) {
    needs_[next_need_++ % needs_.size()] = static_cast<float>(need);
    delay_ = 0;
  }
  return true;
}

double Arrivals::delay() const {
  if (delay_ == 0) {
    std::array<float, kWaitsLeftUnbridged + 1> longest{};
    std::ranges::partial_sort_copy(needs_, longest, std::greater());
    delay_ = std::max<double>(longest.back(), interval_) + kMarginSeconds * tick_rate_;
  }
  return delay_;
}

}  // namespace homing
