#include "arena/ship_grid.hpp"

#include <bit>
#include <limits>

namespace homing {

void ShipGrid::reset(std::span<const Ship> ships, float missile_reach) {
  clear();
  for (const Ship& ship : ships) {
    if (ship.entry.alive && ship.entry.traits.solid) {
      // The margin covers rounding, which reaches a millimetre at the edge of the largest arena.
      const float reach = ship.spec.radius + glm::length(to_metres(ship.step)) + missile_reach;
      bodies_.push_back({to_metres(ship.point), reach * 1.001F + 0.01F, ship.entry.id, &ship});
    }
  }

  constexpr std::size_t kBucketsPerBody = 48;
  buckets_.resize(std::bit_ceil(kBucketsPerBody * bodies_.size()));
  bucket_shift_ = 32 - std::countr_zero(buckets_.size());
  entries_.reserve(buckets_.size() / 2);
}

void ShipGrid::fill_cells() {
  if (!entries_.empty()) {
    return;
  }
  occupancy_.cells_per_metre = 1 / cell_edge();
  for (std::uint32_t body = 1; body < bodies_.size(); ++body) {
    enter(body);
  }
}

void ShipGrid::find_near(const MissileRows& rows, OccupiedRows& near) const {
  find_occupied(occupancy_, rows, near);

  // Most missiles in a marked cell are beside one ship: their owner, or one still out of reach.
  std::size_t kept = 0;
  for (const std::int32_t row : std::span(near.rows).first(near.count)) {
    const Body& body = bodies_[buckets_[bucket_of(near.cells[row])].only_body];
    near.rows[kept] = row;
    kept += static_cast<std::size_t>(body.may_be_hit(rows.position(row), rows.owners[row]));
  }
  near.count = kept;
}

void ShipGrid::clear() {
  for (const Entry& entry : entries_) {
    occupancy_.clear_word_of(entry.cell);
    buckets_[bucket_of(entry.cell)] = {};
  }
  entries_.clear();
  bodies_.assign(1, {.reach = std::numeric_limits<float>::infinity()});
}

/// An ordinary ship spans two cells along each axis, and one giant among them at most ten.
float ShipGrid::cell_edge() const {
  constexpr float kSmallestEdge = 4 * kMaxArenaSize / Occupancy::kLastCoordinate;

  float sum = 0;
  float largest = 0;
  for (const Body& body : bodies()) {
    sum += body.reach;
    largest = std::max(largest, body.reach);
  }
  const float mean = sum / std::max(static_cast<float>(bodies_.size() - 1), 1.0F);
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

        Bucket& bucket = buckets_[bucket_of(cell)];
        entries_.push_back({cell, body, bucket.first});
        bucket.only_body = bucket.first < 0 || bucket.only_body == body ? body : kSeveral;
        bucket.first = static_cast<std::int32_t>(entries_.size() - 1);
      }
    }
  }
}

}  // namespace homing
