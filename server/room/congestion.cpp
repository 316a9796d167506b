#include "room/congestion.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace homing {
namespace {

using std::chrono::milliseconds;

constexpr double kUnlimitedRate = 64e6;
constexpr double kLowestBytesPerSnapshot = 400;
constexpr double kFirstRate = 28000;
constexpr Duration kShortestRound = milliseconds(90);
constexpr Duration kFormingQueue = milliseconds(60);
constexpr int kRoundsToEndSlowStart = 3;
constexpr int kRoundsThatNoResendTakes = 10;

/// The rate over what was delivered, by how often a queue has been seen. A feed fills only about
/// four fifths of its rate.
constexpr auto kSlowStartGains = std::to_array({2.8, 1.8, 1.4});

/// Of what a full path delivers. The rest drains its queue.
constexpr double kShareOfDelivered = 0.8;

constexpr double kDeepestCut = 0.3;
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
      rate_(std::min(std::max(kFirstRate, lowest_rate_), budget_)),
      slow_start_(SlowStart{.round = {now}, .period_rate = rate_}),
      period_{now} {}

void Congestion::restart(Time now) {
  period_ = {now, latest_};
  sent_bytes_ = 0;
  if (slow_start_) {
    slow_start_->round = period_;
  }
}

void Congestion::on_round_trip(Duration sample, Lane lane) {
  is_on_stream_ = is_on_stream_ || lane == Lane::stream;
  period_fastest_ = std::min(period_fastest_.value_or(sample), sample);
  if (slow_start_) {
    path_fastest_ = std::min(path_fastest_, sample);
    slow_start_->delay = sample - path_fastest_;
    // The stamp that the first datagram echoes came on the stream.
    slow_start_->was_on_stream = std::exchange(slow_start_->lane, lane) == Lane::stream;
  }
}

void Congestion::on_acknowledged(std::size_t bytes, Time now) {
  period_.acknowledged_bytes += bytes;
  if (slow_start_) {
    slow_start_->round.acknowledged_bytes += bytes;
    if (now - slow_start_->round.since >= kShortestRound) {
      finish_round(now);
    }
  }
}

void Congestion::finish_round(Time now) {
  SlowStart& start = *slow_start_;
  const double delivered = delivered_per_second(std::exchange(start.round, {now, latest_}), now);
  if (start.delay <= kFormingQueue || is_server_late_) {
    start.queued_rounds = 0;
    rate_ = std::min(std::max(rate_, delivered * kSlowStartGains[start.steps_back]), budget_);
    return;
  }

  // The delay may be only jitter or a resend, so the rate steps back at once but may go on rising.
  const bool is_no_resend = start.delay > kFormingQueue + resend_allowance(start.was_on_stream);
  if (start.queued_rounds++ == 0) {
    start.steps_back += is_no_resend ? 1 : 0;
    rate_ = std::min(rate_,
                     std::max({delivered * kShareOfDelivered, rate_ * kDeepestCut, lowest_rate_}));
  }
  const bool stands =
      start.queued_rounds >= (is_no_resend ? kRoundsToEndSlowStart : kRoundsThatNoResendTakes);
  if (stands || start.steps_back == kSlowStartGains.size()) {
    slow_start_.reset();
    cut_from_ = rate_ / kCut;
    is_settling_ = true;
  }
}

// An acknowledgement covers all that was sent up to its tick, so what was lost must be taken off.
double Congestion::delivered_per_second(const Delivery& delivery, Time now) const {
  const double sent = latest_.newest - delivery.first_report.newest;
  const double received = latest_.received - delivery.first_report.received;
  const double share = sent > 0 ? std::min(received / sent, 1.0) : 1;
  return share * static_cast<double>(delivery.acknowledged_bytes) /
         to_seconds(now - delivery.since);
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
  const Duration period = now - period_.since;
  if (period < std::max(kShortestPeriod, round_trip)) {
    return false;
  }

  const bool was_settling = std::exchange(is_settling_, false);
  const bool was_server_late = std::exchange(is_server_late_, false);
  const bool is_judged = !was_settling && !was_server_late;
  const Queue queue = is_judged ? judge_queue() : Queue::draining;
  const bool congested = is_judged && (queue == Queue::standing || is_loss_heavy());
  const double used = std::min(static_cast<double>(sent_bytes_) / to_seconds(period), rate_);
  if (congested) {
    const double carried = delivered_per_second(period_, now) * kShareOfDelivered;
    const double cut = std::clamp(carried, used * kDeepestCut, used * kCut);
    rate_ = std::min(std::max(cut, lowest_rate_), budget_);
    cut_from_ = cut / kCut;
    is_settling_ = true;
    slow_start_.reset();
  } else if (queue == Queue::none || (was_server_late && !was_settling && is_path_clear())) {
    grow(used);
  }

  if (!is_judged || latest_.newest - counted_from_.newest >= kLossSampleDatagrams) {
    counted_from_ = latest_;
  }
  period_ = {now, latest_};
  sent_bytes_ = 0;
  period_fastest_.reset();
  is_on_stream_ = false;
  return congested;
}

void Congestion::grow(double used) {
  if (slow_start_) {
    // A quiet room shows nothing of the path, and must not be held to the first rate for that.
    const double offered = std::min(rate_, slow_start_->period_rate);
    rate_ = std::min(used < offered / 2 ? std::max(rate_, 2 * offered) : rate_, budget_);
    slow_start_->period_rate = rate_;
    if (offered == budget_) {
      slow_start_.reset();
    }
  } else {
    // Slowly past the rate that last filled the path, so that a queue is seen before it overflows.
    const bool is_near_limit = rate_ > cut_from_ * kCut * kGrowth && rate_ * kCut < cut_from_;
    rate_ = std::min(rate_ * (is_near_limit ? kCautiousGrowth : kGrowth), budget_);
  }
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

// On a stream, one random loss each way holds everything up for two resends.
Duration Congestion::resend_allowance(bool is_on_stream) const {
  return is_on_stream ? 2 * path_fastest_ + kStandingQueue : Duration::zero();
}

// Jitter delays some messages. A queue delays even the fastest.
Congestion::Queue Congestion::judge_queue() {
  if (!period_fastest_) {
    return Queue::none;
  }
  const Duration fall = std::exchange(last_period_fastest_, *period_fastest_) - *period_fastest_;
  path_fastest_ = std::min(path_fastest_, *period_fastest_);
  if (*period_fastest_ - path_fastest_ < kStandingQueue + resend_allowance(is_on_stream_)) {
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
