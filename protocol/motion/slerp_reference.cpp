#include "motion/slerp_reference.hpp"

#include <cmath>
#include <glm/gtc/quaternion.hpp>

namespace homing {

Pose slerp_reference(const Pose& pose, glm::vec3 target, float speed, float turn_rate, float dt) {
  const glm::vec3 forward(0, 0, 1);
  const glm::vec3 line = target - pose.position;
  glm::quat rotation = pose.rotation;

  if (glm::length(line) > 1e-6F) {
    const glm::vec3 direction = glm::normalize(line);
    const glm::vec3 nose = rotation * forward;
    const float off =
        std::atan2(glm::length(glm::cross(nose, direction)), glm::dot(nose, direction));
    const float allowed = glm::radians(turn_rate) * dt;

    const bool vertical = direction.x * direction.x + direction.z * direction.z <= 1e-12F;
    const glm::vec3 up = vertical ? glm::vec3(0, 0, -direction.y) : glm::vec3(0, 1, 0);
    const glm::vec3 right = glm::normalize(glm::cross(up, direction));
    const glm::quat wanted(glm::mat3(right, glm::cross(direction, right), direction));

    rotation =
        off <= allowed ? wanted : glm::normalize(glm::slerp(rotation, wanted, allowed / off));
  }
  return {pose.position + rotation * forward * (speed * dt), rotation};
}

}  // namespace homing
