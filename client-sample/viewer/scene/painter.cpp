#include "viewer/scene/painter.hpp"

#include <cmath>

#include "viewer/scene/palette.hpp"

namespace homing::viewer {
namespace {

constexpr Colour kSunlight{1.0F, 0.9F, 0.78F};
constexpr Colour kSkylight{0.17F, 0.2F, 0.27F};
constexpr Colour kFogColour{0.05F, 0.07F, 0.14F};

/// Lines count as a little nearer than they are, so that a face does not hide its own edges.
constexpr float kLineNearnessBias = 1.012F;

constexpr float kMaxBeamPixels = 7;
constexpr float kMinGlowPixels = 2.2F;
constexpr float kMaxGlowPixels = 220;
constexpr float kMinOutlinedPixels = 7;

Colour shade(const Paint& paint, Colour tint, glm::vec3 normal, glm::vec3 to_eye) {
  const float facing = glm::dot(normal, to_eye);
  const float rim = (1 - facing) * (1 - facing) * (1 - facing);
  const Colour light = kSunlight * std::max(0.0F, glm::dot(normal, kSunward)) +
                       kSkylight * (1 + 0.3F * normal.y + facing) + paint.glow;
  return glm::mix(paint.colour, tint, paint.tint) * light + tint * (0.16F * rim);
}

}  // namespace

void Painter::solid(const Model& model, const Pose& pose, glm::vec3 scale, Colour tint) {
  const float largest = std::max({scale.x, scale.y, scale.z});
  if (!camera_.sees(camera_.to_view(pose.position), largest * kModelReach)) {
    return;
  }
  const bool outlined = pixels(pose.position, largest) > kMinOutlinedPixels;
  const glm::mat3 axes = glm::mat3_cast(pose.rotation);

  for (const Face& part : model) {
    std::array<glm::vec3, 4> corners = part.corners;
    for (glm::vec3& corner : corners) {
      corner = pose.position + axes * (corner * scale);
    }
    const glm::vec3 normal = face_normal(corners);
    const glm::vec3 to_eye = camera_.eye() - (corners[0] + corners[2]) / 2.0F;
    if (!(glm::dot(normal, to_eye) > 0)) {
      continue;
    }

    const float distance = glm::length(to_eye);
    const float fog = distance * distance / (distance * distance + fog_distance_ * fog_distance_);
    const Colour colour = glm::mix(
        shade(part.paint, tint, glm::normalize(normal), to_eye / distance), kFogColour, fog);
    for (glm::vec3& corner : corners) {
      corner = camera_.to_view(corner);
    }
    face(corners, colour);

    // Smooth lines over the edges hide the steps of the filled pixels.
    const Pixel edge = to_pixel(colour * 1.1F + tint * (0.07F * (1 - fog)));
    for (std::size_t i = 0; outlined && i < corners.size(); ++i) {
      view_line({corners[i]}, {corners[(i + 1) % corners.size()]}, edge, Blend::cover);
    }
  }
}

void Painter::face(const std::array<glm::vec3, 4>& corners, Colour colour) {
  std::array<glm::vec2, 8> outline{};
  std::size_t count = 0;
  glm::vec3 from = corners.back();
  for (const glm::vec3 to : corners) {
    if ((from.z < kNearPlane) != (to.z < kNearPlane)) {
      outline[count++] =
          camera_.to_screen(glm::mix(from, to, (kNearPlane - from.z) / (to.z - from.z)));
    }
    if (to.z >= kNearPlane) {
      outline[count++] = camera_.to_screen(to);
    }
    from = to;
  }
  if (count < 3) {
    return;
  }

  // The face's plane is dot(normal, point) = 1. Dividing by point.z gives the nearness.
  const glm::vec3 outward = face_normal(corners);
  const glm::vec3 normal = outward / glm::dot(outward, corners[0]);
  const glm::vec2 slope = glm::vec2(normal.x, -normal.y) / camera_.focal_length();
  canvas_.polygon(std::span(outline).first(count),
                  {slope, normal.z - glm::dot(slope, camera_.centre())}, to_pixel(colour));
}

void Painter::beam(BeamEnd from, BeamEnd to, Pixel colour) {
  from.at = camera_.to_view(from.at);
  to.at = camera_.to_view(to.at);
  view_line(from, to, colour, Blend::add);
}

void Painter::view_line(BeamEnd from, BeamEnd to, Pixel colour, Blend blend) {
  if (from.at.z < to.at.z) {
    std::swap(from, to);
  }
  if (from.at.z <= kNearPlane) {
    return;
  }
  if (to.at.z < kNearPlane) {
    to.at = glm::mix(from.at, to.at, (kNearPlane - from.at.z) / (to.at.z - from.at.z));
  }

  const auto on_screen = [this](const BeamEnd& end) {
    const float nearness = 1 / end.at.z;
    const float width =
        std::clamp(end.width * camera_.focal_length() * nearness, 1.0F, kMaxBeamPixels);
    return LineEnd{camera_.to_screen(end.at), end.strength, width, nearness * kLineNearnessBias};
  };
  canvas_.line(on_screen(from), on_screen(to), colour, blend);
}

void Painter::glow(glm::vec3 centre, float radius, Colour colour) {
  const glm::vec3 view = camera_.to_view(centre);
  if (view.z < kNearPlane) {
    return;
  }
  const float size = radius * camera_.focal_length() / view.z;
  const float nearness = 1 / std::max(view.z - radius / 2, kNearPlane);
  if (size < kMinGlowPixels) {
    const float brightness = std::max(size / kMinGlowPixels, 0.55F);
    canvas_.spark(camera_.to_screen(view), nearness, to_pixel(colour * brightness));
  } else {
    canvas_.glow(camera_.to_screen(view), std::min(size, kMaxGlowPixels), nearness,
                 to_pixel(colour));
  }
}

void Painter::ring(const Pose& pose, float radius, float width, Colour colour) {
  const int sides = static_cast<int>(std::clamp(pixels(pose.position, radius), 8.0F, 48.0F));
  const auto point = [&](int side) {
    const float angle = glm::two_pi<float>() * static_cast<float>(side) / static_cast<float>(sides);
    return BeamEnd{
        pose.position + pose.rotation * glm::vec3(std::cos(angle), std::sin(angle), 0) * radius, 1,
        width};
  };
  for (int side = 0; side < sides; ++side) {
    beam(point(side), point(side + 1), to_pixel(colour));
  }
}

}  // namespace homing::viewer
