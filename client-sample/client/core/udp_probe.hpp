#pragma once

#include <optional>

#include "world/time.hpp"

namespace homing {

/// Decides whether UDP works, and when to ask. Only an answer to something that we sent by UDP is
/// proof: datagrams that merely arrive say nothing about the way out.
class UdpProbe {
 public:
  /// Without proof for this long, play moves to the stream.
  static constexpr Duration kPatience = std::chrono::milliseconds(1200);

  explicit UdpProbe(Time now) : started_(now), next_ping_(now) {}

  void on_proof(Time now);
  void on_ping(Time now);
  void ping_at_once(Time now) { next_ping_ = now; }

  [[nodiscard]] bool works(Time now) const { return proven_at_ && now - *proven_at_ < kPatience; }
  [[nodiscard]] Time next_ping() const { return next_ping_; }

 private:
  Time started_;
  std::optional<Time> proven_at_;
  Time next_ping_;
};

}  // namespace homing
