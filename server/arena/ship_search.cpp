#include "arena/ship_search.hpp"

#include <glm/common.hpp>
#include <numeric>

namespace homing {
namespace {

std::size_t cell_count(glm::ivec3 cells) {
  return static_cast<std::size_t>(cells.x) * cells.y * cells.z;
}

}  // namespace

void ShipSearch::reset(std::size_t expected) {
  entries_.clear();
  entries_.reserve(expected);
  scratch_.reserve(expected);
  starts_.reserve(expected + 1);
  sorted_ = 0;
}

/// A counting sort: each cell's start begins as its end, and steps back with every entry.
void ShipSearch::sort_into_cells() {
  fit_cells();
  starts_.assign(cell_count(cells_) + 1, 0);
  scratch_.assign(entries_.begin(), entries_.end());
  for (const Entry& entry : scratch_) {
    ++starts_[number_of(cell_of(entry.position))];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (const Entry& entry : scratch_) {
    entries_[--starts_[number_of(cell_of(entry.position))]] = entry;
  }
  sorted_ = entries_.size();
}

/// Makes about one cell for each ship, where most of them are. A box around them all would be
/// stretched by a single stray.
void ShipSearch::fit_cells() {
  const auto count = static_cast<float>(entries_.size());
  glm::vec3 mean(0);
  for (const Entry& entry : entries_) {
    mean += entry.position;
  }
  mean /= count;
  glm::vec3 deviation(0);
  for (const Entry& entry : entries_) {
    deviation += glm::abs(entry.position - mean);
  }

  // Ships that are spread evenly are on average a quarter of their span from its middle.
  const glm::vec3 span = glm::max(4.0F * deviation / count, 1.0F);
  const auto cells_for = [&](float edge) { return glm::max(glm::ivec3(span / edge + 0.5F), 1); };
  constexpr float kFiner = 0.9F;
  cell_edge_ = std::max({span.x, span.y, span.z});
  while (cell_count(cells_for(cell_edge_ * kFiner)) <= entries_.size()) {
    cell_edge_ *= kFiner;
  }

  cells_ = cells_for(cell_edge_);
  origin_ = mean - glm::vec3(cells_) * (cell_edge_ / 2);
}

/// Never falls as `position` rises, whatever the rounding. So a box's corners bound its points.
glm::ivec3 ShipSearch::cell_of(glm::vec3 position) const {
  const glm::vec3 place = (position - origin_) / cell_edge_;
  const auto along = [](float cell, int cells) {
    return static_cast<int>(std::min(std::max(0.0F, cell), static_cast<float>(cells - 1)));
  };
  return {along(place.x, cells_.x), along(place.y, cells_.y), along(place.z, cells_.z)};
}

ShipSearch::CellBox ShipSearch::cells_within(glm::vec3 centre, float reach) const {
  const float with_rounding = reach * 1.001F + 0.001F;
  return {cell_of(centre - with_rounding), cell_of(centre + with_rounding)};
}

/// A ship costs several times as much to reach through its cell as in a scan.
bool ShipSearch::is_cheaper_to_scan(const CellBox& box) const {
  return 4 * cell_count(box.high - box.low + 1) > sorted_;
}

}  // namespace homing
