#include "arena/ship_grid.hpp"

#include <bit>
#include <glm/geometric.hpp>

namespace homing {

void ShipGrid::rebuild(std::span<const Ship> ships, float missile_reach) {
  for (const Entry& entry : entries_) {
    occupancy_.clear_around(entry.cell);
  }
  entries_.clear();
  bodies_.clear();

  for (const Ship& ship : ships) {
    if (ship.entry.alive) {
      // The margin covers rounding, which reaches a millimetre at the edge of the largest arena.
      const float reach = ship.spec.radius + glm::length(to_metres(ship.step)) + missile_reach;
      bodies_.push_back({to_metres(ship.point), reach * 1.001F + 0.01F, ship.entry.id, &ship});
    }
  }

  constexpr std::size_t kBucketsPerBody = 16;
  const std::size_t buckets = std::bit_ceil(kBucketsPerBody * (bodies_.size() + 1));
  buckets_.assign(buckets, -1);
  bucket_shift_ = 32 - std::countr_zero(buckets);
  entries_.reserve(buckets);

  occupancy_.cells_per_metre = 1 / cell_edge();
  for (std::uint32_t body = 0; body < bodies_.size(); ++body) {
    enter(body);
  }
}

/// An ordinary ship spans two cells along each axis, and one giant among them at most ten.
float ShipGrid::cell_edge() const {
  constexpr float kSmallestEdge = 4 * kMaxArenaSize / Occupancy::kLastCoordinate;

  float sum = 0;
  float largest = 0;
  for (const Body& body : bodies_) {
    sum += body.reach;
    largest = std::max(largest, body.reach);
  }
  const float mean = bodies_.empty() ? 0 : sum / static_cast<float>(bodies_.size());
  return std::max({2 * mean, largest / 4, kSmallestEdge});
}

void ShipGrid::enter(std::uint32_t body) {
  const glm::ivec3 low = occupancy_.coordinates(bodies_[body].centre - bodies_[body].reach);
  const glm::ivec3 high = occupancy_.coordinates(bodies_[body].centre + bodies_[body].reach);

  for (int z = low.z; z <= high.z; ++z) {
    for (int y = low.y; y <= high.y; ++y) {
      for (int x = low.x; x <= high.x; ++x) {
        const std::uint32_t cell = Occupancy::cell(x, y, z);
        occupancy_.mark(cell);

        std::int32_t& first = buckets_[bucket_of(cell)];
        entries_.push_back({cell, body, first});
        first = static_cast<std::int32_t>(entries_.size() - 1);
      }
    }
  }
}

}  // namespace homing
