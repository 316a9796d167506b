#pragma once

#include "replication/choice_queue.hpp"
#include "replication/interval_log.hpp"
#include "replication/missile_index.hpp"
#include "replication/plain_snapshot.hpp"
#include "replication/roster_news.hpp"

namespace homing {

/// What a room's clients share of one interval. Each piece is made when a client first needs it, so
/// another client that sees the whole room costs only its sealing and sending.
class Broadcast {
 public:
  struct Made {
    Tick tick{-1};
    std::vector<SharedParcel> parcels;
  };

  struct WholeBlock : Made {
    // Smoothed sizes, in bytes an interval, for judging what a budget carries.
    double bytes = 0;
    double bytes_per_track = 0;
  };

  /// The first two must outlive it.
  Broadcast(const Arena& arena, ParcelPacker& packer, std::uint64_t room_number);

  /// Call after every step. True on a snapshot tick: the rest is valid only then.
  bool record(const TickReport& report);

  [[nodiscard]] const RoomSpec& room() const { return arena_.room(); }
  [[nodiscard]] const Arena& arena() const { return arena_; }
  [[nodiscard]] const IntervalLog& log() const { return log_; }

  /// True for one interval in each 1 / `per_second` of a second. A room's clients share a turn, and
  /// so one index. Rooms take theirs at different times, or together they would overrun a tick.
  [[nodiscard]] bool is_turn(int per_second) const;

  /// Changes to the roster, and what happened to ships. Every client gets these.
  Parcels common_news(bool with_standings);
  Parcels whole_roster();
  Parcels whole_missile_events(std::uint32_t protocol);
  const PlainSnapshot& whole_snapshot();
  const MissileIndex& index();

  /// Made once for each layout that some client reads.
  const WholeBlock& whole_block(std::uint32_t layout);

  /// Writes the blocks of views.
  BlockCutter& cutter(std::uint32_t layout);

  [[nodiscard]] ChoiceQueue& choice_queue() { return choice_queue_; }

  /// Of all the missiles. Empty except on a turn of once a second.
  std::optional<std::uint32_t> checksum();

  /// Smoothed, for judging what a budget carries.
  [[nodiscard]] double missile_events_per_interval() const { return missile_events_; }

 private:
  /// True once for each interval, having emptied `made`.
  bool is_stale(Made& made) const;

  [[nodiscard]] BlockShape shape_in(std::uint32_t layout) const;
  Block& block_in(std::uint32_t layout);

  const Arena& arena_;
  ParcelPacker& packer_;
  IntervalLog log_;
  int turn_offset_;  ///< In ticks.
  MissileIndex index_;
  ChoiceQueue choice_queue_;

  RosterNews roster_news_;
  std::array<Made, 2> common_news_;  ///< Without standings, and with them.
  Made whole_roster_;
  std::array<WholeBlock, kLayoutVersion> whole_blocks_;      ///< By layout, from 1.
  std::array<Made, kProtocolVersion> whole_missile_events_;  ///< By protocol, from 1.
  Made predicted_made_;
  Block predicted_;  ///< The log's block, for layout 2.
  std::array<BlockCutter, kLayoutVersion> cutters_;
  Made snapshot_made_;
  PlainSnapshot snapshot_;

  double missile_events_ = 0;

  std::vector<std::uint8_t> block_;
  std::vector<fb::Event> events_;
  std::vector<const RosterEntry*> entries_;
  std::vector<Missile> missiles_;
};

}  // namespace homing
