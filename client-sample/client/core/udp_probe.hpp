#pragma once

#include <cstdint>
#include <optional>

#include "world/time.hpp"

namespace homing {

/// Decides whether UDP works, and when to ask. Only an answer to something that we sent by UDP is
/// proof: datagrams that merely arrive say nothing about the way out.
///
/// A path may also narrow, and lose only large datagrams. So when datagrams go missing and parcels
/// stop coming, its width is in doubt until a full-sized ping returns.
class UdpProbe {
 public:
  /// Without proof for this long, play moves to the stream.
  static constexpr Duration kPatience = std::chrono::milliseconds(1200);

  struct Progress {
    std::uint64_t parcels = 0;  ///< Received without a gap.
    std::uint64_t lost_datagrams = 0;
    Duration round_trip{};
  };

  explicit UdpProbe(Time now) : started_(now), next_ping_(now), progress_at_(now) {}

  void on_proof(bool is_full_sized, Time now);
  void on_progress(const Progress& progress, Time now);
  void on_ping(Time now);
  void ping_at_once(Time now) { next_ping_ = now; }

  [[nodiscard]] bool works(Time now) const { return proven_at_ && now - *proven_at_ < kPatience; }
  [[nodiscard]] Time next_ping() const { return next_ping_; }
  [[nodiscard]] bool needs_full_ping(Time now) const { return full_pong_due_ || !works(now); }

 private:
  Time started_;
  std::optional<Time> proven_at_;
  Time next_ping_;

  Progress progress_;
  Time progress_at_;
  std::optional<Time> full_pong_due_;  ///< Set while the width is in doubt.
};

}  // namespace homing
