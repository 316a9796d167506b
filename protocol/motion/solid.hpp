#pragma once

#include <algorithm>
#include <glm/common.hpp>
#include <glm/ext/matrix_double3x3.hpp>
#include <glm/ext/vector_double3.hpp>
#include <glm/geometric.hpp>
#include <optional>

#include "homing/specs.hpp"

namespace homing {

/// Surfaces nearer than this many metres touch.
constexpr double kTouchingGap = 1e-5;

/// The part of an obstacle's surface that is nearest to some point.
struct Surface {
  double distance = 0;   ///< Negative inside a sphere, and 0 inside a box.
  glm::dvec3 normal{0};  ///< Outward, or zero where no direction is.
};

struct SurfaceContact {
  double share = 0;  ///< Of the way.
  Surface surface;
};

/// Where a ball first touches `shape`, which it does not before `share` of the way. The search
/// ends once it is past `wanted`.
///
/// The distance to a convex shape is a convex function of the way travelled. So Newton's method
/// never steps past the first contact, however thin the shape, and once the distance has stopped
/// falling it will not fall again.
template <typename Shape>
std::optional<SurfaceContact> sweep_convex(const Shape& shape, glm::dvec3 from, glm::dvec3 motion,
                                           double radius, double share, double wanted = 1) {
  // Even a graze halves the way that is left with each step.
  constexpr int kMostSteps = 64;

  for (int step = 0; step < kMostSteps && share <= wanted; ++step) {
    const Surface nearest = shape.surface(from + motion * share);
    const double gap = nearest.distance - radius;
    if (gap <= kTouchingGap) {
      return SurfaceContact{share, nearest};
    }
    const double closing = -glm::dot(nearest.normal, motion);
    if (!(closing * (1 - share) >= gap)) {
      break;
    }
    // Stopping just short keeps the normal defined when the ball has no radius.
    share += (gap - kTouchingGap / 2) / closing;
  }
  return std::nullopt;
}

/// An obstacle: an oriented box, thickened on all sides. A sphere is a thickened point.
class Solid {
 public:
  explicit Solid(const Sphere& sphere);
  explicit Solid(const Box& box);

  [[nodiscard]] Surface surface(glm::dvec3 point) const;

  /// Where a ball first touches it on the way from `from` to `from + motion`.
  [[nodiscard]] std::optional<SurfaceContact> sweep(glm::dvec3 from, glm::dvec3 motion,
                                                    double radius) const;

  /// The corners of the axis-aligned box around it.
  [[nodiscard]] glm::dvec3 low() const { return centre_ - extent_; }
  [[nodiscard]] glm::dvec3 high() const { return centre_ + extent_; }

  /// Whether that box comes within `reach` of `point` along every axis.
  [[nodiscard]] bool bounds_overlap(glm::dvec3 point, glm::dvec3 reach) const {
    const glm::dvec3 gap = glm::abs(point - centre_) - (extent_ + reach);
    return std::max({gap.x, gap.y, gap.z}) <= 0;
  }

 private:
  glm::dvec3 centre_;
  glm::dvec3 extent_;
  glm::dvec3 half_size_{0};
  glm::dmat3 axes_{1};
  double thickness_ = 0;
};

}  // namespace homing
