#include "motion/obstacles.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

#include "motion/mesh_index.hpp"
#include "motion/obstacle_grid.hpp"

namespace homing {
namespace {

/// A sliding ball keeps this many metres from obstacles: more than rounding its position can undo.
constexpr double kSkin = 0.004;

/// Motion into a surface of fewer metres than this is rounding, and counts as motion along it.
constexpr double kLeastApproach = 1e-9;

/// A fast ball crosses many triangles in one move. After this many it loses the rest of the move.
constexpr std::size_t kMostMeshBumps = 48;

std::vector<Solid> solids_of(const Level& level) {
  std::vector<Solid> solids(level.spheres.begin(), level.spheres.end());
  for (const Box& box : level.boxes) {
    solids.emplace_back(box);
  }
  return solids;
}

bool approaches(glm::dvec3 motion, glm::dvec3 normal) {
  return glm::dot(motion, normal) < -kLeastApproach;
}

/// The motion nearest to `wish` that goes into none of the surfaces: along one of them, along the
/// crease between two, or none.
glm::dvec3 deflect(glm::dvec3 wish, std::span<const glm::dvec3> normals) {
  glm::dvec3 best(0);
  const auto consider = [&](glm::dvec3 motion) {
    const auto blocks = [&](glm::dvec3 normal) { return approaches(motion, normal); };
    if (glm::dot(motion, motion) > glm::dot(best, best) && std::ranges::none_of(normals, blocks)) {
      best = motion;
    }
  };
  for (std::size_t i = 0; i < normals.size(); ++i) {
    consider(wish - normals[i] * glm::dot(wish, normals[i]));
    for (std::size_t j = 0; j < i; ++j) {
      const glm::dvec3 crease = glm::cross(normals[i], normals[j]);
      if (glm::dot(crease, crease) > 1e-12) {
        consider(crease * (glm::dot(wish, crease) / glm::dot(crease, crease)));
      }
    }
  }
  return best;
}

void keep_earlier(std::optional<SurfaceContact>& first, const SurfaceContact& contact) {
  if (!first || contact.share < first->share) {
    first = contact;
  }
}

std::optional<float> earlier(std::optional<float> share, const Sweep& answered) {
  const bool is_blocked = answered.share >= 0 && answered.share <= 1;
  return is_blocked ? std::min(share.value_or(1), answered.share) : share;
}

/// Where a point first runs into the inside of the cube that reaches `limit` along each axis.
std::optional<SurfaceContact> wall_contact(glm::dvec3 from, glm::dvec3 motion, double limit) {
  std::optional<SurfaceContact> first;
  for (int axis = 0; axis < 3; ++axis) {
    glm::dvec3 normal(0);
    normal[axis] = motion[axis] > 0 ? -1 : 1;
    const double room = std::max(limit + from[axis] * normal[axis], 0.0);
    if (approaches(motion, normal) && room < std::abs(motion[axis])) {
      keep_earlier(first, {room / std::abs(motion[axis]), {.normal = normal}});
    }
  }
  return first;
}

/// The first triangle that a sliding ball runs into.
///
/// A ball that has sunk a little into the skin of a floor would meet the edge of each next triangle
/// as a kerb. So an edge or a corner counts only if, by going straight on, the ball would get half
/// way through the skin, and nearer to it than the ball is to the mesh now.
std::optional<SurfaceContact> triangle_contact(const MeshIndex& mesh, glm::dvec3 from,
                                               glm::dvec3 motion, double radius) {
  if (mesh.is_far(from, motion, radius + kSkin)) {
    return std::nullopt;
  }
  std::optional<double> core;
  const auto is_real = [&](const Triangle& triangle, glm::dvec3 at) {
    if (triangle.is_over_face(at)) {
      return true;
    }
    if (!core) {
      const std::optional<Surface> nearest = mesh.nearest(from, radius + kSkin / 2);
      core = std::max((nearest ? nearest->distance : radius + kSkin / 2) - 2 * kTouchingGap, 0.0);
    }
    return triangle.sweep(at, motion * (1 + radius / glm::length(motion)), *core).has_value();
  };

  // Of those that it touches at once, the nearest has the true normal.
  const auto order = [](const SurfaceContact& contact) {
    return std::pair(contact.share, contact.surface.distance);
  };
  std::optional<SurfaceContact> first;
  mesh.tree().for_each_along(from, motion, radius + kSkin, [&](const Triangle& triangle) {
    const auto contact = triangle.sweep(from, motion, radius + kSkin, first ? first->share : 1);
    if (contact && (!first || order(*contact) < order(*first)) &&
        approaches(motion, contact->surface.normal) &&
        is_real(triangle, from + motion * contact->share)) {
      first = contact;
    }
    return first ? first->share : 1;
  });
  return first;
}

/// The normals of the last few surfaces that a sliding ball has run into.
class Touched {
 public:
  static constexpr std::size_t kMost = 5;

