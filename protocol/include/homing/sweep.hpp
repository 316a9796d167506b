#pragma once

// How a game that embeds the missiles stops them with its own physics.

#include <functional>
#include <glm/ext/vector_float3.hpp>
#include <span>

#include "homing/ids.hpp"

namespace homing {

/// A straight line to test against the scenery.
struct Sweep {
  glm::vec3 from{0};
  glm::vec3 to{0};  ///< It may equal `from`.

  /// The missile that flew along it in this tick. none for a line of sight: from a shooter to its
  /// target or its muzzle, or from a blast to what it might catch.
  MissileId missile = MissileId::none;

  /// The answer: the share of the way, from 0 to 1, at which the line first meets something. Any
  /// other value means that it is clear.
  float share = -1;
};

/// Answers a batch of at most 256 sweeps.
using SweepFunction = std::function<void(std::span<Sweep>)>;

}  // namespace homing
