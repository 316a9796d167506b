#include "viewer/scene/camera.hpp"

#include <cmath>
#include <limits>

namespace homing::viewer {
namespace {

constexpr float kHalfViewTangent = 0.62F;  // About 64 degrees across the screen's shorter side.
constexpr float kPickSlackRadians = 0.04F;
constexpr float kRadiansPerDraggedPixel = 0.006F;
constexpr float kIdleOrbitRadiansPerSecond = 0.04F;

/// The share of a gap that closes in this time, whatever the frame rate.
float eased(float per_second, float elapsed_seconds) {
  return 1 - std::exp(-per_second * elapsed_seconds);
}

}  // namespace

Camera::Camera(const Pose& pose, glm::ivec2 screen_size, float near_plane)
    : eye_(pose.position),
      axes_(glm::mat3_cast(pose.rotation)),
      near_plane_(near_plane),
      centre_(glm::vec2(screen_size) / 2.0F),
      focal_length_(std::min(centre_.x, centre_.y) / kHalfViewTangent),
      slope_(centre_ / focal_length_),
      secant_(glm::sqrt(slope_ * slope_ + 1.0F)) {}

std::optional<glm::vec2> Camera::project(glm::vec3 point) const {
  const glm::vec3 view = to_view(point);
  return view.z >= near_plane_ ? std::optional(to_screen(view)) : std::nullopt;
}

glm::mat4 Camera::lens() const {
  const glm::mat4 perspective(1 / slope_.x, 0, 0, 0, 0, 1 / slope_.y, 0, 0, 0, 0, 1, 1, 0, 0,
                              -2 * near_plane_, 0);
  return perspective * glm::mat4(glm::transpose(axes_));
}

ShipId pick_ship(const Frame& frame, const Camera& camera, glm::vec2 pixel) {
  ShipId picked = ShipId::none;
  std::pair best{std::numeric_limits<float>::max(), 0.0F};
  for (const ShipView& ship : frame.world.ships) {
    const glm::vec3 view = camera.to_view(ship.pose.position);
    if (frame.is_own(ship.id) || !frame.traits(ship.id).lockable || view.z < camera.near_plane()) {
      continue;
    }
    const float off_centre = glm::distance(camera.to_screen(view), pixel) / camera.focal_length();
    const float miss = std::max(0.0F, off_centre - frame.radius(ship.id) / view.z);
    if (miss <= kPickSlackRadians && std::pair(miss, view.z) < best) {
      best = {miss, view.z};
      picked = ship.id;
    }
  }
  return picked;
}

Pose chase_pose(const Pose& ship, float radius) {
  return {ship.position + ship.rotation * glm::vec3(0, 2.3F, -7.2F) * radius, ship.rotation};
}

void CameraRig::follow(ShipId ship) {
  if (ship != followed_) {
    followed_ = ship;
    zoom_ = 1;
  }
}

void CameraRig::drag(glm::vec2 pixels) {
  orbiting_ = true;
  dragged_ = true;
  yaw_ += pixels.x * kRadiansPerDraggedPixel;
  pitch_ = std::clamp(pitch_ + pixels.y * kRadiansPerDraggedPixel, -1.5F, 1.5F);
}

void CameraRig::zoom(float steps) {
  zoom_ = std::clamp(zoom_ * std::pow(0.87F, steps), followed_ == ShipId::none ? 0.1F : 0.3F, 8.0F);
}

Camera CameraRig::update(const Frame& frame, float elapsed_seconds, glm::ivec2 screen_size) {
  if (frame.entry(followed_) == nullptr) {
    follow(ShipId::none);
  }
  const ShipId watched = frame.own != ShipId::none ? frame.own : followed_;
  Pose pose = orbiting_ || frame.own == ShipId::none ? orbit(frame, watched, elapsed_seconds)
                                                     : chase(frame, elapsed_seconds);

  // The picture's nearest corners are well within this of the eye, so no wall cuts them.
  const float clearance =
      watched != ShipId::none ? frame.radius(watched) / 2 : frame.room.level.size / 400;
  if (watched != ShipId::none) {
    const ShipView* ship = frame.ship(watched);
    const glm::vec3 from = ship != nullptr ? ship->pose.position : subject_.position;
    pose.position =
        glm::mix(from, pose.position, frame.clear_share(from, pose.position, clearance));
  } else if (frame.obstacles != nullptr) {
    // Obstacles may well hide the arena's centre, so this view only backs out of them.
    for (int step = 0; step < 200 && frame.obstacles->overlaps(pose.position, clearance); ++step) {
      pose.position -= nose_of(pose.rotation) * (2 * clearance);
    }
  }
  return {pose, screen_size, clearance * 0.4F};
}

Pose CameraRig::chase(const Frame& frame, float elapsed_seconds) {
  // Without a ship the camera stays where it was, to show the wreck.
  if (const ShipView* ship = frame.ship(frame.own)) {
    const float turn = life_ == ship->life ? eased(5, elapsed_seconds) : 1;
    subject_ = {ship->pose.position,
                glm::normalize(glm::slerp(subject_.rotation, ship->pose.rotation, turn))};
    life_ = ship->life;
  }
  return chase_pose(subject_, frame.radius(frame.own) * std::max(zoom_, 0.5F));
}

Pose CameraRig::orbit(const Frame& frame, ShipId watched, float elapsed_seconds) {
  life_.reset();
  if (!dragged_) {
    yaw_ += kIdleOrbitRadiansPerSecond * elapsed_seconds;
  }

  const ShipView* ship = frame.ship(watched);
  if (ship != nullptr) {
    subject_.position += ship->velocity * elapsed_seconds;  // Or a fast ship would outrun the view.
  }
  const glm::vec3 resting = watched == ShipId::none ? glm::vec3(0) : subject_.position;
  const float distance = zoom_ * (watched == ShipId::none ? frame.room.level.size * 0.85F
                                                          : frame.radius(watched) * 18);

  const float share = distance_ > 0 ? eased(6, elapsed_seconds) : 1;
  subject_.position =
      glm::mix(subject_.position, ship != nullptr ? ship->pose.position : resting, share);
  distance_ = glm::mix(distance_, distance, share);

  const glm::quat rotation =
      glm::angleAxis(yaw_, glm::vec3(0, 1, 0)) * glm::angleAxis(pitch_, glm::vec3(1, 0, 0));
  return {subject_.position - rotation * glm::vec3(0, 0, distance_), rotation};
}

}  // namespace homing::viewer
