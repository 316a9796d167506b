#include "motion/mesh_index.hpp"

#include <glm/geometric.hpp>

#include "world/mutex.hpp"

namespace homing {
namespace {

/// The finest grid has at most this many cells, so that its bits stay in the cache.
constexpr double kMostMeshCells = 1 << 23;
constexpr double kMeshCellsPerTriangle = 256;

/// Large triangles are cut into about this many pieces at most, to find their cells.
constexpr double kMostMeshPieces = 1 << 20;

/// More metres than floats round by in the largest arena.
constexpr float kMeshCellSlack = 0.02F;

/// Empty cells go around the mesh, since the outermost go on for ever.
constexpr int kEmptyShell = 2;

/// From anywhere to above everything.
constexpr glm::dvec3 kSkyward(0, 2 * kMaxArenaSize, 0);

glm::dvec3 cells_around(const Extent& extent, double cell_size) {
  return glm::floor(glm::dvec3(extent.size()) / cell_size) + (2.0 * kEmptyShell + 1);
}

float finest_cell_size(const LevelMesh& mesh, const Extent& extent) {
  double squares = 0;
  for (const auto& [a, b, c] : mesh.triangles) {
    const double edge =
        Extent::around({mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]}).longest_edge();
    squares += edge * edge;
  }
  const double most_cells = std::clamp(
      kMeshCellsPerTriangle * static_cast<double>(mesh.triangles.size()), 4096.0, kMostMeshCells);

  for (double size = std::max(std::sqrt(squares / kMostMeshPieces), 0.25);; size *= 1.1) {
    if (const glm::dvec3 cells = cells_around(extent, size);
        !(cells.x * cells.y * cells.z > most_cells)) {
      return static_cast<float>(size);
    }
  }
}

}  // namespace

bool is_same_mesh(const LevelMesh* one, const LevelMesh* other) {
  return one == other ||
         (one != nullptr && other != nullptr && one->hash != 0 && one->hash == other->hash);
}

MeshIndex::NearCells::NearCells(const TriangleTree& tree, float cell)
    : cell_size(cell),
      origin(tree.extent().low - kEmptyShell * cell),
      cells(cells_around(tree.extent(), cell)),
      bits(cells.x * cells.y * cells.z / 32 + 1) {
  const float margin = cell / 2 + kMeshCellSlack;
  tree.cover(1.5F * cell, [&](const Extent& box) {
    const glm::ivec3 low = (box.low - margin - origin) * (1 / cell);
    const glm::ivec3 high = (box.high + margin - origin) * (1 / cell);
    for (int z = low.z; z <= high.z; ++z) {
      for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) {
          const auto index = static_cast<unsigned>((z * cells.y + y) * cells.x + x);
          bits[index / 32] |= static_cast<std::int32_t>(1U << (index % 32));
        }
      }
    }
  });
}

MeshIndex::MeshIndex(const LevelMesh& mesh) : tree_(mesh) {
  grids_.emplace_back(tree_, finest_cell_size(mesh, tree_.extent()));
  while (grids_.back().cell_size < tree_.extent().longest_edge()) {
    grids_.emplace_back(tree_, 2 * grids_.back().cell_size);
  }
}

std::shared_ptr<const MeshIndex> MeshIndex::of(const std::shared_ptr<const LevelMesh>& mesh) {
  if (!mesh || mesh->triangles.empty()) {
    return nullptr;
  }

  struct Shared {
    std::shared_ptr<const LevelMesh> mesh;
    Mutex building;
    std::optional<MeshIndex> index;
  };
  static Mutex listing;
  static std::vector<std::weak_ptr<Shared>> in_use;

  const std::shared_ptr<Shared> shared = [&] {
    const ScopedLock lock(listing);
    std::erase_if(in_use, [](const std::weak_ptr<Shared>& entry) { return entry.expired(); });
    for (const std::weak_ptr<Shared>& entry : in_use) {
      if (auto known = entry.lock(); known && is_same_mesh(known->mesh.get(), mesh.get())) {
        return known;
      }
    }
    auto added = std::make_shared<Shared>();
    added->mesh = mesh;
    in_use.push_back(added);
    return added;
  }();

  // Only those who want this very mesh wait while it is built.
  const ScopedLock lock(shared->building);
  return {shared, shared->index ? &*shared->index : &shared->index.emplace(*mesh)};
}

