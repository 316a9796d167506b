#pragma once

#include <deque>
#include <map>

#include "viewer/scene/painter.hpp"

namespace homing::viewer {

/// The paths that missiles have just flown. A trail outlives its missile, and fades. Rounds leave
/// none, and in a crowd neither do most of the missiles that do not concern the player.
class Trails {
 public:
  void update(const Frame& frame);
  void draw(Painter& painter, const Frame& frame) const;

  [[nodiscard]] std::size_t size() const { return trails_.size(); }
  [[nodiscard]] bool has(MissileId missile) const { return trails_.contains(missile); }

 private:
  struct Point {
    glm::vec3 at;
    double seconds;
  };
  struct Trail {
    ShotId shot = ShotId::none;
    WeaponIndex weapon = 0;
    float opacity = 1;
    std::deque<Point> points{};  ///< The first moves with the missile.
  };

  void inherit(const Frame& frame, const MissileView& missile);

  std::map<MissileId, Trail> trails_;
};

}  // namespace homing::viewer
