#include "motion/obstacles.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

#include "motion/obstacle_grid.hpp"

namespace homing {
namespace {

/// A sliding ball keeps this many metres from obstacles: more than rounding its position can undo.
constexpr double kSkin = 0.004;

/// Motion into a surface of fewer metres than this is rounding, and counts as motion along it.
constexpr double kLeastApproach = 1e-9;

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

}  // namespace

struct Obstacles::Index {
  explicit Index(const Level& source)
      : level(source), solids(solids_of(source)), grid(solids, source.size) {}

  /// Calls `visit(solid)` for those whose bounds a moving ball may touch. A long way is looked up
  /// in pieces, as the box around all of it would hold much of the level.
  template <typename Visit>
  void for_each_along(glm::dvec3 from, glm::dvec3 motion, double radius, Visit&& visit) const {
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
    return first;
  }

  /// Undoes the rounding that would otherwise, tick by tick, carry a ball through the skin.
  [[nodiscard]] glm::dvec3 lift(glm::dvec3 centre, double radius) const {
    glm::dvec3 deepest(0);
    for_each_along(centre, glm::dvec3(0), radius + kSkin, [&](const Solid& solid) {
      const Surface surface = solid.surface(centre);
      const double depth = std::min(radius + kSkin - surface.distance, kSkin);
      if (surface.distance > 0 && depth > kSkin / 4 && depth > glm::length(deepest)) {
        deepest = surface.normal * depth;
      }
    });
    return deepest;
  }

  Level level;
  std::vector<Solid> solids;
  ObstacleGrid grid;
};

Obstacles::Obstacles(const Level& level) : index_(std::make_shared<const Index>(level)) {}

const Level& Obstacles::level() const {
  return index_->level;
}

bool Obstacles::empty() const {
  return index_->solids.empty();
}

std::optional<float> Obstacles::sweep(glm::vec3 from, glm::vec3 to, float radius) const {
  if (empty()) {
    return std::nullopt;
  }
  const glm::dvec3 motion = glm::dvec3(to) - glm::dvec3(from);
  std::optional<SurfaceContact> first;
  index_->for_each_along(from, motion, radius, [&](const Solid& solid) {
    if (const auto contact = solid.sweep(from, motion, radius)) {
      keep_earlier(first, *contact);
    }
  });
  return first ? std::optional(static_cast<float>(first->share)) : std::nullopt;
}

void Obstacles::sweep(const FlownRows& rows, float radius,
                      std::vector<RowContact>& contacts) const {
  if (empty()) {
    return;
  }
  ObstacleGrid::RowList found;
  for (const std::size_t row : index_->grid.scan(rows, radius, found)) {
    if (const auto share = sweep(rows.from(row), rows.position(row), radius)) {
      contacts.push_back({row, *share});
    }
  }
}

bool Obstacles::overlaps(glm::vec3 centre, float radius) const {
  return sweep(centre, centre, radius).has_value();
}

Slide Obstacles::slide(glm::vec3 from, glm::vec3 motion, float radius) const {
  const float limit = std::max(index_->level.size / 2 - radius, 0.0F);
  if (empty() || motion == glm::vec3(0)) {
    const glm::vec3 position = glm::clamp(from + motion, -limit, limit);
    return {position, motion * glm::vec3(glm::equal(position, from + motion))};
  }

  Slide slide{.kept = motion};
  glm::dvec3 position = glm::clamp(from, -limit, limit);
  glm::dvec3 wish = motion;
  glm::dvec3 way = wish;
  std::array<glm::dvec3, 5> normals{};
  for (std::size_t bumps = 0; bumps < normals.size(); ++bumps) {
    const auto contact = index_->first_in_the_way(position, way, radius, limit);
    if (!contact) {
      position += way;
      break;
    }
    position += way * contact->share;
    wish *= 1 - contact->share;
    normals[bumps] = contact->surface.normal;
    way = deflect(wish, std::span(normals).first(bumps + 1));

    const glm::vec3 normal = normals[bumps];
    if (bumps == 0) {
      slide.first_stop = position;
      slide.first_normal = normal;
    }
    if (const bool is_wall = contact->surface.distance == 0; !is_wall) {
      slide.impact = std::max(slide.impact, -glm::dot(motion, normal));
    }
    slide.kept = deflect(motion, std::span(normals).first(bumps + 1));
  }
  slide.position = glm::clamp(glm::vec3(position + index_->lift(position, radius)), -limit, limit);
  return slide;
}

}  // namespace homing
