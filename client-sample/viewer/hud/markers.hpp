#pragma once

// The parts of the display that are pinned to things in the world.

#include "viewer/hud/pen.hpp"
#include "viewer/pilot.hpp"
#include "viewer/scene/camera.hpp"

namespace homing::viewer {

/// Names and health over the nearest ships. `hovered` is the one that a click would pick.
void draw_ship_labels(Pen& pen, const Frame& frame, const Camera& camera, ShipId hovered);

/// The crosshair, and brackets on each target or an arrow toward it.
void draw_sights(Pen& pen, const Frame& frame, const Camera& camera, const Pilot& pilot);

/// Warnings of the ships that lock the player and the missiles that chase it, and their marks.
void draw_threats(Pen& pen, const Frame& frame, const Camera& camera);

}  // namespace homing::viewer
