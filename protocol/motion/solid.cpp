#include "motion/solid.hpp"

#include <glm/gtc/quaternion.hpp>

namespace homing {

Solid::Solid(const Sphere& sphere)
    : centre_(sphere.centre), extent_(sphere.radius), thickness_(sphere.radius) {}

Solid::Solid(const Box& box)
    : centre_(box.centre),
      half_size_(glm::abs(glm::dvec3(box.size)) / 2.0),
      axes_(glm::mat3_cast(glm::normalize(glm::dquat(box.rotation)))) {
  extent_ = glm::abs(axes_[0]) * half_size_.x + glm::abs(axes_[1]) * half_size_.y +
            glm::abs(axes_[2]) * half_size_.z;
}

Surface Solid::surface(glm::dvec3 point) const {
  const glm::dvec3 local = (point - centre_) * axes_;
  const glm::dvec3 outside = local - glm::clamp(local, -half_size_, half_size_);
  const double distance = glm::length(outside);
  return {distance - thickness_, distance > 0 ? axes_ * outside * (1 / distance) : glm::dvec3(0)};
}

// The distance to a convex shape is a convex function of the way travelled. So Newton's method
// never steps past the first contact, however thin the shape, and once the distance has stopped
// falling it will not fall again.
std::optional<SurfaceContact> Solid::sweep(glm::dvec3 from, glm::dvec3 motion,
                                           double radius) const {
  // Even a graze halves the way that is left with each step.
  constexpr int kMostSteps = 64;

  double share = 0;
  for (int step = 0; step < kMostSteps; ++step) {
    const Surface nearest = surface(from + motion * share);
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

}  // namespace homing
