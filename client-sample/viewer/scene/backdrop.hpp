#pragma once

#include "viewer/scene/models.hpp"
#include "viewer/scene/painter.hpp"

namespace homing::viewer {

/// What is seen but never touched: the sky, the grid on the arena's walls, and dust. A level with a
/// mesh has an evening sky, and any other is in space.
class Backdrop {
 public:
  explicit Backdrop(const Level& level);

  /// What distant solids fade to.
  [[nodiscard]] Colour fog() const;

  void draw(Canvas& canvas, const Camera& camera, const RoomSpec& room) const;

 private:
  void draw_sky(Canvas& canvas, const Camera& camera) const;

  bool has_air_;
  Model dome_ = ball_model(5);
};

}  // namespace homing::viewer
