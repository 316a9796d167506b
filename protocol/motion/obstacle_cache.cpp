#include "motion/obstacle_cache.hpp"

#include <algorithm>

#include "motion/mesh_index.hpp"

namespace homing {
namespace {

bool is_same_level(const Level& one, const Level& other) {
  const auto same_sphere = [](const Sphere& a, const Sphere& b) {
    return a.centre == b.centre && a.radius == b.radius;
  };
  const auto same_box = [](const Box& a, const Box& b) {
    return a.centre == b.centre && a.size == b.size && a.rotation == b.rotation;
  };
  return one.size == other.size && std::ranges::equal(one.spheres, other.spheres, same_sphere) &&
         std::ranges::equal(one.boxes, other.boxes, same_box) &&
         is_same_mesh(one.mesh.get(), other.mesh.get());
}

}  // namespace

Obstacles ObstacleCache::index_of(const Level& level) {
  std::unique_lock lock(mutex_);
  if (const std::optional<Obstacles> known = find(level)) {
    return *known;
  }

  // Other threads have rooms to tick, and must not wait for this. One may build the same level.
  lock.unlock();
  const Obstacles built(level);
  lock.lock();
  if (const std::optional<Obstacles> known = find(level)) {
    return *known;
  }

  std::erase_if(indexes_, [](const Obstacles& index) { return !index.is_shared(); });
  return indexes_.emplace_back(built);
}

std::optional<Obstacles> ObstacleCache::find(const Level& level) const {
  const auto found = std::ranges::find_if(
      indexes_, [&](const Obstacles& index) { return is_same_level(index.level(), level); });
  return found != indexes_.end() ? std::optional(*found) : std::nullopt;
}

}  // namespace homing
