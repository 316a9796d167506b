#pragma once

#include <glm/geometric.hpp>
#include <span>
#include <vector>

#include "arena/fleet.hpp"
#include "arena/occupancy.hpp"

namespace homing {

/// The broad phase: for each cell, the ships that a missile ending its tick there may have touched.
class ShipGrid {
 public:
  /// A missile that ends its tick further than `reach` from `centre` cannot have touched `ship`.
  struct Body {
    glm::vec3 centre{0};
    float reach = 0;
    ShipId id = ShipId::none;
    const Ship* ship = nullptr;

    /// Has no branch to mispredict.
    [[nodiscard]] bool may_be_hit(glm::vec3 missile, ShipId owner) const {
      const glm::vec3 apart = missile - centre;
      return static_cast<bool>(static_cast<int>(glm::dot(apart, apart) <= reach * reach) &
                               static_cast<int>(id != owner));
    }
  };

  /// `missile_reach` is a missile's radius plus the most that it moves in a tick.
  void reset(std::span<const Ship> ships, float missile_reach);

  /// The next two need it. Does nothing if it has been done since the last reset.
  void fill_cells();

  /// Finds the rows of a tile that are worth a closer look.
  void find_near(const MissileRows& rows, OccupiedRows& near) const;

  template <typename Visit>
  void for_each_body(std::uint32_t cell, Visit visit) const {
    for (std::int32_t at = buckets_[bucket_of(cell)].first; at >= 0; at = entries_[at].next) {
      if (entries_[at].cell == cell) {
        visit(bodies_[entries_[at].body]);
      }
    }
  }

  /// Those of every cell.
  [[nodiscard]] std::span<const Body> bodies() const { return std::span(bodies_).subspan(1); }

 private:
  /// The first body is no ship. It reaches everywhere, and so stands for any number of them.
  static constexpr std::uint32_t kSeveral = 0;

  struct Entry {
    std::uint32_t cell = 0;
    std::uint32_t body = 0;
    std::int32_t next = -1;  ///< In the same bucket.
  };

  struct Bucket {
    std::int32_t first = -1;
    std::uint32_t only_body = kSeveral;  ///< kSeveral, unless all its entries are of one body.
  };

  [[nodiscard]] std::size_t bucket_of(std::uint32_t cell) const {
    return (cell * 0x9E3779B1U) >> bucket_shift_;
  }

  [[nodiscard]] float cell_edge() const;
  void clear();
  void enter(std::uint32_t body);

  Occupancy occupancy_;
  std::vector<Body> bodies_;
  std::vector<Entry> entries_;
  std::vector<Bucket> buckets_;
  int bucket_shift_ = 0;
};

}  // namespace homing
