#pragma once

#include "replication/interval_log.hpp"
#include "replication/missile_index.hpp"
#include "replication/plain_snapshot.hpp"
#include "replication/view.hpp"

namespace homing {

/// What a room's clients share of one interval. Each piece is made when a client first needs it, so
/// another client that sees the whole room costs only its sealing and sending.
class Broadcast {
 public:
  using Parcels = std::span<const SharedParcel>;

  /// The first three must outlive it.
  Broadcast(const RoomSpec& room, const Arena& arena, ParcelPacker& packer,
            std::uint64_t room_number);

  /// Call after every step. True on a snapshot tick: the rest is valid only then.
  bool record(const TickReport& report);

  [[nodiscard]] const RoomSpec& room() const { return room_; }
  [[nodiscard]] const Arena& arena() const { return arena_; }
  [[nodiscard]] const IntervalLog& log() const { return log_; }

  /// True for one interval in each 1 / `per_second` of a second. A room's clients share a turn, and
  /// so one index. Rooms take theirs at different times, or together they would overrun a tick.
  [[nodiscard]] bool is_turn(int per_second) const;

  /// Changes to the roster, and what happened to ships. Every client gets these.
  Parcels common_news();
  Parcels whole_roster();
  Parcels whole_block();
  Parcels whole_missile_events();
  const PlainSnapshot& whole_snapshot();
  const MissileIndex& index();

  /// Smoothed sizes, in bytes an interval, for judging what a budget carries.
  double whole_block_bytes();
  double bytes_per_track();
  [[nodiscard]] double missile_events_per_interval() const { return missile_events_; }

  /// For the clients with views of their own, which take turns with it.
  struct Scratch {
    ViewNews news;
    std::vector<std::uint8_t> bytes;
    std::vector<fb::Event> events;
    std::vector<SharedParcel> parcels;
  };
  Scratch& scratch() { return scratch_; }
  ParcelPacker& packer() { return packer_; }

 private:
  struct Made {
    Tick tick{-1};
    std::vector<SharedParcel> parcels;
  };

  /// True once for each interval, having emptied `made`.
  bool is_stale(Made& made) const;

  const RoomSpec& room_;
  const Arena& arena_;
  ParcelPacker& packer_;
  IntervalLog log_;
  int turn_offset_;  ///< In ticks.
  MissileIndex index_;

  Made common_news_;
  Made whole_roster_;
  Made whole_block_;
  Made whole_missile_events_;
  Made snapshot_made_;
  PlainSnapshot snapshot_;

  double block_bytes_ = 0;
  double track_bytes_ = 0;
  double missile_events_ = 0;

  Scratch scratch_;
  std::vector<std::uint8_t> block_;
  std::vector<fb::Event> events_;
  std::vector<const RosterEntry*> changed_;
  std::vector<ShipId> removed_;
  std::vector<Missile> missiles_;
};

}  // namespace homing
