#pragma once

#include <cstdint>

#include "bots/results/results.hpp"
#include "world/time.hpp"

namespace homing::bots {

/// Where all the bots of a run put what they measure.
class Meter {
 public:
  /// `results` must outlive it.
  Meter(Results& results, Time start);

  Results& results() { return results_; }

  /// They reach results() when the moment ends.
  Latencies& latencies() { return recent_; }

  void count_bytes(std::uint64_t bytes) { totals_.bytes += static_cast<double>(bytes); }
  void count_playing(int change, Time now);
  [[nodiscard]] int playing() const { return playing_; }

  /// Only first joins count: among many bots that rejoin, some always are.
  void count_joining(int change) { joining_ += change; }
  [[nodiscard]] int joining() const { return joining_; }

  /// The run's length and byte rate count from the start, or from start_play(), to end_play().
  void start_play(Time now);
  void end_play(Time now);

  /// Adds what happened since the last call to the results and their timeline.
  Moment end_moment(Time now);

 private:
  struct Totals {
    Time at;
    double bytes = 0;
    double bot_seconds = 0;
    std::int64_t sent = 0;
    std::int64_t refused = 0;
  };

  const Totals& totals_at(Time now);
  [[nodiscard]] double byte_rate_since(const Totals& earlier) const;

  Results& results_;
  Time start_;
  Latencies recent_;
  Totals totals_;
  Totals at_moment_start_;
  Totals at_play_start_;
  int playing_ = 0;
  int joining_ = 0;
};

}  // namespace homing::bots
