#pragma once

#include <glm/ext/vector_double3.hpp>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "arena/ship_grid.hpp"
#include "motion/missile_stepper.hpp"

namespace homing {

/// The share of `path`, from 0 to 1, at which a point that leaves `start` first comes within
/// `radius` of the origin.
std::optional<float> first_touch(glm::dvec3 start, glm::dvec3 path, float radius);

/// The share of the tick, from 0 to 1, at which a missile first comes within `radius` of a ship's
/// centre, with both moving in straight lines.
std::optional<float> first_touch(glm::vec3 from, glm::vec3 to, const Ship& ship, float radius);

/// Finds the first thing that each missile touches in a tick.
class Collisions {
 public:
  struct Contact {
    float share = 0;  ///< Of the tick.
    MissileId missile = MissileId::none;
    const Ship* ship = nullptr;  ///< Null for an obstacle.
    glm::vec3 position{0};       ///< Of the missile.
  };

  /// `room` and `obstacles` must outlive it.
  Collisions(const RoomSpec& room, const Obstacles& obstacles);

  /// `ships` have flown through `tick`, and stay as they are until the contacts have been used.
  void begin(std::span<const Ship> ships, Tick tick);
  void test(const FlownRows& rows);

  /// At most one for each missile, earliest first.
  std::span<const Contact> finish();

 private:
  /// A grid for all the tiles whose reaches are within a factor of two, whatever their weapons.
  struct SharedGrid {
    ShipGrid ships;
    std::optional<float> reach;  ///< What it is sized for. Empty until this tick needs it.
    float longest_reach = 0;     ///< Of its tiles, in the latest tick that had any.
    std::size_t rows = 0;        ///< Tested in this tick.
  };

  void test_ships(const FlownRows& rows);
  SharedGrid& grid_for(float reach);
  template <typename ForEachBody>
  void test_row(const FlownRows& rows, std::size_t row, ForEachBody for_each_body);
  void test_obstacles(const FlownRows& rows, std::size_t first_ship_contact);

  const RoomSpec& room_;
  const Obstacles& obstacles_;
  std::span<const Ship> ships_;
  Tick tick_{};
  std::map<int, SharedGrid> grids_;  ///< By the power of two above their reaches, in ship radii.
  std::vector<RowContact> blocked_;
  std::vector<Contact> contacts_;
};

}  // namespace homing
