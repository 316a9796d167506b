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

std::optional<SurfaceContact> Solid::sweep(glm::dvec3 from, glm::dvec3 motion,
                                           double radius) const {
  return sweep_convex(*this, from, motion, radius, 0);
}

}  // namespace homing
