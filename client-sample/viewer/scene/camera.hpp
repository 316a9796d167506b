#pragma once

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>
#include <optional>

#include "motion/trig.hpp"
#include "viewer/scene/frame.hpp"

namespace homing::viewer {

/// Maps the world to pixels. In view space, as on a ship, +X is right, +Y is up and +Z is ahead.
class Camera {
 public:
  Camera(const Pose& pose, glm::ivec2 screen_size, float near_plane = 0.1F);

  [[nodiscard]] glm::vec3 eye() const { return eye_; }
  [[nodiscard]] float near_plane() const { return near_plane_; }

  /// The pixels that one metre covers at a depth of one metre.
  [[nodiscard]] float focal_length() const { return focal_length_; }

  [[nodiscard]] glm::vec3 turn_to_view(glm::vec3 direction) const { return direction * axes_; }
  [[nodiscard]] glm::vec3 to_view(glm::vec3 point) const { return turn_to_view(point - eye_); }

  [[nodiscard]] glm::vec2 to_screen(glm::vec3 view) const {
    return centre_ + glm::vec2(view.x, -view.y) * (focal_length_ / view.z);
  }

  /// Empty behind the camera.
  [[nodiscard]] std::optional<glm::vec2> project(glm::vec3 point) const;

  /// From an offset from the eye to OpenGL's clip space. It has no far plane.
  [[nodiscard]] glm::mat4 lens() const;

  /// Whether any of a ball, in view space, may be on the screen.
  [[nodiscard]] bool sees(glm::vec3 view, float radius) const {
    const glm::vec2 outside = glm::abs(glm::vec2(view)) - slope_ * view.z;
    return view.z + radius > near_plane_ && outside.x < radius * secant_.x &&
           outside.y < radius * secant_.y;
  }

 private:
  glm::vec3 eye_;
  glm::mat3 axes_;
  float near_plane_;
  glm::vec2 centre_;
  float focal_length_;
  glm::vec2 slope_;  ///< Of the sides of the view.
  glm::vec2 secant_;
};

/// The ship under a pixel, other than the player's own. Distant ships are easier to hit than their
/// size would make them.
ShipId pick_ship(const Frame& frame, const Camera& camera, glm::vec2 pixel);

/// Where the chase camera settles behind a ship.
Pose chase_pose(const Pose& ship, float radius);

/// Moves the camera: behind the player's ship, or in orbit around a ship or the arena. It stays
/// out of obstacles.
class CameraRig {
 public:
  void toggle_orbit() { orbiting_ = !orbiting_; }

  /// For a spectator. With none the camera circles the whole arena.
  void follow(ShipId ship);
  [[nodiscard]] ShipId followed() const { return followed_; }

  void drag(glm::vec2 pixels);
  void zoom(float steps);

  Camera update(const Frame& frame, float elapsed_seconds, glm::ivec2 screen_size);

 private:
  Pose chase(const Frame& frame, float elapsed_seconds);
  Pose orbit(const Frame& frame, ShipId watched, float elapsed_seconds);

  bool orbiting_ = false;
  bool dragged_ = false;
  ShipId followed_ = ShipId::none;
  float yaw_ = 0.6F;
  float pitch_ = 0.3F;
  float zoom_ = 1;
  float distance_ = 0;
  Pose subject_;                       ///< Lags behind what is watched.
  std::optional<std::uint32_t> life_;  ///< Of the ship being chased.
};

}  // namespace homing::viewer
