#pragma once

#include <span>

#include "level/formats.hpp"

namespace homing {

/// Cutting a face up can take the cube of this in steps.
constexpr std::size_t kMaxFaceCorners = 4096;

/// Adds triangles that cover a face of three or more corners, which may be concave and need not be
/// quite flat. tinyobjloader's own would cover the notches of some.
void triangulate(std::span<const glm::vec3> corners, LooseTriangles& triangles);

}  // namespace homing