  void add(glm::dvec3 normal) {
    if (count_ == kMost) {
      std::shift_left(normals_.begin(), normals_.end(), 1);
      --count_;
    }
    normals_[count_++] = normal;
  }
  void clear() { count_ = 0; }
  [[nodiscard]] std::span<const glm::dvec3> normals() const { return {normals_.data(), count_}; }

 private:
  std::array<glm::dvec3, kMost> normals_{};
  std::size_t count_ = 0;
};

}  // namespace

struct Obstacles::Index {
  Index(const Level& source, SweepFunction games_scenery)
      : level(source),
        solids(solids_of(source)),
        grid(solids, source.size),
        mesh(MeshIndex::of(source.mesh)),
        scenery(std::move(games_scenery)) {}

  [[nodiscard]] bool is_level_empty() const { return solids.empty() && !mesh; }

  /// Calls `visit(solid)` for those whose bounds a moving ball may touch. A long way is looked up
  /// in pieces, as the box around all of it would hold much of the level.
  template <typename Visit>
  void for_each_along(glm::dvec3 from, glm::dvec3 motion, double radius, Visit&& visit) const {
    if (solids.empty()) {
      return;
    }
    constexpr double kMostPieces = 128;
    const glm::dvec3 size = glm::abs(motion);
    const double cells = std::max({size.x, size.y, size.z}) / grid.cell_size();
    const int pieces = cells > 1 ? static_cast<int>(std::min(cells, kMostPieces)) + 1 : 1;
    const glm::dvec3 half = motion * (0.5 / pieces);
    const glm::dvec3 reach = glm::abs(half) + (radius + kTouchingGap);

    for (int piece = 0; piece < pieces; ++piece) {
      const glm::dvec3 middle = from + half * (2.0 * piece + 1);
      grid.for_each_near(middle, reach, [&](std::uint32_t index) {
        if (solids[index].bounds_overlap(middle, reach)) {
          visit(solids[index]);
        }
      });
    }
  }

  [[nodiscard]] std::optional<SurfaceContact> sweep_solids(glm::dvec3 from, glm::dvec3 motion,
                                                           double radius) const {
    std::optional<SurfaceContact> first;
    for_each_along(from, motion, radius, [&](const Solid& solid) {
      if (const auto contact = solid.sweep(from, motion, radius)) {
        keep_earlier(first, *contact);
      }
    });
    return first;
  }

  [[nodiscard]] std::optional<float> sweep_level(glm::vec3 from, glm::vec3 to, float radius) const {
    const glm::dvec3 motion = glm::dvec3(to) - glm::dvec3(from);
    std::optional<SurfaceContact> first = sweep_solids(from, motion, radius);
    if (const auto contact = mesh ? mesh->sweep(from, motion, radius) : std::nullopt) {
      keep_earlier(first, *contact);
    }
    return first ? std::optional(static_cast<float>(first->share)) : std::nullopt;
  }

  /// Adds the scenery's contacts to the level's, which are those from `first` on.
  void sweep_scenery(const FlownRows& rows, std::vector<RowContact>& contacts,
                     std::size_t first) const {
    std::array<Sweep, kTileRows> sweeps;
    std::size_t count = 0;
    for (std::size_t row = 0; row < rows.size; ++row) {
      if (!rows.removed(row)) {
        sweeps[count++] = {rows.from(row), rows.position(row), rows.ids[row]};
      }
    }
    if (count == 0) {
      return;
    }
    scenery(std::span(sweeps).first(count));

    std::array<std::optional<float>, kTileRows> in_level;
    for (; contacts.size() > first; contacts.pop_back()) {
      in_level[contacts.back().row] = contacts.back().share;
    }
    for (std::size_t row = 0, asked = 0; row < rows.size; ++row) {
      if (const auto share =
              rows.removed(row) ? std::nullopt : earlier(in_level[row], sweeps[asked++])) {
        contacts.push_back({row, *share});
      }
    }
  }

  /// The first surface that a sliding ball runs into. One that it moves along or away from is no
  /// obstacle, since every solid is convex.
  [[nodiscard]] std::optional<SurfaceContact> first_in_the_way(glm::dvec3 from, glm::dvec3 motion,
                                                               double radius, double limit) const {
    std::optional<SurfaceContact> first = wall_contact(from, motion, limit);
    for_each_along(from, motion, radius + kSkin, [&](const Solid& solid) {
      const auto contact = solid.sweep(from, motion, radius + kSkin);
      if (contact && contact->surface.distance > 0 && approaches(motion, contact->surface.normal)) {
        keep_earlier(first, *contact);
      }
    });
    if (const auto contact = mesh ? triangle_contact(*mesh, from, motion, radius) : std::nullopt) {
      keep_earlier(first, *contact);
    }
    return first;
  }

