#pragma once

#include <array>
#include <cstdint>

#include "world/time.hpp"

namespace homing::bots {

/// Counts any number of durations in 16 kB. A percentile is right to within 1% or a microsecond.
class Histogram {
 public:
  void record(Duration value);

  /// For something that is due every `interval`: a long wait also delayed those that were due
  /// during it, and they are recorded too. Otherwise a freeze would be one sample in thousands.
  void record_with_missed(Duration value, Duration interval);

  void merge(const Histogram& other);

  [[nodiscard]] std::uint64_t count() const { return count_; }

  /// `share` runs from 0 to 1. Both are 0 without samples.
  [[nodiscard]] double percentile_ms(double share) const;
  [[nodiscard]] double max_ms() const;

 private:
  /// Each doubling of the value is split into this many buckets.
  static constexpr std::uint64_t kSteps = 64;
  static constexpr std::size_t kBuckets = 32 * kSteps;

  static std::size_t bucket_of(std::uint64_t microseconds);
  static std::uint64_t lowest_in(std::size_t bucket);

  std::array<std::uint64_t, kBuckets> buckets_{};
  std::uint64_t count_ = 0;
  std::uint64_t max_us_ = 0;
};

}  // namespace homing::bots
