#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "homing/specs.hpp"
#include "homing/sweep.hpp"
#include "motion/missile_rows.hpp"

namespace homing {

/// A missile of a tile that touched an obstacle, and at what share of its way.
struct RowContact {
  std::size_t row = 0;
  float share = 0;
};

/// A ball's move along whatever is in its way.
struct Slide {
  glm::vec3 position{0};
  glm::vec3 kept{0};  ///< The whole motion, less what went into obstacles and walls.
  float impact = 0;   ///< The most of the whole motion that went into one obstacle.

  /// Where the ball was when it first touched anything, and that surface's normal, or else zero.
  glm::vec3 first_stop{0};
  glm::vec3 first_normal{0};
};

/// A level's spheres, boxes and triangles, indexed for queries. Copies share one index, and all
/// that have the same mesh share the part for its triangles.
class Obstacles {
 public:
  /// `scenery` is the physics of a game that embeds the missiles. It is asked in each sweep of a
  /// point, and so stops missiles and lines of sight, but not ships.
  explicit Obstacles(const Level& level, SweepFunction scenery = {});

  [[nodiscard]] const Level& level() const;
  [[nodiscard]] bool empty() const;

  /// Whether there is another copy.
  [[nodiscard]] bool is_shared() const { return index_.use_count() > 1; }

  /// The share of the way, from 0 to 1, at which a moving ball first touches an obstacle.
  [[nodiscard]] std::optional<float> sweep(glm::vec3 from, glm::vec3 to, float radius) const;

  /// The same for every living missile of a tile. Appends the contacts by rising row.
  void sweep(const FlownRows& rows, float radius, std::vector<RowContact>& contacts) const;

  /// Whether a sweep would find nothing. Among small triangles that is much quicker to tell.
  [[nodiscard]] bool is_clear(glm::vec3 from, glm::vec3 to, float radius) const;

  [[nodiscard]] bool overlaps(glm::vec3 centre, float radius) const;

  /// Where a ball ends up that moves by `motion` and slides along obstacles and the level's walls.
  /// An obstacle that holds the ball's centre does not stop it, so that it can get out.
  [[nodiscard]] Slide slide(glm::vec3 from, glm::vec3 motion, float radius) const;

 private:
  struct Index;
  std::shared_ptr<const Index> index_;
};

}  // namespace homing
