#pragma once

#include <array>
#include <optional>

#include "motion/solid.hpp"

namespace homing {

/// An obstacle with no inside, which stops things from both sides. Like any other it is touched
/// from kTouchingGap away. That is far more than doubles round by, so no ray slips through a seam.
class Triangle {
 public:
  explicit Triangle(const std::array<glm::vec3, 3>& corners);

  /// Of the side from which its corners run counter-clockwise. Zero if it has no area.
  [[nodiscard]] glm::dvec3 front() const { return front_; }

  /// Whether the nearest place to `point` is on its face, and not on an edge or a corner.
  [[nodiscard]] bool is_over_face(glm::dvec3 point) const;

  [[nodiscard]] Surface surface(glm::dvec3 point) const;

  /// Where a ball first touches it on the way from `from` to `from + motion`. It may
  /// give nothing for a contact that is past the share `wanted`.
  [[nodiscard]] std::optional<SurfaceContact> sweep(glm::dvec3 from, glm::dvec3 motion,
                                                    double radius, double wanted = 1) const;

 private:
  /// How far `point` is outside an edge's line, times the length of that edge.
  [[nodiscard]] double beyond_edge(std::size_t edge, glm::dvec3 point) const;

  std::array<glm::dvec3, 3> corners_;
  std::array<glm::dvec3, 3> edges_;  ///< From each corner to the next.
  glm::dvec3 front_;
};

}  // namespace homing
