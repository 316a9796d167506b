#pragma once

#include <vector>

#include "compact/block.hpp"

namespace homing {

/// Every ship's track at one tick, stepped through blocks.
class TrackTable {
 public:
  TrackTable() = default;

  /// At `tick`, just before `next`, which restarts or anchors the stream.
  TrackTable(Tick tick, const Block& next);

  [[nodiscard]] Tick tick() const { return tick_; }

  /// Moves to the tick at `step` of `block`, and appends the slots whose tracks ended. After a
  /// guessed block, a track that is not here is passed over, and one that `block` lacks ends.
  void step(const Block& block, int step, std::vector<Slot>& ended);

  /// Stands in for the next block, which is lost: a gentle ship flies as predicted. Any other
  /// accelerates as it did before the gap and, if `after` has come, as it does after it.
  void guess(int steps, const Block* after, Block& guessed) const;

  /// Null if the slot has no track.
  [[nodiscard]] const TrackState* find(Slot slot) const;
  [[nodiscard]] ShipId ship_in(Slot slot) const;

  void fill(Targets& targets, int tick_rate) const;

  /// Replaces `ships`, by rising id.
  void list(int tick_rate, std::vector<ShipView>& ships) const;

  /// Replaces `ships` with the one in each slot.
  void list_by_slot(std::vector<ShipId>& ships) const;

 private:
  struct Track {
    TrackState state;  ///< Its attitude is that of the current block's end.
    TrackPoint step_before_block{0};
    bool is_predicted = false;  ///< Its last run was.
    float share_of_turn = 1;    ///< How much of `state.turn` has been made by now.

    [[nodiscard]] bool is_live() const { return state.ship != ShipId::none; }
  };

  void begin_block(const Block& block, std::vector<Slot>& ended);

  Tick tick_{};
  std::vector<Track> tracks_;  ///< By slot.
};

}  // namespace homing
