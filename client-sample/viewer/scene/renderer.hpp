#pragma once

#include "viewer/scene/explosions.hpp"
#include "viewer/scene/sky.hpp"
#include "viewer/scene/trails.hpp"

namespace homing::viewer {

/// The 3D picture. It draws the world exactly as given: all smoothing is the client library's.
class Renderer {
 public:
  /// Call once for each frame. `ghosts` is a raw snapshot to outline.
  void draw(Canvas& canvas, const Camera& camera, const Frame& frame, const World& ghosts);

 private:
  Sky sky_;
  Trails trails_;
  Explosions explosions_;
  Haze bloom_;
};

}  // namespace homing::viewer
