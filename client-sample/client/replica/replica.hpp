#pragma once

#include <vector>

#include "client/replica/track_table.hpp"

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

  /// At a block's end, the next block must be put in block() before the next step.
  [[nodiscard]] bool is_between_blocks() const { return count(tick()) % steps_ == 0; }
  [[nodiscard]] Block& block() { return block_; }

  void step();

  /// What the last step did.
  [[nodiscard]] std::span<const Event> events() const { return events_; }

  /// False if the last step ended a block whose checksum is not that of these missiles.
  [[nodiscard]] bool matches_checksum() const;

  /// Sets the tick, the ships and the missiles.
  void capture(World& world);

 private:
  void begin_block();
  void fly(int step);
  void end_missiles(int step);
  void launch_missiles(int step);
  void add_full_states();
  void report(EventType type, const Missile& missile, glm::vec3 position, ShipId ship = {},
              glm::vec3 offset = {});
  [[nodiscard]] Slot if_tracked(Slot slot) const;

  const RoomSpec* room_;
  int steps_;
  TrackTable tracks_;
  Swarm swarm_;
  Block block_;
  std::vector<Event> events_;

  Targets targets_;
  std::vector<Slot> ended_tracks_;
  std::vector<MissileId> orphans_;
  std::vector<Missile> missiles_;
};

}  // namespace homing
