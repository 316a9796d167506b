#pragma once

#include <span>
#include <vector>

#include "arena/arena.hpp"
#include "compact/block.hpp"
#include "replication/id_set.hpp"
#include "replication/slot_set.hpp"

namespace homing {

/// Gathers all that happens between two snapshot ticks. Every client's news is cut from it.
class IntervalLog {
 public:
  /// One missile that chased another for some of the interval.
  struct Pursuit {
    MissileId chaser = MissileId::none;
    MissileId chased = MissileId::none;
  };

  explicit IntervalLog(const RoomSpec& room);

  /// Call after every step. True if that step closed an interval: the rest is valid only then.
  bool record(const Arena& arena, const TickReport& report);

  [[nodiscard]] const BlockShape& shape() const { return shape_; }

  /// The block for a client that follows the whole room. Every run has its `before`, and every
  /// launch its `owner` and `origin`.
  [[nodiscard]] Block& block() { return block_; }
  [[nodiscard]] const Block& block() const { return block_; }

  /// Null if the slot had no track in this interval.
  [[nodiscard]] const TrackRun* run_in(Slot slot) const {
    const bool exists = index_of(slot) < tracks_.size() && tracks_[index_of(slot)].in_use;
    return exists ? &tracks_[index_of(slot)].run : nullptr;
  }

  /// The slots that have a run, those whose track began in this interval, and those whose track
  /// goes on after it.
  [[nodiscard]] const SlotSet& all_tracks() const { return all_tracks_; }
  [[nodiscard]] const SlotSet& started_tracks() const { return started_tracks_; }
  [[nodiscard]] const SlotSet& lasting_tracks() const { return lasting_tracks_; }

  /// Expired ones too, by missile id.
  [[nodiscard]] std::span<const Event> missile_ends() const { return missile_ends_; }
  [[nodiscard]] const IdSet& ended_missiles() const { return ended_missiles_; }
  [[nodiscard]] std::span<const Event> ship_events() const { return ship_events_; }

  /// What a compact client derives from splits and relocks: children's launches, and decoyings. By
  /// missile id.
  [[nodiscard]] std::span<const Event> derived_events() const { return derived_events_; }

  /// In no set order.
  [[nodiscard]] std::span<const Pursuit> pursuits() const { return pursuits_; }

  /// By id, each once.
  [[nodiscard]] std::span<const ShipId> roster_changes() const { return roster_changes_; }

  /// All of block().launches.
  [[nodiscard]] std::span<const LaunchPick> salvos() const { return salvos_; }

  [[nodiscard]] Event event_of(const BlockLaunch& launch) const;

 private:
  struct OpenTrack {
    bool in_use = false;
    TrackRun run;
    TrackState now;
    std::vector<TrackPoint> accelerations;
  };

  void open();
  void record_ship(const Ship& ship, int step);
  void record_missiles(const Arena& arena, const TickReport& report, int step);
  void record_splits_and_relocks(const Arena& arena, const TickReport& report, int step);
  void place_anchors();
  void close();
  void list_pursuits(const Swarm& missiles);
  [[nodiscard]] std::optional<glm::ivec2> aim_error_of(const Launch& launch) const;

  BlockShape shape_;
  std::int64_t anchor_ticks_;
  int sweep_blocks_ = 0;
  Block block_;
  std::vector<OpenTrack> tracks_;  ///< By slot.
  SlotSet all_tracks_;
  SlotSet started_tracks_;
  SlotSet lasting_tracks_;
  std::vector<LaunchPick> salvos_;
  std::vector<Event> missile_ends_;
  IdSet ended_missiles_;
  std::vector<Event> ship_events_;
  std::vector<Event> derived_events_;
  std::vector<Pursuit> pursuits_;
  std::vector<Pursuit> next_pursuits_;  ///< Those under way when the interval closed.
  std::vector<ShipId> roster_changes_;
};

}  // namespace homing
