#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <glm/ext/vector_float3.hpp>
#include <glm/ext/vector_int3.hpp>
#include <vector>

#include "motion/missile_rows.hpp"

namespace homing {

/// One bit for each cell of a 64 x 64 x 64 grid that repeats in every direction. So it fits the
/// first-level cache and has fine cells in an arena of any size, at the price of false alarms.
struct Occupancy {
  static constexpr int kAxisBits = 6;
  static constexpr int kAxisMask = (1 << kAxisBits) - 1;
  static constexpr int kWordIndexBits = 3 * kAxisBits - 5;  ///< The other 5 choose a word's bit.

  /// Coordinates run from 0 to this, with the origin in the middle.
  static constexpr float kLastCoordinate = 1 << 20;
  static constexpr float kOrigin = kLastCoordinate / 2;

  /// Never falls as `point` rises, whatever the rounding. So a box's corners bound its points.
  [[nodiscard]] glm::ivec3 coordinates(glm::vec3 point) const {
    const auto along = [this](float metres) {
      return static_cast<int>(
          std::min(std::max(0.0F, metres * cells_per_metre + kOrigin), kLastCoordinate));
    };
    return {along(point.x), along(point.y), along(point.z)};
  }

  static std::uint32_t cell(int x, int y, int z) {
    return (x & kAxisMask) | (y & kAxisMask) << kAxisBits | (z & kAxisMask) << (2 * kAxisBits);
  }

  static std::uint32_t word_of(std::uint32_t cell) { return cell & ((1U << kWordIndexBits) - 1); }

  void mark(std::uint32_t cell) { words[word_of(cell)] |= 1U << (cell >> kWordIndexBits); }
  void clear_word_of(std::uint32_t cell) { words[word_of(cell)] = 0; }

  float cells_per_metre = 1;
  std::vector<std::uint32_t> words = std::vector<std::uint32_t>(1U << kWordIndexBits);
};

/// The rows of a tile that lie in marked cells.
struct OccupiedRows {
  alignas(64) std::array<std::int32_t, kTileRows> cells;  ///< Of every row.
  std::array<std::int32_t, kTileRows> rows;
  std::size_t count = 0;
};

/// `rows` holds at most kTileRows.
void find_occupied(const Occupancy& occupancy, const MissileRows& rows, OccupiedRows& found);

}  // namespace homing
