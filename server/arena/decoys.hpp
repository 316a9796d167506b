#pragma once

#include <span>
#include <vector>

#include "arena/fleet.hpp"

namespace homing {

/// Finds the missiles that a tick's flares draw off, in one pass however many flares there are.
class Decoys {
 public:
  /// Both must outlive it.
  Decoys(const RoomSpec& room, const Fleet& fleet) : room_(room), fleet_(fleet) {}

  /// Takes note of those of `launches` that are flares.
  void add(std::span<const Launch> launches);

  /// Appends the missiles that the flares take, each at most once, and forgets the flares.
  void draw_off(const Swarm& missiles, std::vector<Retarget>& taken);

 private:
  struct Flare {
    MissileId id = MissileId::none;
    glm::vec3 position{0};
    const WeaponSpec* weapon = nullptr;
  };

  const RoomSpec& room_;
  const Fleet& fleet_;
  std::vector<std::vector<Flare>> flares_;  ///< By the slot of their owner.
  std::vector<Slot> owners_;                ///< The slots that have any.
};

}  // namespace homing
