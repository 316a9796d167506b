#pragma once

#include "viewer/scene/painter.hpp"

namespace homing::viewer {

void draw_obstacles(Painter& painter, const Level& level);

/// The floor's grid, the arena's edges, and the walls: dots from afar, and a grid from near.
void draw_bounds(Painter& painter, const Level& level);

/// Specks that hang in space around the camera, and show its motion.
void draw_dust(Painter& painter, float ship_radius);

}  // namespace homing::viewer
