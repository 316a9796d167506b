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
constexpr double kCautiousGrowth = 1.05;

constexpr Duration kShortestPeriod = milliseconds(400);
constexpr Duration kStandingQueue = milliseconds(100);
constexpr int kCutsToDrainAQueue = 2;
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

void Congestion::on_round_trip(Duration sample, bool by_udp) {
  is_on_stream_ = is_on_stream_ || !by_udp;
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
  const bool was_server_late = std::exchange(is_server_late_, false);
  const bool is_judged = !was_settling && !was_server_late;
  const Queue queue = is_judged ? judge_queue() : Queue::draining;
  const bool congested = is_judged && (queue == Queue::standing || is_loss_heavy());
  if (congested) {
    const double used = std::min(static_cast<double>(sent_bytes_) / to_seconds(period), rate_);
    rate_ = std::min(std::max(used * kCut, lowest_rate_), budget_);
    cut_from_ = used;
    is_settling_ = true;
  } else if (queue == Queue::none || (was_server_late && !was_settling && is_path_clear())) {
    // Slowly past the rate that last filled the path, so that a queue is seen before it overflows.
    const bool is_near_limit = rate_ > cut_from_ * kCut * kGrowth && rate_ * kCut < cut_from_;
    rate_ = std::min(rate_ * (is_near_limit ? kCautiousGrowth : kGrowth), budget_);
  }

  if (!is_judged || latest_.newest - counted_from_.newest >= kLossSampleDatagrams) {
    counted_from_ = latest_;
  }
  period_start_ = now;
  sent_bytes_ = 0;
  period_fastest_.reset();
  is_on_stream_ = false;
  return congested;
}

// By over four standard deviations, with a few datagrams allowed for being overtaken.
bool Congestion::is_loss_heavy() const {
  const double sent = latest_.newest - counted_from_.newest;
  const double lost = sent - (latest_.received - counted_from_.received);
  return lost > sent * kRandomLoss + 4 * std::sqrt(sent * kRandomLoss * (1 - kRandomLoss)) + 4;
}

bool Congestion::is_path_clear() const {
  return period_fastest_ && *period_fastest_ - kStandingQueue < path_fastest_ && !is_loss_heavy();
}

// Jitter delays some messages. A queue delays even the fastest.
Congestion::Queue Congestion::judge_queue() {
  if (!period_fastest_) {
    return Queue::none;
  }
  const Duration fall = std::exchange(last_period_fastest_, *period_fastest_) - *period_fastest_;
  path_fastest_ = std::min(path_fastest_, *period_fastest_);
  // On a stream, one random loss each way holds everything up for two resends.
  const Duration resends = is_on_stream_ ? 2 * path_fastest_ + kStandingQueue : Duration::zero();
  if (*period_fastest_ - path_fastest_ < kStandingQueue + resends) {
    queued_periods_ = 0;
    return Queue::none;
  }
  if (fall > kStandingQueue / 2) {
    return Queue::draining;
  }

  // A delay that sending less does not move is a longer route.
  if (++queued_periods_ > kCutsToDrainAQueue && -fall < kStandingQueue / 2) {
    path_fastest_ = *period_fastest_;
    return Queue::none;
  }
  return Queue::standing;
}

}  // namespace homing
