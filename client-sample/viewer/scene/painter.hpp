#pragma once

#include "viewer/draw/canvas.hpp"
#include "viewer/scene/camera.hpp"
#include "viewer/scene/models.hpp"

namespace homing::viewer {

struct BeamEnd {
  glm::vec3 at{0};
  float strength = 1;
  float width = 0;  ///< In metres. A beam is never drawn thinner than a pixel.
};

/// Draws things of the world, as a camera sees them. Draw all solids before any light.
class Painter {
 public:
  /// Solids are half lost in fog at `fog_distance`.
  Painter(Canvas& canvas, const Camera& camera, float fog_distance)
      : canvas_(canvas), camera_(camera), fog_distance_(fog_distance) {}

  [[nodiscard]] const Camera& camera() const { return camera_; }

  /// How large a length at `point` looks.
  [[nodiscard]] float pixels(glm::vec3 point, float metres) const {
    return metres * camera_.focal_length() /
           std::max(glm::distance(point, camera_.eye()), kNearPlane);
  }

  void solid(const Model& model, const Pose& pose, glm::vec3 scale, Colour tint);

  void beam(BeamEnd from, BeamEnd to, Pixel colour);

  /// Never smaller than a spark, and dimmer once it would be.
  void glow(glm::vec3 centre, float radius, Colour colour);

  /// A circle of light in the plane of `pose`'s X and Y.
  void ring(const Pose& pose, float radius, float width, Colour colour);

 private:
  void face(const std::array<glm::vec3, 4>& corners, Colour colour);
  void view_line(BeamEnd from, BeamEnd to, Pixel colour, Blend blend);

  Canvas& canvas_;
  const Camera& camera_;
  float fog_distance_;
};

}  // namespace homing::viewer
