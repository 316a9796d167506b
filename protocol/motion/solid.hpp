#pragma once

#include <algorithm>
#include <glm/common.hpp>
#include <glm/ext/matrix_double3x3.hpp>
#include <glm/ext/vector_double3.hpp>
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
