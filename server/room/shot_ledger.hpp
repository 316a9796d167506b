#pragma once

#include <deque>
#include <vector>

#include "arena/match.hpp"
#include "replication/outbox.hpp"
#include "room/room_counters.hpp"

namespace homing {

/// Follows a client's shots from arrival to their end, so that each is fired at most once, answered
/// once and, if it was accepted, ended once.
class ShotLedger {
 public:
  /// Shots that wait for their tick. The client repeats any that find no place.
  static constexpr std::size_t kMaxWaiting = 64;

  /// The references must outlive it.
  ShotLedger(ShipId ship, ParcelPacker& packer, RoomCounters& counters);

  /// True if there was a new shot.
  bool receive(const fb::Commands& commands);

  /// Every shot up to this one has come.
  [[nodiscard]] ShotId received() const { return received_; }

  /// Hands the match those that are due in its next step.
  void fire_due(Match& match);

  void on_result(const ShotResult& result);
  void on_missile_end(const Event& end);

  /// The room is restarting, and its missiles are gone.
  void end_all();

  void post_answers(Outbox& outbox);
  void post_ends(Outbox& outbox);

 private:
  struct OpenShot {
    MissileId first_missile = MissileId::none;
    ShotId shot = ShotId::none;
    int missiles = 0;
    int flying = 0;
    int hits = 0;
  };

  struct Reason {
    std::size_t answer = 0;  ///< Its place in answers_.
    std::string text;
  };

  ShipId ship_;
  ParcelPacker& packer_;
  RoomCounters& counters_;
  ShotId received_ = ShotId::none;
  std::pmr::deque<fb::Shot> waiting_;
  std::pmr::deque<OpenShot> open_;  ///< By missile id.
  std::vector<fb::ShotAnswer> answers_;
  std::vector<Reason> reasons_;
  std::vector<fb::ShotEnd> ends_;
};

}  // namespace homing
