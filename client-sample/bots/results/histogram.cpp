#include "bots/results/histogram.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace homing::bots {

void Histogram::record(Duration value) {
  const auto microseconds = static_cast<std::uint64_t>(
      std::chrono::round<std::chrono::microseconds>(std::max(value, Duration::zero())).count());
  ++buckets_[bucket_of(microseconds)];
  ++count_;
  max_us_ = std::max(max_us_, microseconds);
}

void Histogram::record_with_missed(Duration value, Duration interval) {
  record(value);
  for (value -= interval; value >= interval; value -= interval) {
    record(value);
  }
}

void Histogram::merge(const Histogram& other) {
  std::ranges::transform(buckets_, other.buckets_, buckets_.begin(), std::plus{});
  count_ += other.count_;
  max_us_ = std::max(max_us_, other.max_us_);
}

double Histogram::percentile_ms(double share) const {
  const double rank = std::max(1.0, std::ceil(share * static_cast<double>(count_)));
  std::uint64_t seen = 0;
  for (std::size_t bucket = 0; bucket < kBuckets; ++bucket) {
    seen += buckets_[bucket];
    if (static_cast<double>(seen) >= rank) {
      const std::uint64_t middle = (lowest_in(bucket) + lowest_in(bucket + 1)) / 2;
      return static_cast<double>(std::min(middle, max_us_)) / 1000;
    }
  }
  return 0;
}

double Histogram::max_ms() const {
  return static_cast<double>(max_us_) / 1000;
}

std::size_t Histogram::bucket_of(std::uint64_t microseconds) {
  const auto shift = static_cast<std::uint64_t>(std::bit_width(microseconds / (2 * kSteps)));
  return std::min<std::size_t>(shift * kSteps + (microseconds >> shift), kBuckets - 1);
}

std::uint64_t Histogram::lowest_in(std::size_t bucket) {
  const std::uint64_t shift = std::max<std::uint64_t>(bucket / kSteps, 1) - 1;
  return (bucket - shift * kSteps) << shift;
}

}  // namespace homing::bots
