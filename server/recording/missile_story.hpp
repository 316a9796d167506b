#pragma once

#include <iosfwd>
#include <optional>

#include "arena/arena.hpp"

namespace homing {

/// Tells one missile's flight in words as a replay passes it: launch, lock, path, changes of
/// target, closest approach and end.
class MissileStory {
 public:
  MissileStory(MissileId id, std::ostream& out) : id_(id), out_(out) {}

  void watch(const Arena& arena, const TickReport& report, std::span<const Command> commands);

  /// Ends a story that the recording did not. False if the missile never appeared.
  bool finish();

 private:
  struct Approach {
    float metres;
    Tick tick;
    std::string ship;
    float hit_radius;
  };

  void tell_start(const Arena& arena, const TickReport& report, const Missile& missile);
  void tell_new_target(const Arena& arena, const TickReport& report, const Missile& missile);
  bool tell_rules_target(const Arena& arena, std::span<const Command> commands);
  void tell_of_decoys(const Arena& arena, const TickReport& report);
  void tell_position(const Arena& arena, const Missile& missile);
  void tell_end(const Arena& arena, const Event& end, const std::string& outcome);
  void tell_closest_approach();
  void note_approach(const Arena& arena, Slot target, glm::vec3 position);
  void keep_if_closest(const Arena& arena, const Ship& ship, float metres);

  MissileId id_;
  std::ostream& out_;
  std::optional<Missile> latest_;
  Tick latest_tick_{};
  std::optional<Approach> closest_;
  bool ended_ = false;
};

}  // namespace homing
