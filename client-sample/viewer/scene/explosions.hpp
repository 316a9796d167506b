#pragma once

#include <deque>
#include <vector>

#include "viewer/scene/painter.hpp"

namespace homing::viewer {

struct Explosion {
  glm::vec3 position{0};
  ShipId ship = ShipId::none;  ///< It rides on this ship, at `offset`, for as long as that lives.
  glm::vec3 offset{0};
  Colour colour{1};
  float radius = 1;
  int sparks = 0;
  double started = 0;
  float seconds = 1;
  bool fiery = true;
  std::size_t seed = 0;
};

/// Turns the world's events into explosions, and keeps them until they have faded.
class Explosions {
 public:
  void update(const Frame& frame);
  void draw(Painter& painter, const Frame& frame) const;

  [[nodiscard]] const std::deque<Explosion>& all() const { return explosions_; }

 private:
  void add(const Frame& frame, const Event& event);
  [[nodiscard]] const ShipView* as_drawn(const Frame& frame, ShipId ship) const;

  std::deque<Explosion> explosions_;
  std::vector<ShipView> previous_ships_;
  std::size_t added_ = 0;
};

}  // namespace homing::viewer
