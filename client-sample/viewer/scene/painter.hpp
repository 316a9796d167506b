#pragma once

#include "viewer/draw/canvas.hpp"
#include "viewer/scene/camera.hpp"

namespace homing::viewer {

struct BeamEnd {
  glm::vec3 at{0};
  float strength = 1;
  float width = 0;  ///< In metres. A beam is never drawn thinner than a pixel.
};

/// Draws the world's lights, as a camera sees them.
class Painter {
 public:
  Painter(Canvas& canvas, const Camera& camera) : canvas_(canvas), camera_(camera) {}

  [[nodiscard]] const Camera& camera() const { return camera_; }

  /// How large a length at `point` looks.
  [[nodiscard]] float pixels(glm::vec3 point, float metres) const {
    return metres * camera_.focal_length() /
           std::max(glm::distance(point, camera_.eye()), camera_.near_plane());
  }

  void beam(BeamEnd from, BeamEnd to, Colour colour);

  /// Never smaller than a spark, and dimmer once it would be.
  void glow(glm::vec3 centre, float radius, Colour colour);

  /// A circle of light in the plane of `pose`'s X and Y.
  void ring(const Pose& pose, float radius, float width, Colour colour);

 private:
  Canvas& canvas_;
  const Camera& camera_;
};

/// One of a few thousand fixed directions, evenly spread but in no visible pattern.
glm::vec3 scattered_direction(std::size_t number);

}  // namespace homing::viewer
