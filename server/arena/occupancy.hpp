#pragma once

#include <algorithm>
#include <cstdint>
#include <glm/ext/vector_float3.hpp>
#include <glm/ext/vector_int3.hpp>
#include <vector>

namespace homing {

/// One bit for each cell of a 64 x 64 x 64 grid that repeats in every direction. So it fits the
/// first-level cache and has fine cells in an arena of any size, at the price of false alarms.
struct Occupancy {
  static constexpr int kAxisBits = 6;
  static constexpr int kAxisMask = (1 << kAxisBits) - 1;
  static constexpr int kWordBits = 5;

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

  void mark(std::uint32_t cell) { words[cell >> kWordBits] |= 1U << (cell & 31U); }
  void clear_around(std::uint32_t cell) { words[cell >> kWordBits] = 0; }

  float cells_per_metre = 1;
  std::vector<std::uint32_t> words = std::vector<std::uint32_t>(1 << (3 * kAxisBits - kWordBits));
};

struct MissileRows;

/// The outputs of find_occupied need this much space beyond one entry a row.
constexpr std::size_t kOccupiedPadding = 16;

/// Writes the number and the cell of each row that lies in a marked cell, and returns how many.
std::size_t find_occupied(const Occupancy& occupancy, const MissileRows& rows,
                          std::int32_t* found_rows, std::int32_t* found_cells);

}  // namespace homing
