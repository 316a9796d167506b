#pragma once

#include <cstddef>
#include <optional>
#include <vector>

namespace homing::bots {

/// Empty without samples.
struct Spread {
  std::optional<double> p50;
  std::optional<double> p99;
};

/// A stretch of a run, which ends `at_s` seconds after its start.
struct Moment {
  double at_s = 0;
  double bots = 0;
  double shots_per_s = 0;
  double refused_per_s = 0;
  double bytes_in_per_bot_per_s = 0;
  Spread fire_ack_ms;
  Spread rtt_ms;
  Spread snapshot_gap_ms;
  Spread generator_lag_ms;
};

/// A run's course in bounded memory. When it is full, neighbours are joined: rates are averaged,
/// and of two percentiles the worse is kept, so that a spike stays visible.
class Timeline {
 public:
  static constexpr std::size_t kMaxMoments = 1000;

  void add(const Moment& moment);

  [[nodiscard]] const std::vector<Moment>& moments() const { return moments_; }

 private:
  std::vector<Moment> moments_;
  std::size_t stride_ = 1;   ///< How many additions make one moment.
  std::size_t in_last_ = 1;  ///< How many the last one holds.
};

}  // namespace homing::bots
