#include "viewer/scene/renderer.hpp"

#include <cmath>

#include "viewer/scene/palette.hpp"

namespace homing::viewer {
namespace {

constexpr float kMinBodyPixels = 4;
constexpr float kRoundStreakSeconds = 0.03F;
constexpr Colour kObstacleTint{0.35F, 0.65F, 1};
constexpr Colour kGhostColour{0.3F, 0.75F, 0.45F};

/// From -1 to 1, and different for each `id`.
float flicker(const Frame& frame, auto id) {
  return static_cast<float>(std::sin(frame.seconds * 47 + static_cast<std::uint16_t>(id)));
}

/// Three hoops, which hide nothing from a ship that is inside them.
void draw_hoops(Painter& painter, const Pose& pose, float radius, float width, Colour colour) {
  for (const glm::vec3 axis : {glm::vec3(1, 0, 0), glm::vec3(0, 1, 0), glm::vec3(0, 0, 1)}) {
    const glm::quat turned = pose.rotation * glm::angleAxis(glm::half_pi<float>(), axis);
    painter.ring({pose.position, turned}, radius, width, colour);
  }
}

void draw_ghosts(Painter& painter, const Frame& frame, const World& ghosts) {
  for (const ShipView& ship : ghosts.ships) {
    const float radius = frame.radius(ship.id) * 1.4F;
    const glm::vec3 nose = ship.pose.position + nose_of(ship.pose.rotation) * (2 * radius);
    draw_hoops(painter, ship.pose, radius, 0, kGhostColour);
    painter.beam({ship.pose.position}, {nose}, kGhostColour);
  }
  const float radius = 0.6F * room_unit(frame.room);
  for (const MissileView& missile : ghosts.missiles) {
    if (painter.pixels(missile.pose.position, radius) > kMinBodyPixels) {
      painter.ring(missile.pose, radius, 0, kGhostColour);
    } else {
      painter.glow(missile.pose.position, radius, kGhostColour);
    }
  }
}

}  // namespace

Renderer::Renderer(const Level& level) : backdrop_(level) {
  if (level.mesh) {
    for (const Model& tile : terrain_models(*level.mesh)) {
      terrain_.emplace_back(tile);
    }
  }
}

void Renderer::draw(Canvas& canvas, const Camera& camera, const Frame& frame, const World& ghosts) {
  trails_.update(frame);
  explosions_.update(frame);

  Painter painter(canvas, camera);
  backdrop_.draw(canvas, camera, frame.room);
  add_level(painter, frame.room.level);
  for (const ShipView& ship : frame.world.ships) {
    add_ship(painter, frame, ship);
  }
  for (const MissileView& missile : frame.world.missiles) {
    add_missile(painter, frame, missile);
  }
  trails_.draw(painter, frame);
  explosions_.draw(painter, frame);
  draw_ghosts(painter, frame, ghosts);

  // Nothing is drawn yet. Solids go first, to hide the lights and the sky behind them.
  const float fog_distance = frame.room.level.size * (terrain_.empty() ? 1.6F : 0.65F) +
                             std::max(0.0F, glm::length(camera.eye()) - frame.room.level.size / 2);
  Lighting lighting{backdrop_.fog(), fog_distance, 4 * room_unit(frame.room)};
  if (const ShipView* own = frame.ship(frame.own)) {
    lighting.caster = {own->pose.position, frame.radius(frame.own)};
  }
  use_solid_shader(shader_, camera, lighting);
  for (Solid* solid : {&jet_.solid, &mech_.solid, &gunship_.solid, &drone_.solid, &missile_, &cube_,
                       &ball_, &rough_ball_}) {
    solid->draw();
  }
  for (Solid& tile : terrain_) {
    tile.draw();
  }
  canvas.flush();
}

/// What a ship can do decides how it looks.
Renderer::Hull& Renderer::hull_of(const Frame& frame, ShipId ship) {
  const RosterEntry* entry = frame.entry(ship);
  if (entry == nullptr || (!entry->is_player && entry->ship_class == 0)) {
    return drone_;
  }
  if (frame.spec(ship).strafe_speed == 0) {
    return jet_;
  }
  return frame.spec(ship).gravity > 0 ? mech_ : gunship_;
}

void Renderer::add_ball(const Painter& painter, const Pose& pose, float radius, Colour tint) {
  Solid& ball = painter.pixels(pose.position, radius) > 10 ? ball_ : rough_ball_;
  ball.add(painter.camera(), pose, glm::vec3(radius), tint);
}

void Renderer::add_level(const Painter& painter, const Level& level) {
  for (const Sphere& sphere : level.spheres) {
    add_ball(painter, {sphere.centre}, sphere.radius, kObstacleTint);
  }
  for (const Box& box : level.boxes) {
    cube_.add(painter.camera(), {box.centre, box.rotation}, box.size / 2.0F, kObstacleTint);
  }
  for (Solid& tile : terrain_) {
    tile.add(painter.camera(), {}, glm::vec3(1), kWhite);
  }
}

void Renderer::add_ship(Painter& painter, const Frame& frame, const ShipView& ship) {
  const float radius = frame.radius(ship.id);
  const Colour colour = ship_colour(frame, ship.id);
  if (frame.is_object(ship.id)) {
    if (frame.traits(ship.id).solid) {
      add_ball(painter, ship.pose, radius, colour);
    }
    draw_hoops(painter, ship.pose, radius * 1.03F, 0.1F * room_unit(frame.room), colour * 0.7F);
    return;
  }

  Hull& hull = hull_of(frame, ship.id);
  hull.solid.add(painter.camera(), ship.pose, glm::vec3(radius), colour);

  // A boost, being faster than the ship's own speed, makes the flames longer still.
  const glm::vec3 nose = nose_of(ship.pose.rotation);
  const float pace = glm::dot(ship.velocity, nose) / std::max(frame.spec(ship.id).speed, 0.1F);
  const float thrust = std::clamp(pace, 0.0F, 1.7F) * (1 + 0.06F * flicker(frame, ship.id));
  for (const float side : {-1.0F, 1.0F}) {
    const glm::vec3 nozzle =
        ship.pose.position + ship.pose.rotation * (hull.nozzle * glm::vec3(side, 1, 1)) * radius;
    const glm::vec3 tip = nozzle - nose * (radius * 2.4F * thrust);
    painter.beam({nozzle, 0.9F, radius * 0.14F}, {tip, 0, radius * 0.03F}, colour);
    painter.glow(nozzle, radius * (0.36F + 0.25F * thrust), colour * 0.7F);
    painter.glow(nozzle, radius * (0.14F + 0.08F * thrust), kWhite);
  }
}

void Renderer::add_missile(Painter& painter, const Frame& frame, const MissileView& missile) {
  if (missile.opacity <= 0) {
    return;
  }
  const auto [full_colour, size, shape] = missile_look(frame.room, missile.weapon);
  const Colour colour = full_colour * missile.opacity;
  const Colour white(missile.opacity);
  const glm::vec3 at = missile.pose.position;
  const glm::vec3 nose = nose_of(missile.pose.rotation);
  const float length = 0.34F * size;
  const float pixels = painter.pixels(at, length);

  if (shape == Shape::flare) {
    const float blaze = size * (1 + 0.2F * flicker(frame, missile.id));
    painter.glow(at, 2.2F * blaze, colour * 0.55F);
    painter.glow(at, 0.7F * blaze, white * 1.5F);
    for (int ray = 0; pixels > 1 && ray < 8; ++ray) {
      const glm::vec3 way = scattered_direction(static_cast<std::size_t>(frame.seconds * 20) + ray);
      painter.beam({at}, {at + way * (2 * blaze), 0}, colour);
    }
  } else if (shape == Shape::round) {
    const float streak = std::max(missile.speed * kRoundStreakSeconds, length);
    painter.beam({at, 1, 0.1F * size}, {at - nose * streak, 0.2F}, colour + white * 0.4F);
    painter.glow(at, 0.15F * size, colour);
  } else if (pixels < 1.5F) {
    painter.glow(at, 2 * length, colour + white * 0.35F);
  } else {
    const glm::vec3 tail = at - nose * length;
    painter.glow(tail, 2.6F * length, colour * 0.7F);
    painter.glow(tail, 0.8F * length, white * 1.2F);
    if (!trails_.has(missile.id)) {
      painter.beam({tail, 0.8F, 0.1F * size}, {tail - nose * (missile.speed * 0.2F), 0}, colour);
    }
    if (pixels > kMinBodyPixels) {
      // A solid cannot be translucent, so one that fades in grows instead.
      missile_.add(painter.camera(), missile.pose, glm::vec3(length * missile.opacity),
                   full_colour);
    }
  }
}

}  // namespace homing::viewer
