#pragma once

#include <algorithm>
#include <cstdint>
#include <glm/ext/vector_float3.hpp>
#include <glm/ext/vector_int3.hpp>
#include <glm/geometric.hpp>
#include <optional>
#include <utility>
#include <vector>

namespace homing {

/// Finds the ship nearest to a place, at a cost that follows how many are near it. The answer is
/// always that of a scan of them all, so the layout of its grid never affects a match.
class ShipSearch {
 public:
  /// The caller's name for a ship, such as its id. Of ships equally near, the lowest key wins.
  using Key = std::uint32_t;

  /// Forgets every ship, and makes space for `expected` of them.
  void reset(std::size_t expected);

  /// A ship that is added twice is in both places.
  void add(Key key, glm::vec3 position) { entries_.push_back({position, key}); }

  /// The nearest ship that `accepts(key)`, of those nearer than `range`.
  template <typename Accepts>
  std::optional<Key> nearest(glm::vec3 centre, float range, Accepts accepts) {
    if (entries_.size() > sorted_ + kMostUnsorted) {
      sort_into_cells();
    }

    // It looks in ever larger balls, and in each only at what was outside the last.
    float searched = 0;
    for (float reach = std::min(range, cell_edge_);; reach = std::min(range, 2 * reach)) {
      const CellBox box = cells_within(centre, reach);
      const bool scans = is_cheaper_to_scan(box);
      reach = scans ? range : reach;

      std::pair<float, Key> best(reach * reach, 0);
      const auto consider = [&](const Entry& entry) {
        const glm::vec3 apart = entry.position - centre;
        const float squared = glm::dot(apart, apart);
        if (squared <= best.first && squared >= searched && std::pair(squared, entry.key) < best &&
            accepts(entry.key)) {
          best = {squared, entry.key};
        }
      };
      if (scans) {
        std::ranges::for_each(entries_, consider);
      } else {
        for_each_in(box, consider);
      }

      searched = reach * reach;
      if (best.first < searched) {
        return best.second;
      }
      if (!(reach < range)) {
        return std::nullopt;
      }
    }
  }

 private:
  /// Every search looks at all of those that were added since the last sorting.
  static constexpr std::size_t kMostUnsorted = 32;

  struct Entry {
    glm::vec3 position{0};
    Key key = 0;
  };

  /// Both corners are inside it.
  struct CellBox {
    glm::ivec3 low;
    glm::ivec3 high;
  };

  template <typename Visit>
  void for_each_in(const CellBox& box, Visit visit) const {
    for (int z = box.low.z; z <= box.high.z; ++z) {
      for (int y = box.low.y; y <= box.high.y; ++y) {
        const std::uint32_t end = starts_[number_of({box.high.x, y, z}) + 1];
        for (std::uint32_t at = starts_[number_of({box.low.x, y, z})]; at < end; ++at) {
          visit(entries_[at]);
        }
      }
    }
    std::for_each(entries_.begin() + sorted_, entries_.end(), visit);
  }

  [[nodiscard]] std::size_t number_of(glm::ivec3 cell) const {
    return (cell.z * cells_.y + cell.y) * cells_.x + cell.x;
  }

  void sort_into_cells();
  void fit_cells();
  [[nodiscard]] glm::ivec3 cell_of(glm::vec3 position) const;
  [[nodiscard]] CellBox cells_within(glm::vec3 centre, float reach) const;
  [[nodiscard]] bool is_cheaper_to_scan(const CellBox& box) const;

  std::vector<Entry> entries_;
  std::size_t sorted_ = 0;  ///< So many of the first entries are in the order of their cells.
  std::vector<std::uint32_t> starts_;  ///< Of each cell's entries, and then the end of the last.
  std::vector<Entry> scratch_;

  // The outer cells reach to infinity.
  glm::vec3 origin_{0};
  float cell_edge_ = 1;
  glm::ivec3 cells_{1};
};

}  // namespace homing
