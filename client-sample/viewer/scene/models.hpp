#pragma once

#include <array>
#include <vector>

#include "viewer/draw/colour.hpp"

namespace homing::viewer {

struct Paint {
  Colour colour{1};
  float tint = 0;  ///< How much of it is the owner's colour instead.
  float glow = 0;  ///< How bright it is without the sun.
};

/// Flat and convex. A triangle repeats a corner.
struct Face {
  std::array<glm::vec3, 4> corners;
  Paint paint;
};

/// Fits in a ball of radius kModelReach, with its nose along +Z.
using Model = std::vector<Face>;

constexpr float kModelReach = 1.8F;

/// Points out of the model. It is not of unit length.
glm::vec3 face_normal(const std::array<glm::vec3, 4>& corners);

const Model& fighter_model();
const Model& drone_model();
const Model& missile_model();

/// Each is for something that is about `pixels` in radius on the screen. The ball has radius 1, and
/// the cube runs from -1 to 1.
const Model& ball_model(float pixels);
const Model& cube_model(float pixels);

}  // namespace homing::viewer
