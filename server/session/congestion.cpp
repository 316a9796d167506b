#include "session/congestion.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace homing {
namespace {

using std::chrono::milliseconds;

constexpr double kUnlimitedRate = 64e6;
constexpr double kLowestBytesPerSnapshot = 400;
constexpr double kCut = 0.7;
constexpr double kGrowth = 1.15;
constexpr double kGrowthBytes = 1000;

constexpr Duration kShortestPeriod = milliseconds(400);
constexpr Duration kStandingQueue = milliseconds(100);
constexpr Duration kOutage = milliseconds(500);

/// A little over the 10% that must never count.
constexpr double kRandomLoss = 0.125;
constexpr std::uint32_t kLossSampleDatagrams = 400;

}  // namespace

Congestion::Congestion(int budget_bytes_per_second, int snapshot_rate, Time now)
    : budget_(budget_bytes_per_second > 0 ? budget_bytes_per_second : kUnlimitedRate),
      lowest_rate_(kLowestBytesPerSnapshot * std::max(snapshot_rate, 20)),
      rate_(budget_),
      period_start_(now) {}

void Congestion::on_round_trip(Duration sample) {
  period_fastest_ = std::min(period_fastest_.value_or(sample), sample);
}

void Congestion::on_report(std::uint32_t newest, std::uint32_t received, Time now) {
  if (newest == latest_.newest) {
    return;
  }
  latest_ = {newest, received};
  // What an outage swallowed says nothing of the path that came back.
  if (now - std::exchange(latest_at_, now) > kOutage) {
    counted_from_ = latest_;
  }
}

bool Congestion::update(Time now, Duration round_trip) {
  const Duration period = now - period_start_;
  if (period < std::max(kShortestPeriod, round_trip)) {
    return false;
  }

  const bool was_settling = std::exchange(is_settling_, false);
  const bool congested = !was_settling && (has_growing_queue() || is_loss_heavy());
  if (congested) {
    const double used = std::min(static_cast<double>(sent_bytes_) / to_seconds(period), rate_);
    rate_ = std::min(std::max(used * kCut, lowest_rate_), budget_);
    is_settling_ = true;
  } else if (!was_settling) {
    rate_ = std::min(rate_ * kGrowth + kGrowthBytes, budget_);
  }

  if (was_settling || latest_.newest - counted_from_.newest >= kLossSampleDatagrams) {
    counted_from_ = latest_;
  }
  period_start_ = now;
  sent_bytes_ = 0;
  period_fastest_.reset();
  return congested;
}

// By over four standard deviations, with a few datagrams allowed for being overtaken.
bool Congestion::is_loss_heavy() const {
  const double sent = latest_.newest - counted_from_.newest;
  const double lost = sent - (latest_.received - counted_from_.received);
  return lost > sent * kRandomLoss + 4 * std::sqrt(sent * kRandomLoss * (1 - kRandomLoss)) + 4;
}

// Jitter delays some messages, and a queue delays even the fastest. A delay that has been cut for
// once and has not grown since is not ours: it is a longer route, or a busy client.
bool Congestion::has_growing_queue() {
  if (!period_fastest_) {
    return false;
  }
  const Duration lasting = std::min(*period_fastest_, last_period_fastest_);
  last_period_fastest_ = *period_fastest_;
  unqueued_ = std::min(unqueued_, *period_fastest_);
  if (lasting - unqueued_ < kStandingQueue) {
    return false;
  }
  unqueued_ = *period_fastest_;
  return true;
}

}  // namespace homing
