#pragma once

// Each meter watches one player from when it is made, and must outlive the running.

#include <map>
#include <string>

#include "simulation/simulation.hpp"

namespace homing::sim {

/// Empty if the two have the same ships and missiles, bit for bit.
std::string difference(const World& client, const World& server);

/// Holds the client's world at each snapshot tick against the server's.
class ExactnessMeter {
 public:
  ExactnessMeter(Simulation& simulation, Player& player);

  std::uint64_t snapshots = 0;
  std::uint64_t exact_snapshots = 0;
  std::uint64_t missiles = 0;
  std::uint64_t exact_in_a_row = 0;
  std::string last_difference;
  std::vector<Event> events;
};

/// Holds each drawn frame against where the server's missiles were at that moment.
class ErrorMeter {
 public:
  static constexpr float kTolerance = 0.05F;

  ErrorMeter(Simulation& simulation, Player& player);

  /// A missile that is missing, hidden or left over counts as outside it.
  [[nodiscard]] double share_within_tolerance() const {
    return static_cast<double>(within_) / static_cast<double>(missiles_);
  }

  /// The longest that one missile was missing or left over.
  double longest_mismatch_seconds = 0;

 private:
  void measure(const World& drawn, const World& before, const World& after, Time now);

  std::uint64_t missiles_ = 0;
  std::uint64_t within_ = 0;
  std::map<MissileId, Time> mismatched_since_;
};

/// What a player would notice.
class FeelMeter {
 public:
  explicit FeelMeter(Player& player);

  [[nodiscard]] double starved_share() const;

  /// The distance beyond the hit radius from a missile's last drawn position to the target that it
  /// hit, as drawn in the same frame.
  [[nodiscard]] float hit_gap_percentile(double share) const;
  std::vector<float> hit_gaps;

  /// The most that a missile moved in a frame, beyond flying along its nose at its speed.
  float largest_jump = 0;

  /// The same for the local ship, which should not notice the network at all.
  float largest_own_jump = 0;

 private:
  struct Seen {
    glm::vec3 position{0};
    std::uint64_t frame = 0;
    ShipId target = ShipId::none;
    float gap = 0;
  };

  void measure(const World& world);

  Player& player_;
  ClientStats first_stats_;
  std::uint64_t frame_ = 0;
  Time last_frame_at_;
  std::map<MissileId, Seen> seen_;
  std::map<ShotId, Seen> predicted_;
  std::optional<ShipView> own_;
};

/// Bytes a second that the server sends to `player` over UDP, while running for `duration`.
double measure_udp_rate(Simulation& simulation, Player& player, Duration duration);

}  // namespace homing::sim
