#pragma once

#include "viewer/scene/backdrop.hpp"
#include "viewer/scene/explosions.hpp"
#include "viewer/scene/solid.hpp"
#include "viewer/scene/trails.hpp"

namespace homing::viewer {

/// The 3D picture of one level. It draws the world exactly as given: all smoothing is the client
/// library's.
class Renderer {
 public:
  explicit Renderer(const Level& level);
  ~Renderer() { glDeleteProgram(shader_); }

  /// Call once for each frame. `ghosts` is a raw snapshot to outline.
  void draw(Canvas& canvas, const Camera& camera, const Frame& frame, const World& ghosts);

 private:
  struct Hull {
    Solid solid;
    glm::vec3 nozzle;  ///< The right engine's. The left one mirrors it.
  };

  Hull& hull_of(const Frame& frame, ShipId ship);
  void add_ball(const Painter& painter, const Pose& pose, float radius, Colour tint);
  void add_level(const Painter& painter, const Level& level);
  void add_ship(Painter& painter, const Frame& frame, const ShipView& ship);
  void add_missile(Painter& painter, const Frame& frame, const MissileView& missile);

  GLuint shader_ = build_solid_shader();
  Hull jet_{Solid(jet_model()), {0.42F, 0, -1}};
  Hull mech_{Solid(mech_model()), {0.2F, 0.3F, -0.55F}};
  Hull gunship_{Solid(gunship_model()), {0.9F, 0, -0.95F}};
  Hull drone_{Solid(drone_model()), {0, 0, -1}};
  Solid missile_{missile_model()};
  Solid cube_{cube_model()};
  Solid rough_ball_{ball_model(1)};
  Solid ball_{ball_model(3)};
  std::deque<Solid> terrain_;
  Backdrop backdrop_;
  Trails trails_;
  Explosions explosions_;
};

}  // namespace homing::viewer
