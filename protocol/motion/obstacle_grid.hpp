#pragma once

#include <array>
#include <cstdint>
#include <glm/common.hpp>
#include <span>
#include <vector>

#include "motion/missile_rows.hpp"
#include "motion/solid.hpp"

namespace homing {

/// A uniform grid whose cells list the solids in or near them. The outermost cells go on for ever.
/// Listing those within a margin lets one cell answer for a whole short move, such as a missile's.
class ObstacleGrid {
 public:
  ObstacleGrid(std::span<const Solid> solids, float level_size);

  /// Calls `visit(index)`, perhaps repeatedly, for each solid that may be within `reach` of
  /// `centre` along every axis.
  template <typename Visit>
  void for_each_near(glm::dvec3 centre, glm::dvec3 reach, Visit&& visit) const {
    const glm::dvec3 excess = glm::max(reach - static_cast<double>(margin_), 0.0);
    for_each_cell(cell_at(centre - excess), cell_at(centre + excess), [&](glm::ivec3 cell) {
      for (const std::uint32_t index : listed_in(index_of_cell(cell))) {
        visit(index);
      }
    });
  }

  using RowList = std::array<std::int32_t, kTileRows>;

  /// Finds, with vector instructions, the living rows that may have touched a solid.
  std::span<const std::int32_t> scan(const FlownRows& rows, float radius, RowList& found) const;

  [[nodiscard]] float cell_size() const { return cell_size_; }

  /// What the vector kernel of `scan` reads.
  struct ScanView {
    glm::vec3 origin;
    glm::ivec3 cells;
    float cells_per_metre;
    float margin;
    const std::int32_t* bits;
  };

  static constexpr std::int32_t kSeveralCells = -1;

  /// The living rows whose moves are in cells with a set bit, or in several. `cells` gets which.
  static std::span<const std::int32_t> scan_cells(const ScanView& grid, const FlownRows& rows,
                                                  float radius, RowList& found, RowList& cells);

 private:
  /// The axis-aligned box around a solid, widened by more than any rounding.
  struct Bounds {
    glm::vec3 centre;
    glm::vec3 extent;

    [[nodiscard]] bool meets(glm::vec3 from, glm::vec3 to, float radius) const {
      const auto gap = [&](int axis) {
        const float half = (to[axis] - from[axis]) / 2;
        return std::abs(from[axis] + half - centre[axis]) - std::abs(half) - extent[axis];
      };
      return std::max(std::max(gap(0), gap(1)), gap(2)) <= radius;
    }
  };

  [[nodiscard]] std::span<const std::uint32_t> listed_in(std::size_t cell) const {
    return {entries_.data() + starts_[cell], entries_.data() + starts_[cell + 1]};
  }

  template <typename Visit>
  static void for_each_cell(glm::ivec3 low, glm::ivec3 high, Visit&& visit) {
    for (int z = low.z; z <= high.z; ++z) {
      for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) {
          visit(glm::ivec3(x, y, z));
        }
      }
    }
  }

  [[nodiscard]] glm::ivec3 cell_at(glm::dvec3 point) const {
    const glm::dvec3 place = (point - glm::dvec3(origin_)) * static_cast<double>(cells_per_metre_);
    const auto within = [](double value, int cells) {
      return value > 0 ? static_cast<int>(value < cells ? value : cells - 1) : 0;
    };
    return {within(place.x, cells_.x), within(place.y, cells_.y), within(place.z, cells_.z)};
  }

  [[nodiscard]] std::size_t index_of_cell(glm::ivec3 cell) const {
    return (cell.z * cells_.y + cell.y) * cells_.x + cell.x;
  }

  void choose_cells(std::span<const Solid> solids, float level_size);
  [[nodiscard]] std::size_t count_entries(std::span<const Solid> solids) const;
  template <typename Visit>
  void for_each_cell_near(const Solid& solid, Visit&& visit) const;

  glm::vec3 origin_{0};
  glm::ivec3 cells_{1};
  float cell_size_ = 1;
  float cells_per_metre_ = 1;
  float margin_ = 0;
  std::vector<std::uint32_t> starts_;  ///< Cell i lists entries_[starts_[i]] up to starts_[i + 1].
  std::vector<std::uint32_t> entries_;
  std::vector<Bounds> bounds_;          ///< By solid.
  std::vector<std::int32_t> occupied_;  ///< A bit for each cell: small enough to stay in the cache.
};

}  // namespace homing
