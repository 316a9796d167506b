#pragma once

#include <vector>

#include "viewer/draw/haze.hpp"
#include "viewer/scene/camera.hpp"

namespace homing::viewer {

/// A nebula, a sun and stars, all infinitely far away.
class Sky {
 public:
  Sky();

  void draw(Canvas& canvas, const Camera& camera);

 private:
  struct Star {
    glm::vec3 direction;

    Pixel colour;
  };

  [[nodiscard]] Colour nebula_towards(glm::vec3 direction) const;

  std::vector<Colour> nebula_;  ///< The six faces of a cube.
  std::vector<Star> stars_;
  Haze haze_;
};

/// `count` fixed directions, evenly spread but in no visible pattern.
std::vector<glm::vec3> scattered_directions(std::size_t count);

}  // namespace homing::viewer
