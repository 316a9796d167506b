#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "motion/obstacle_grid.hpp"
#include "motion/triangle_tree.hpp"

namespace homing {

/// Whether both are null, the same object, or have the same hash.
bool is_same_mesh(const LevelMesh* one, const LevelMesh* other);

/// A level's triangles, indexed for queries. A tree gives the answers. In front of it stand grids
/// with a bit for each cell near a triangle, which spare most missiles a walk down the tree.
class MeshIndex {
 public:
  explicit MeshIndex(const LevelMesh& mesh);

  /// The one index of that mesh in this process, which is built unless someone holds it. So a
  /// thousand bots, or a room and its replay, pay for one. Null if there are no triangles.
  static std::shared_ptr<const MeshIndex> of(const std::shared_ptr<const LevelMesh>& mesh);

  [[nodiscard]] const TriangleTree& tree() const { return tree_; }

  struct Contact : SurfaceContact {
    bool is_from_behind = false;
  };

  /// Where a ball first touches a triangle on the way from `from` to `from + motion`.
  [[nodiscard]] std::optional<Contact> sweep(glm::dvec3 from, glm::dvec3 motion,
                                             double radius) const;

  /// Whether sweep() would find nothing. It stops at any contact, and need not find the first.
  [[nodiscard]] bool is_clear(glm::dvec3 from, glm::dvec3 motion, double radius) const;

  /// True if one bit of a grid shows that the ball touches nothing. False says nothing.
  [[nodiscard]] bool is_far(glm::dvec3 from, glm::dvec3 motion, double radius) const;

  /// The nearest surface, if one is within `reach`.
  [[nodiscard]] std::optional<Surface> nearest(glm::dvec3 point, double reach) const;

  /// Finds, with vector instructions, the living rows that may have touched a triangle.
  std::span<const std::int32_t> scan(const FlownRows& rows, float radius,
                                     ObstacleGrid::RowList& found) const;

  /// Whether a point seems to be under the ground or inside something: a triangle above it turns
  /// its back on it, or there is one above and none below.
  [[nodiscard]] bool is_buried(glm::dvec3 point) const;

  /// How far a point is below the ground, where that is beyond doubt: it sees the back of a
  /// triangle above it, and none below. A room inside a mesh has a floor, so it does not count.
  [[nodiscard]] std::optional<double> depth_under_ground(glm::dvec3 point) const;

 private:
  /// A bit is set if a triangle may be within half a cell of its cell.
  struct NearCells {
    NearCells(const TriangleTree& tree, float cell);

    float cell_size;
    glm::vec3 origin;
    glm::ivec3 cells;
    std::vector<std::int32_t> bits;
  };

  /// The finest grid in which one cell answers for `reach` around any point of it, or the last.
  [[nodiscard]] const NearCells& grid_for(double reach) const;

  TriangleTree tree_;
  std::vector<NearCells> grids_;  ///< Each has cells twice as large, for faster missiles.
};

}  // namespace homing
