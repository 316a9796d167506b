#include "bots/play/meter.hpp"

#include <algorithm>

namespace homing::bots {
namespace {

Spread spread_of(const Histogram& histogram) {
  if (histogram.count() == 0) {
    return {};
  }
  return {histogram.percentile_ms(0.5), histogram.percentile_ms(0.99)};
}

}  // namespace

Meter::Meter(Results& results, Time start)
    : results_(results),
      start_(start),
      totals_{.at = start},
      at_moment_start_(totals_),
      at_play_start_(totals_) {}

void Meter::count_playing(int change, Time now) {
  totals_at(now);
  playing_ += change;
}

void Meter::start_play(Time now) {
  at_play_start_ = totals_at(now);
}

void Meter::end_play(Time now) {
  results_.seconds = to_seconds(totals_at(now).at - at_play_start_.at);
  results_.bytes_in_per_bot_per_s = byte_rate_since(at_play_start_);
}

Moment Meter::end_moment(Time now) {
  const Totals& before = at_moment_start_;
  const double seconds = std::max(to_seconds(totals_at(now).at - before.at), 1e-3);
  const Moment moment{
      .at_s = to_seconds(now - start_),
      .bots = static_cast<double>(playing_),
      .shots_per_s = static_cast<double>(totals_.sent - before.sent) / seconds,
      .refused_per_s = static_cast<double>(totals_.refused - before.refused) / seconds,
      .bytes_in_per_bot_per_s = byte_rate_since(before),
      .fire_ack_ms = spread_of(recent_.fire_ack),
      .rtt_ms = spread_of(recent_.round_trip),
      .snapshot_gap_ms = spread_of(recent_.snapshot_gap),
      .generator_lag_ms = spread_of(recent_.generator_lag),
  };

  // The rates of a last, short moment would be mostly noise.
  if (seconds >= 0.5 || results_.timeline.moments().empty()) {
    results_.timeline.add(moment);
  }
  results_.latencies.merge(recent_);
  recent_ = {};
  at_moment_start_ = totals_;
  return moment;
}

const Meter::Totals& Meter::totals_at(Time now) {
  now = std::max(now, totals_.at);
  totals_.bot_seconds += playing_ * to_seconds(now - totals_.at);
  totals_.at = now;
  totals_.sent = results_.shots.sent;
  totals_.refused = results_.shots.refused;
  return totals_;
}

double Meter::byte_rate_since(const Totals& earlier) const {
  const double bot_seconds = totals_.bot_seconds - earlier.bot_seconds;
  return bot_seconds > 0 ? (totals_.bytes - earlier.bytes) / bot_seconds : 0;
}

}  // namespace homing::bots
