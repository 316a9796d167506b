#pragma once

#include <limits>
#include <span>
#include <vector>

#include "replication/missile_index.hpp"

namespace homing {

/// Whose view it is.
struct Viewpoint {
  ShipId ship = ShipId::none;
  Slot slot = Slot::none;
  glm::vec3 position{0};
  float radius = std::numeric_limits<float>::infinity();
};

/// How much a client's byte budget carries.
struct Capacity {
  std::size_t ships = 0;
  std::size_t missiles = 0;
  std::size_t newcomers = 0;  ///< Missiles that it can be told of before the next choice.
};

/// A set of slots that can refuse to grow.
class SlotSet {
 public:
  [[nodiscard]] bool contains(Slot slot) const {
    return index_of(slot) < members_.size() && members_[index_of(slot)];
  }
  [[nodiscard]] std::size_t size() const { return size_; }

  /// False if it already has `limit` others. Slot::none always fits, and is not kept.
  bool insert(Slot slot, std::size_t limit = kMaxSlots);
  void erase(Slot slot);
  void clear();

 private:
  std::vector<bool> members_;
  std::size_t size_ = 0;
};

struct Choice {
  SlotSet ships;
  std::vector<Slot> near_ships;      ///< The chosen ones within the radius, nearest first.
  std::vector<MissileId> kept;       ///< By rising id.
  std::vector<MissileId> newcomers;  ///< Most urgent first.
};

/// Decides what one client should see when it cannot see everything. In order: its own ship, the
/// nearest ships, missiles that chase it, missiles that it fired, and then whatever is nearest.
/// A share of the capacity rotates round-robin through the rest, so that nothing starves for ever.
class Interest {
 public:
  /// `ships` and `missiles` (by rising id) are what the client has now. `rotates` moves the
  /// round-robin on.
  void choose(const Arena& arena, const MissileIndex& index, const Viewpoint& viewpoint,
              const Capacity& capacity, const SlotSet& ships, std::span<const MissileId> missiles,
              bool rotates, Choice& choice);

 private:
  class Chooser;

  // Where the round-robin has come to.
  std::size_t ship_turn_ = 0;
  std::size_t next_ship_turn_ = 0;
  MissileId missile_turn_ = MissileId::none;
  MissileId next_missile_turn_ = MissileId::none;

  std::vector<std::pair<float, Slot>> ships_by_distance_;
  std::vector<std::size_t> ships_by_turn_;
  std::vector<std::pair<float, MissileIndex::Entry>> threats_by_distance_;
};

}  // namespace homing
