#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "motion/triangle.hpp"

namespace homing {

/// An axis-aligned box. It begins empty.
struct Extent {
  glm::vec3 low{std::numeric_limits<float>::infinity()};
  glm::vec3 high{-std::numeric_limits<float>::infinity()};

  static Extent around(const std::array<glm::vec3, 3>& corners) {
    return {glm::min(glm::min(corners[0], corners[1]), corners[2]),
            glm::max(glm::max(corners[0], corners[1]), corners[2])};
  }

  void add(const Extent& other) {
    low = glm::min(low, other.low);
    high = glm::max(high, other.high);
  }

  [[nodiscard]] glm::vec3 size() const { return high - low; }
  [[nodiscard]] float longest_edge() const { return std::max({size().x, size().y, size().z}); }
};

/// A bounding-volume hierarchy: boxes within boxes, four to a node, with a few triangles in each of
/// the smallest. It is built with exactly rounded arithmetic and its own partitioning, so every
/// machine makes the same tree and meets triangles in the same order.
class TriangleTree {
 public:
  explicit TriangleTree(const LevelMesh& mesh);

  /// Calls `visit(triangle)` for those that a moving ball may touch, roughly the nearest first.
  /// It returns the share of the way that is still of interest, which is negative to stop.
  template <typename Visit>
  void for_each_along(glm::dvec3 from, glm::dvec3 motion, double radius, Visit&& visit) const;

  /// Gives boxes, none with an edge longer than `longest`, that together hold every triangle.
  void cover(float longest, const std::function<void(const Extent&)>& visit) const;

  [[nodiscard]] const Extent& extent() const { return extent_; }

 private:
  static constexpr std::size_t kWidth = 4;
  static constexpr std::size_t kMostDepth = 64;
  using Lanes = std::array<float, kWidth>;

  /// A node, or a run of triangles. The default is an empty run.
  struct Child {
    static constexpr std::uint32_t kNode = 7;
    std::uint32_t first : 29 = 0;
    std::uint32_t count : 3 = 0;  ///< Of triangles, or kNode.
  };

  struct Node {
    std::array<std::array<Lanes, 3>, 2> sides;  ///< Low then high; by axis; by child.
    std::array<Child, kWidth> children;
  };

  /// A moving ball in floats, made larger by more than they round by.
  class Probe {
   public:
    Probe(glm::dvec3 from, glm::dvec3 motion, double radius);

    /// The share of the way at which it reaches each child's box, or more than 1.
    [[nodiscard]] Lanes arrivals(const Node& node) const;

    [[nodiscard]] bool may_touch(const std::array<glm::vec3, 3>& corners) const;

   private:
    [[nodiscard]] Lanes ball_arrivals(const Node& node, Lanes cubes) const;

    std::array<std::size_t, 3> entry_side_{};
    glm::vec3 leading_{0};
    glm::vec3 trailing_{0};
    glm::vec3 shares_per_metre_{0};
    glm::vec3 from_;
    glm::vec3 direction_{0};
    float shares_per_metre_ahead_ = 0;
    Extent path_;
    float reach_;
    bool is_ball_;
  };

  class Builder;

  std::vector<Node> nodes_;  ///< The root is first.
  std::vector<std::array<glm::vec3, 3>> triangles_;
  Extent extent_;
};

template <typename Visit>
void TriangleTree::for_each_along(glm::dvec3 from, glm::dvec3 motion, double radius,
                                  Visit&& visit) const {
  const Probe probe(from, motion, radius);
  std::array<std::uint32_t, kWidth * kMostDepth> places;  // Of children: 4 * node + lane.
  std::array<float, kWidth * kMostDepth> shares;
  std::size_t waiting = 0;
  double wanted = 1;

  const auto open = [&](std::uint32_t node) {
    const Lanes arrivals = probe.arrivals(nodes_[node]);
    const std::size_t older = waiting;
    for (std::uint32_t lane = 0; lane < kWidth; ++lane) {
      if (arrivals[lane] <= wanted) {
        std::size_t at = waiting++;
        for (; at > older && shares[at - 1] < arrivals[lane]; --at) {
          places[at] = places[at - 1];
          shares[at] = shares[at - 1];
        }
        places[at] = node * kWidth + lane;
        shares[at] = arrivals[lane];
      }
    }
  };

  open(0);
  while (waiting-- > 0) {
    const Child child = nodes_[places[waiting] / kWidth].children[places[waiting] % kWidth];
    if (shares[waiting] > wanted) {
      continue;
    }
    if (child.count == Child::kNode) {
      open(child.first);
      continue;
    }
    for (const auto& corners : std::span(triangles_).subspan(child.first, child.count)) {
      if (probe.may_touch(corners)) {
        wanted = visit(Triangle(corners));
      }
    }
  }
}

}  // namespace homing
