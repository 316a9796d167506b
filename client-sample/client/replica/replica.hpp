#pragma once

#include <vector>

#include "client/replica/track_table.hpp"
#include "motion/missile_stepper.hpp"

namespace homing {

/// The room at one tick, flown from blocks with the server's own code. A copyable value.
class Replica {
 public:
  /// `room` must outlive it.
  explicit Replica(const RoomSpec& room);

  /// Takes up these tracks, without any missiles.
  void reset(const TrackTable& tracks);

  [[nodiscard]] Tick tick() const { return tracks_.tick(); }
  [[nodiscard]] const TrackTable& tracks() const { return tracks_; }
  [[nodiscard]] const Swarm& missiles() const { return stepper_.missiles(); }

  /// At a block's end, the next block must be put in block() before the next step.
  [[nodiscard]] bool is_between_blocks() const { return count(tick()) % steps_ == 0; }
  [[nodiscard]] Block& block() { return block_; }

  void step();

  /// What the last step did, in no set order.
  [[nodiscard]] std::span<const Event> events() const { return events_; }

  /// Whether the last step ended a block that has a checksum.
  [[nodiscard]] bool has_checksum() const { return is_between_blocks() && block_.checksum; }

  /// False if the last step ended a block whose checksum is not that of these missiles.
  [[nodiscard]] bool matches_checksum() const;

 private:
  void begin_block();
  void retarget_missiles(int step);
  void end_missiles(int step);
  void launch_missiles(int step);
  void relock_missiles(int step);
  void report_missile_ends();
  void add_full_states();
  [[nodiscard]] Slot if_tracked(Slot slot) const;

  const RoomSpec* room_;
  int steps_;
  TrackTable tracks_;
  MissileStepper stepper_;
  Block block_;
  std::vector<Event> events_;

  std::vector<Slot> ended_tracks_;  ///< Scratch space.
};

}  // namespace homing
