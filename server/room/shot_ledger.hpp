#pragma once

#include <deque>
#include <vector>

#include "arena/match.hpp"
#include "replication/outbox.hpp"
#include "room/room_counters.hpp"
#include "world/versions.hpp"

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

  /// Every shot up to this one has been refused, or handed to the match.
  [[nodiscard]] ShotId judged() const { return judged_; }

  void set_protocol(std::uint32_t protocol) { knows_locks_ = protocol >= kGameProtocol; }

  /// Hands the match those that are due in its next step.
  void fire_due(Match& match);

  void on_result(const ShotResult& result);

  /// A tick's splits come before its ends, and those before its results.
  void on_split(const ReportedSplit& split);
  void on_missile_end(const Event& end);

  /// The room is restarting, and its missiles are gone.
  void end_all();

  void post_answers(Outbox& outbox);
  void post_ends(Outbox& outbox);

 private:
  struct WaitingShot {
    fb::Shot shot;
    MissileId target_missile = MissileId::none;
  };

  /// Missiles with consecutive ids: a shot's salvo, or the children of one split.
  struct Brood {
    MissileId first_missile = MissileId::none;
    int missiles = 0;
    int flying = 0;  ///< A salvo also counts all that its missiles became.

    MissileId salvo = MissileId::none;  ///< For children: the first missile of their shot.
    ShotId shot = ShotId::none;         ///< For a salvo, as is `hits`.
    int hits = 0;
  };

  struct Reason {
    std::size_t answer = 0;  ///< Its place in answers_.
    std::string text;
  };

  /// Null for a missile of no shot: rules may launch those for a player.
  Brood* brood_of(MissileId missile);
  Brood& salvo_of(Brood& brood);

  ShipId ship_;
  ParcelPacker& packer_;
  RoomCounters& counters_;
  ShotId received_ = ShotId::none;
  ShotId judged_ = ShotId::none;
  bool knows_locks_ = true;  ///< And the refusals from `no_lock` on.
  std::pmr::deque<WaitingShot> waiting_;
  std::pmr::deque<Brood> open_;  ///< By missile id.
  std::vector<fb::ShotAnswer> answers_;
  std::vector<Reason> reasons_;
  std::vector<fb::ShotEnd> ends_;
};

}  // namespace homing
