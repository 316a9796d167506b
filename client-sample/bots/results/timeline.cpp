#include "bots/results/timeline.hpp"

#include <algorithm>
#include <cmath>

namespace homing::bots {
namespace {

Moment joined(const Moment& first, const Moment& second, double share_of_second) {
  const auto mean = [&](double Moment::* rate) {
    return std::lerp(first.*rate, second.*rate, share_of_second);
  };
  const auto worse = [&](Spread Moment::* spread) {
    return Spread{std::max((first.*spread).p50, (second.*spread).p50),
                  std::max((first.*spread).p99, (second.*spread).p99)};
  };
  return {.at_s = second.at_s,
          .bots = mean(&Moment::bots),
          .shots_per_s = mean(&Moment::shots_per_s),
          .refused_per_s = mean(&Moment::refused_per_s),
          .bytes_in_per_bot_per_s = mean(&Moment::bytes_in_per_bot_per_s),
          .fire_ack_ms = worse(&Moment::fire_ack_ms),
          .rtt_ms = worse(&Moment::rtt_ms),
          .snapshot_gap_ms = worse(&Moment::snapshot_gap_ms),
          .generator_lag_ms = worse(&Moment::generator_lag_ms)};
}

}  // namespace

void Timeline::add(const Moment& moment) {
  if (in_last_ < stride_) {
    moments_.back() = joined(moments_.back(), moment, 1 / static_cast<double>(++in_last_));
    return;
  }
  if (moments_.size() == kMaxMoments) {
    for (std::size_t index = 0; index < kMaxMoments / 2; ++index) {
      moments_[index] = joined(moments_[2 * index], moments_[2 * index + 1], 0.5);
    }
    moments_.resize(kMaxMoments / 2);
    stride_ *= 2;
  }
  moments_.push_back(moment);
  in_last_ = 1;
}

}  // namespace homing::bots
