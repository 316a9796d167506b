#include "motion/obstacle_grid.hpp"

#include <algorithm>
#include <glm/vector_relational.hpp>
#include <numeric>

namespace homing {
namespace {

constexpr int kMostCellsPerEdge = 64;
constexpr std::size_t kCellsPerSolid = 256;
constexpr std::size_t kMostGridEntries = 1 << 20;
constexpr float kMarginInCells = 0.25F;

/// Solids are listed a little beyond the margin, so that rounding in a query cannot lose one.
constexpr double kListingSlack = 1.1;

}  // namespace

template <typename Visit>
void ObstacleGrid::for_each_cell_near(const Solid& solid, Visit&& visit) const {
  const double margin = margin_ * kListingSlack;
  const double corner_distance = (cell_size_ / 2 + margin) * std::sqrt(3.0);
  for_each_cell(
      cell_at(solid.low() - margin), cell_at(solid.high() + margin), [&](glm::ivec3 cell) {
        const bool endless =
            glm::any(glm::equal(cell, glm::ivec3(0))) || glm::any(glm::equal(cell, cells_ - 1));
        const glm::dvec3 centre =
            glm::dvec3(origin_) + (glm::dvec3(cell) + 0.5) * static_cast<double>(cell_size_);
        if (endless || solid.surface(centre).distance <= corner_distance) {
          visit(index_of_cell(cell));
        }
      });
}

ObstacleGrid::ObstacleGrid(std::span<const Solid> solids, float level_size) {
  choose_cells(solids, level_size);
  const std::size_t cell_count = index_of_cell(cells_ - 1) + 1;
  starts_.resize(cell_count + 1);
  occupied_.resize(cell_count / 32 + 1);

  bounds_.reserve(solids.size());
  for (const Solid& solid : solids) {
    const glm::dvec3 slack = (glm::abs(solid.low()) + glm::abs(solid.high()) + 1000.0) * 1e-6;
    bounds_.push_back(
        {(solid.low() + solid.high()) / 2.0, (solid.high() - solid.low()) / 2.0 + slack});
  }

  // A counting sort: each cell's start begins as its end, and steps back with every entry.
  for (const Solid& solid : solids) {
    for_each_cell_near(solid, [&](std::size_t cell) {
      ++starts_[cell];
      occupied_[cell / 32] |= static_cast<std::int32_t>(1U << (cell % 32));
    });
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  entries_.resize(starts_.back());
  for (auto index = static_cast<std::uint32_t>(solids.size()); index-- > 0;) {
    for_each_cell_near(solids[index], [&](std::size_t cell) { entries_[--starts_[cell]] = index; });
  }
}

/// The grid covers the part of the level that has solids, as finely as its memory limit allows.
void ObstacleGrid::choose_cells(std::span<const Solid> solids, float level_size) {
  const double wall = std::clamp(level_size, 1.0F, kMaxArenaSize) / 2;
  glm::dvec3 low(wall);
  glm::dvec3 high(-wall);
  for (const Solid& solid : solids) {
    low = glm::min(low, glm::max(solid.low(), -wall));
    high = glm::max(high, glm::min(solid.high(), wall));
  }
  const glm::dvec3 span = glm::max(high - low, 1.0);

  int edge = 1;
  while (edge < kMostCellsPerEdge &&
         static_cast<std::size_t>(edge) * edge * edge < kCellsPerSolid * solids.size()) {
    ++edge;
  }
  for (; edge > 0; edge = edge * 3 / 4) {
    cell_size_ = static_cast<float>(std::max({span.x, span.y, span.z}) / edge);
    cells_per_metre_ = 1 / cell_size_;
    margin_ = cell_size_ * kMarginInCells;
    // A shell of empty cells goes around, or the whole world outside would count as near.
    origin_ = glm::vec3(low) - 1.5F * cell_size_;
    cells_ = glm::ivec3(span * static_cast<double>(cells_per_metre_)) + 4;
    if (count_entries(solids) <= kMostGridEntries) {
      break;
    }
  }
}

std::size_t ObstacleGrid::count_entries(std::span<const Solid> solids) const {
  const double margin = margin_ * kListingSlack;
  std::size_t total = 0;
  for (const Solid& solid : solids) {
    const glm::ivec3 cells =
        glm::abs(cell_at(solid.high() + margin) - cell_at(solid.low() - margin)) + 1;
    total += cells.x * cells.y * cells.z;
  }
  return total;
}

}  // namespace homing
