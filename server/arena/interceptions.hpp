#pragma once

#include <span>
#include <vector>

#include "arena/collisions.hpp"
#include "arena/occupancy.hpp"

namespace homing {

/// Finds the missiles that are shot down in a tick, with both they and their interceptors moving in
/// straight lines.
///
/// Each interceptor is entered in the cells of a grid that lie along its path. Every other missile
/// then looks in just one cell, the one that it ends the tick in. So the cost follows the number of
/// missiles, and not the number of pairs.
class Interceptions {
 public:
  struct Contact {
    float share = 0;  ///< Of the tick.
    MissileId victim = MissileId::none;
    MissileId interceptor = MissileId::none;
    ShipId interceptor_owner = ShipId::none;
    glm::vec3 victim_position{0};
    glm::vec3 interceptor_position{0};
  };

  /// Both must outlive it.
  Interceptions(const RoomSpec& room, const Fleet& fleet) : room_(room), fleet_(fleet) {}

  /// Call it before `missiles` fly, and then add() each tile of them.
  void begin(const Swarm& missiles);
  void add(const FlownRows& rows);

  /// The missiles must not have changed since. At most one for each victim, earliest first. A
  /// missile takes no part once it has made one of the tick's `collisions`.
  std::span<const Contact> finish(std::span<const Collisions::Contact> collisions);

 private:
  struct Path {
    glm::vec3 from{0};
    glm::vec3 step{0};
    float radius = 0;  ///< Its weapon's.
    ShipId owner = ShipId::none;
    MissileId id = MissileId::none;
    std::optional<TeamIndex> team;
  };

  /// Its earlier positions are copied, since the next tile's overwrite them.
  struct Tile {
    explicit Tile(const FlownRows& flown);

    [[nodiscard]] glm::vec3 start(std::size_t row) const {
      return {from.x[row], from.y[row], from.z[row]};
    }

    MissileRows rows;
    TileVectors from;
  };

  struct Entry {
    std::uint32_t cell;
    std::uint32_t interceptor;
    std::int32_t next;  ///< In the same cell.
  };

  /// How far a missile has got through the entries of its cell.
  struct Search {
    std::int32_t row;
    std::int32_t entry;
  };

  [[nodiscard]] Path path_of(const MissileRows& rows, std::size_t row, glm::vec3 from) const;
  void build_grid();
  void enter(std::uint32_t interceptor);
  void clear_grid();
  void test(const Tile& tile);
  std::size_t advance(const Tile& tile, std::span<Search> searches);
  void test(const Path& victim, std::int32_t first_entry);
  [[nodiscard]] std::optional<float> touch(const Path& victim, const Path& interceptor) const;
  [[nodiscard]] bool has_collided(MissileId missile, float share) const;

  const RoomSpec& room_;
  const Fleet& fleet_;
  bool has_interceptors_ = false;
  std::vector<Path> interceptors_;
  std::vector<Tile> tiles_;  ///< Of those that can be shot down.
  float longest_victim_step_ = 0;

  std::optional<Occupancy> occupancy_;       ///< Made with `first_entries_`, when first needed.
  std::vector<std::int32_t> first_entries_;  ///< By cell.
  std::vector<Entry> entries_;

  std::vector<Collisions::Contact> collisions_;  ///< By missile.
  std::vector<Contact> contacts_;
};

}  // namespace homing
