#pragma once

#include <cstdint>
#include <optional>

#include "schema/homing_generated.h"
#include "world/time.hpp"

namespace homing {

/// Measures the round trip from the Stamps on ordinary messages. Each end echoes the other's
/// newest stamp and says how long it held it, so the two clocks need not agree.
class RoundTrip {
 public:
  /// What a received stamp told us.
  struct Reading {
    bool is_newest = false;
    /// Set if it echoes a stamp of ours that had not come back yet.
    std::optional<Duration> sample;
  };

  [[nodiscard]] fb::Stamp stamp(Time now) const;
  Reading receive(const fb::Stamp& stamp, Time now);

  /// For a new connection, which keeps the estimate.
  void forget_stamps();

  [[nodiscard]] bool is_known() const { return is_known_; }
  [[nodiscard]] Duration smoothed() const { return smoothed_; }
  [[nodiscard]] Duration deviation() const { return deviation_; }

  /// How long to wait for an answer that the other end may hold back for `answer_delay`.
  [[nodiscard]] Duration timeout(Duration answer_delay) const;

 private:
  void add_sample(Duration sample);

  std::uint32_t theirs_us_ = 0;
  Time theirs_arrived_;
  std::uint32_t echoed_us_ = 0;
  bool is_known_ = false;
  Duration smoothed_ = std::chrono::milliseconds(200);
  Duration deviation_ = std::chrono::milliseconds(50);
};

}  // namespace homing
