#pragma once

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
  };

  /// `missile_reach` is a missile's radius plus the most that it moves in a tick.
  void rebuild(std::span<const Ship> ships, float missile_reach);

  [[nodiscard]] const Occupancy& occupancy() const { return occupancy_; }

  template <typename Visit>
  void for_each_body(std::uint32_t cell, Visit visit) const {
    for (std::int32_t at = buckets_[bucket_of(cell)]; at >= 0; at = entries_[at].next) {
      if (entries_[at].cell == cell) {
        visit(bodies_[entries_[at].body]);
      }
    }
  }

 private:
  struct Entry {
    std::uint32_t cell = 0;
    std::uint32_t body = 0;
    std::int32_t next = -1;  ///< In the same bucket.
  };

  [[nodiscard]] std::size_t bucket_of(std::uint32_t cell) const {
    return (cell * 0x9E3779B1U) >> bucket_shift_;
  }

  [[nodiscard]] float cell_edge() const;
  void enter(std::uint32_t body);

  Occupancy occupancy_;
  std::vector<Body> bodies_;
  std::vector<Entry> entries_;
  std::vector<std::int32_t> buckets_;
  int bucket_shift_ = 0;
};

}  // namespace homing