  /// Undoes the rounding that would otherwise, tick by tick, carry a ball through the skin.
  [[nodiscard]] glm::dvec3 lift(glm::dvec3 centre, double radius) const {
    glm::dvec3 deepest(0);
    const auto consider = [&](const Surface& surface) {
      const double depth = std::min(radius + kSkin - surface.distance, kSkin);
      if (surface.distance > 0 && depth > kSkin / 4 && depth > glm::length(deepest)) {
        deepest = surface.normal * depth;
      }
    };
    for_each_along(centre, glm::dvec3(0), radius + kSkin,
                   [&](const Solid& solid) { consider(solid.surface(centre)); });
    if (const auto surface = mesh ? mesh->nearest(centre, radius + kSkin) : std::nullopt) {
      consider(*surface);
    }
    return deepest;
  }

  Level level;
  std::vector<Solid> solids;
  ObstacleGrid grid;
  std::shared_ptr<const MeshIndex> mesh;  ///< Null if there are no triangles.
  SweepFunction scenery;
};

Obstacles::Obstacles(const Level& level, SweepFunction scenery)
    : index_(std::make_shared<const Index>(level, std::move(scenery))) {}

const Level& Obstacles::level() const {
  return index_->level;
}

bool Obstacles::empty() const {
  return index_->is_level_empty() && !index_->scenery;
}

std::optional<float> Obstacles::sweep(glm::vec3 from, glm::vec3 to, float radius) const {
  if (empty()) {
    return std::nullopt;
  }
  const std::optional<float> in_level = index_->sweep_level(from, to, radius);
  if (!index_->scenery || radius != 0) {
    return in_level;
  }
  Sweep line{from, to};
  index_->scenery({&line, 1});
  return earlier(in_level, line);
}

void Obstacles::sweep(const FlownRows& rows, float radius,
                      std::vector<RowContact>& contacts) const {
  ObstacleGrid::RowList by_solids;
  ObstacleGrid::RowList by_mesh;
  ObstacleGrid::RowList by_either;
  using Rows = std::span<const std::int32_t>;
  const auto end =
      std::ranges::set_union(
          index_->solids.empty() ? Rows() : index_->grid.scan(rows, radius, by_solids),
          index_->mesh ? index_->mesh->scan(rows, radius, by_mesh) : Rows(), by_either.begin())
          .out;

  const std::size_t first = contacts.size();
  for (const std::size_t row : std::span(by_either.begin(), end)) {
    if (const auto share = index_->sweep_level(rows.from(row), rows.position(row), radius)) {
      contacts.push_back({row, *share});
    }
  }
  if (index_->scenery && radius == 0) {
    index_->sweep_scenery(rows, contacts, first);
  }
}

bool Obstacles::is_clear(glm::vec3 from, glm::vec3 to, float radius) const {
  if (!index_->mesh || index_->scenery) {
    return !sweep(from, to, radius);
  }
  const glm::dvec3 motion = glm::dvec3(to) - glm::dvec3(from);
  return index_->mesh->is_clear(from, motion, radius) &&
         !index_->sweep_solids(from, motion, radius);
}

bool Obstacles::overlaps(glm::vec3 centre, float radius) const {
  return !is_clear(centre, centre, radius);
}

Slide Obstacles::slide(glm::vec3 from, glm::vec3 motion, float radius) const {
  const float limit = std::max(index_->level.size / 2 - radius, 0.0F);
  if (index_->is_level_empty() || motion == glm::vec3(0)) {
    const glm::vec3 position = glm::clamp(from + motion, -limit, limit);
    return {position, motion * glm::vec3(glm::equal(position, from + motion))};
  }

  Slide slide{.kept = motion};
  glm::dvec3 position = glm::clamp(from, -limit, limit);
  glm::dvec3 wish = motion;
  glm::dvec3 way = wish;
  Touched touched;
  const std::size_t most_bumps = index_->mesh ? kMostMeshBumps : Touched::kMost;
  for (std::size_t bumps = 0; bumps < most_bumps; ++bumps) {
    const auto contact = index_->first_in_the_way(position, way, radius, limit);
    if (!contact) {
      position += way;
      break;
    }
    position += way * contact->share;
    wish *= 1 - contact->share;
    // The slopes of triangles that it has left behind would wedge it in an open hollow.
    if (index_->mesh && glm::length(way) * contact->share > kSkin) {
      touched.clear();
    }
    touched.add(contact->surface.normal);
    way = deflect(wish, touched.normals());

    const glm::vec3 normal = contact->surface.normal;
    if (bumps == 0) {
      slide.first_stop = position;
      slide.first_normal = normal;
    }
    if (const bool is_wall = contact->surface.distance == 0; !is_wall) {
      slide.impact = std::max(slide.impact, -glm::dot(motion, normal));
    }
    slide.kept = deflect(motion, touched.normals());
  }
  slide.position = glm::clamp(glm::vec3(position + index_->lift(position, radius)), -limit, limit);
  return slide;
}

}  // namespace homing
