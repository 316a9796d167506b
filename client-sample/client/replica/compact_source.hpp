#pragma once

#include <deque>
#include <unordered_map>

#include "client/replica/block_store.hpp"
#include "client/replica/event_queue.hpp"
#include "client/replica/replica.hpp"
#include "client/replica/world_source.hpp"

namespace homing {

/// Keeps the compact stream's blocks as they came, and reads them only when someone looks. So a bot
/// that never looks flies no missiles. There are three readers:
///
///   head         Ships only, through every block that has come without a gap before it.
///   confirmed    Missiles too, the server's exact bits, up to the render clock or the first gap.
///   provisional  A copy of `confirmed`, flown past a gap on guesses and on whatever later blocks
///                have come. It is thrown away when the gap closes.
class CompactSource final : public WorldSource {
 public:
  /// The references must outlive it.
  CompactSource(const RoomSpec& room, std::uint32_t layout, EventQueue& events);

  using WorldSource::add;
  bool add(const fb::Fragment& fragment) override;

  [[nodiscard]] Tick newest_tick() const override { return newest_; }
  [[nodiscard]] Tick settled_tick() const override { return gapless_; }
  Bracket seek(Tick tick) override;
  std::span<const ShipView> newest_ships() override;
  [[nodiscard]] Tick broken_block() const override { return broken_; }
  [[nodiscard]] ChecksumCounts checksums() const override { return checksums_; }

 private:
  struct Anchor {
    Tick tick{};
    Tick whole_at{};  ///< When a reader that starts at `tick` has every track.
  };

  /// The missiles in flight, once someone has looked.
  struct Flight {
    Replica confirmed;
    Replica provisional;     ///< In use while it is ahead. Its storage is kept for the next gap.
    Tick verifiable_from{};  ///< Before it, missiles launched before the start are missing.
    std::optional<Tick> captured;  ///< The tick in `from_`. One of the replicas is at the next.

    [[nodiscard]] bool is_guessing() const { return provisional.tick() > confirmed.tick(); }
  };

  void on_block(Tick last_tick);
  void forget_the_past();
  TrackTable tracks_at(Tick anchor);
  void skip_to_start(Tick tick);

  void capture(Tick tick);
  Replica& fly_to(Tick tick);
  void drop_guess();
  void step_confirmed(Replica& confirmed);
  void step_provisional(Replica& provisional);
  [[nodiscard]] BlockShape shape_of(Tick last_tick) const;

  const RoomSpec& room_;
  std::uint32_t layout_;
  EventQueue& events_;
  int steps_;
  std::int64_t longest_life_;

  BlockStore blocks_;
  Tick newest_{};
  Tick broken_{};
  ChecksumCounts checksums_;

  // Each of these is the tick before a block.
  std::optional<Tick> restart_;  ///< The newest that restarts.
  std::deque<Anchor> anchors_;   ///< Where a reader can start, from `restart_` on.
  Tick gapless_{};               ///< The first after `restart_` that has not come.

  TrackTable head_;

  std::optional<Flight> flight_;
  std::uint64_t corrections_ = 0;

  /// Events that the provisional replica has told of, and the confirmed one must not.
  std::unordered_map<std::uint64_t, Tick> told_early_;

  // What the last seek's Bracket points to.
  World from_;
  World to_;
  FlownTick flown_;
  SwarmCopy missiles_before_;
  std::vector<ShipId> ships_by_slot_;
  std::vector<Event> ends_;

  Block scratch_block_;
  std::vector<Slot> scratch_slots_;

  std::vector<ShipView> newest_ships_;
};

}  // namespace homing
