#pragma once

#include <glm/geometric.hpp>
#include <limits>
#include <span>
#include <vector>

#include "replication/missile_index.hpp"
#include "replication/slot_set.hpp"

namespace homing {

/// Whose view it is.
struct Viewpoint {
  ShipId ship = ShipId::none;
  Slot slot = Slot::none;
  glm::vec3 position{0};
  float radius = std::numeric_limits<float>::infinity();

  [[nodiscard]] float distance_to(TrackPoint point) const {
    return glm::distance(to_metres(point), position);
  }
};

/// How much a client's byte budget carries.
struct Capacity {
  std::size_t ships = 0;
  std::size_t missiles = 0;
  std::size_t newcomers = 0;  ///< Missiles that it can be told of before the next choice.

  /// The rest is kept for the targets of missiles that concern the client.
  [[nodiscard]] std::size_t ships_before_missiles() const { return ships * 2 / 3; }
};

struct Choice {
  SlotSet ships;
  IdSet evictions;
  std::vector<MissileId> newcomers;  ///< Most urgent first.
  std::size_t looks = 0;             ///< The work that it took. See ChoiceQueue.
};

/// Lent to one choice at a time.
struct ChoiceScratch {
  MissileIndex::Marks known;
  MissileIndex::Marks taken;
  std::vector<std::pair<float, Slot>> ships_by_distance;
  std::vector<std::size_t> ships_by_turn;
  std::vector<std::pair<float, std::uint32_t>> threats_by_distance;
};

/// Decides what one client should see when it cannot see everything. In order: its own ship, the
/// nearest ships, missiles that chase it, missiles that it fired, and then whatever is nearest.
/// A share of the capacity rotates round-robin through the rest, so that nothing starves for ever.
class Interest {
 public:
  /// `ships` and `missiles` are what the client has now. `rotates` moves the
  /// round-robin on.
  void choose(const Arena& arena, const MissileIndex& index, const Viewpoint& viewpoint,
              const Capacity& capacity, const SlotSet& ships, const IdSet& missiles, bool rotates,
              ChoiceScratch& scratch, Choice& choice);

 private:
  class Chooser;

  // Where the round-robin has come to.
  std::size_t ship_turn_ = 0;
  std::size_t next_ship_turn_ = 0;
  MissileId missile_turn_ = MissileId::none;
  MissileId next_missile_turn_ = MissileId::none;
};

}  // namespace homing