std::optional<MeshIndex::Contact> MeshIndex::sweep(glm::dvec3 from, glm::dvec3 motion,
                                                   double radius) const {
  std::optional<Contact> first;
  tree_.for_each_along(from, motion, radius, [&](const Triangle& triangle) {
    const auto contact = triangle.sweep(from, motion, radius, first ? first->share : 1);
    if (contact && (!first || contact->share < first->share)) {
      first = {*contact, glm::dot(triangle.front(), motion) > 0};
    }
    return !first ? 1 : first->share > 0 ? first->share : -1;
  });
  return first;
}

bool MeshIndex::is_clear(glm::dvec3 from, glm::dvec3 motion, double radius) const {
  bool clear = true;
  tree_.for_each_along(from, motion, radius, [&](const Triangle& triangle) {
    clear = clear && !triangle.sweep(from, motion, radius);
    return clear ? 1.0 : -1.0;
  });
  return clear;
}

const MeshIndex::NearCells& MeshIndex::grid_for(double reach) const {
  return *std::find_if(grids_.begin(), grids_.end() - 1,
                       [&](const NearCells& grid) { return reach <= grid.cell_size / 2; });
}

bool MeshIndex::is_far(glm::dvec3 from, glm::dvec3 motion, double radius) const {
  const glm::dvec3 half = glm::abs(motion) / 2.0;
  const double reach = std::max({half.x, half.y, half.z}) + radius;
  const NearCells& grid = grid_for(reach);
  const glm::dvec3 place = (from + motion / 2.0 - glm::dvec3(grid.origin)) / double{grid.cell_size};
  if (!(reach <= grid.cell_size / 2) || std::isnan(place.x + place.y + place.z)) {
    return false;
  }
  const glm::ivec3 cell = glm::clamp(place, glm::dvec3(0), glm::dvec3(grid.cells - 1));
  const auto index =
      static_cast<unsigned>((cell.z * grid.cells.y + cell.y) * grid.cells.x + cell.x);
  return (static_cast<unsigned>(grid.bits[index / 32]) >> (index % 32) & 1U) == 0;
}

std::optional<Surface> MeshIndex::nearest(glm::dvec3 point, double reach) const {
  if (is_far(point, glm::dvec3(0), reach)) {
    return std::nullopt;
  }
  std::optional<Surface> found;
  tree_.for_each_along(point, glm::dvec3(0), reach, [&](const Triangle& triangle) {
    if (const Surface surface = triangle.surface(point);
        surface.distance < (found ? found->distance : reach)) {
      found = surface;
    }
    return 1.0;
  });
  return found;
}

std::span<const std::int32_t> MeshIndex::scan(const FlownRows& rows, float radius,
                                              ObstacleGrid::RowList& found) const {
  const NearCells& grid = grid_for(0.51F * rows.longest_step + radius);
  ObstacleGrid::RowList cells;
  return ObstacleGrid::scan_cells(
      {grid.origin, grid.cells, 1 / grid.cell_size, grid.cell_size / 2, grid.bits.data()}, rows,
      radius, found, cells);
}

bool MeshIndex::is_buried(glm::dvec3 point) const {
  const std::optional<Contact> above = sweep(point, kSkyward, 0);
  return above && (above->is_from_behind || !sweep(point, -kSkyward, 0));
}

std::optional<double> MeshIndex::depth_under_ground(glm::dvec3 point) const {
  const std::optional<Contact> above = sweep(point, kSkyward, 0);
  const bool is_under = above && above->is_from_behind && !sweep(point, -kSkyward, 0);
  return is_under ? std::optional(above->share * kSkyward.y) : std::nullopt;
}

}  // namespace homing
