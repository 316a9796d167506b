#include "motion/triangle.hpp"

#include <glm/geometric.hpp>

namespace homing {

Triangle::Triangle(const std::array<glm::vec3, 3>& corners)
    : corners_{corners[0], corners[1], corners[2]},
      edges_{corners_[1] - corners_[0], corners_[2] - corners_[1], corners_[0] - corners_[2]},
      front_(glm::cross(edges_[0], edges_[1])) {
  const double length = glm::length(front_);
  front_ *= length > 0 ? 1 / length : 0;
}

double Triangle::beyond_edge(std::size_t edge, glm::dvec3 point) const {
  return glm::dot(point - corners_[edge], glm::cross(edges_[edge], front_));
}

bool Triangle::is_over_face(glm::dvec3 point) const {
  return beyond_edge(0, point) < 0 && beyond_edge(1, point) < 0 && beyond_edge(2, point) < 0;
}

Surface Triangle::surface(glm::dvec3 point) const {
  if (is_over_face(point)) {
    const double height = glm::dot(point - corners_[0], front_);
    return {std::abs(height), front_ * glm::sign(height)};
  }

  glm::dvec3 shortest = point - corners_[0];
  for (std::size_t edge = 0; edge < 3; ++edge) {
    const glm::dvec3 offset = point - corners_[edge];
    if (const double along = glm::dot(offset, edges_[edge]); along > 0) {
      const double share = std::min(along / glm::dot(edges_[edge], edges_[edge]), 1.0);
      const glm::dvec3 away = offset - edges_[edge] * share;
      shortest = glm::dot(away, away) < glm::dot(shortest, shortest) ? away : shortest;
    }
  }
  const double distance = glm::length(shortest);
  return {distance, distance > 0 ? shortest * (1 / distance) : glm::dvec3(0)};
}

std::optional<SurfaceContact> Triangle::sweep(glm::dvec3 from, glm::dvec3 motion, double radius,
                                              double wanted) const {
  // Only the part of the way that is within reach of its plane matters.
  const double reach = radius + kTouchingGap;
  const double signed_height = glm::dot(from - corners_[0], front_);
  const double height = std::abs(signed_height);
  const double fall = glm::dot(motion, front_) * (signed_height < 0 ? 1 : -1);
  if (height > reach && height - fall > reach) {
    return std::nullopt;
  }
  const double enter =
      height > reach ? std::min((height - reach + kTouchingGap / 2) / fall, 1.0) : 0;
  const double leave = std::min(fall > height + reach ? (height + reach) / fall : 1, wanted);
  if (enter > wanted) {
    return std::nullopt;
  }

  for (std::size_t edge = 0; edge < 3; ++edge) {
    const double beyond = std::min(beyond_edge(edge, from + motion * enter),
                                   beyond_edge(edge, from + motion * leave));
    if (beyond > 0 && beyond * beyond > reach * reach * glm::dot(edges_[edge], edges_[edge])) {
      return std::nullopt;
    }
  }
  return sweep_convex(*this, from, motion, radius, enter, wanted);
}

}  // namespace homing
