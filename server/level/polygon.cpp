#include "level/polygon.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/ext/vector_double2.hpp>
#include <glm/ext/vector_double3.hpp>
#include <glm/geometric.hpp>

namespace homing {
namespace {

struct FaceCorner {
  glm::vec3 position;
  glm::dvec2 flat;
};

/// Positive if it turns left.
double turn_at(glm::dvec2 a, glm::dvec2 b, glm::dvec2 c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// As seen along the axis that is nearest to its normal, from the side where it runs anticlockwise.
std::vector<FaceCorner> flatten(std::span<const glm::vec3> corners) {
  const glm::dvec3 first = corners[0];
  glm::dvec3 normal(0);
  for (std::size_t index = 2; index < corners.size(); ++index) {
    normal +=
        glm::cross(glm::dvec3(corners[index - 1]) - first, glm::dvec3(corners[index]) - first);
  }
  int axis = 0;
  for (int other = 1; other < 3; ++other) {
    axis = std::abs(normal[other]) > std::abs(normal[axis]) ? other : axis;
  }

  const double side = normal[axis] < 0 ? -1 : 1;
  std::vector<FaceCorner> ring;
  ring.reserve(corners.size());
  for (const glm::vec3& corner : corners) {
    ring.push_back({corner, {corner[(axis + 1) % 3], corner[(axis + 2) % 3] * side}});
  }
  return ring;
}

/// Whether cutting the triangle off leaves the rest of the face as it was. A face with a hole
/// passes through some points twice, so those at the triangle's own corners do not count.
bool is_ear(glm::dvec2 a, glm::dvec2 b, glm::dvec2 c, std::span<const FaceCorner> ring) {
  const double turn = turn_at(a, b, c);
  if (turn <= 0) {
    return turn == 0 && glm::dot(b - a, c - b) <= 0;  // A repeated corner, or a spike without area.
  }
  return std::ranges::none_of(ring, [&](const FaceCorner& other) {
    const glm::dvec2 point = other.flat;
    return turn_at(c, a, point) >= 0 && turn_at(a, b, point) >= 0 && turn_at(b, c, point) >= 0 &&
           point != a && point != b && point != c;
  });
}

}  // namespace

// Ear clipping. It begins at the second corner, so that a convex quad is cut from its first corner
// to its third, as modelling tools show it.
void triangulate(std::span<const glm::vec3> corners, LooseTriangles& triangles) {
  std::vector<FaceCorner> ring = flatten(corners);
  std::size_t at = 1;
  for (std::size_t tried = 0; ring.size() > 3 && tried < ring.size(); at %= ring.size()) {
    const FaceCorner& before = ring[(at + ring.size() - 1) % ring.size()];
    const FaceCorner& after = ring[(at + 1) % ring.size()];
    if (is_ear(before.flat, ring[at].flat, after.flat, ring)) {
      triangles.push_back({before.position, ring[at].position, after.position});
      ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(at));
      tried = 0;
    } else {
      ++tried;
    }
    ++at;
  }

  // More than three are left only if the face crosses itself, and then no answer is right.
  for (std::size_t index = 2; index < ring.size(); ++index) {
    triangles.push_back({ring[0].position, ring[index - 1].position, ring[index].position});
  }
}

}  // namespace homing
