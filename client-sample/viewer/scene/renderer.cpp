#include "viewer/scene/renderer.hpp"

#include <cmath>

#include "viewer/scene/level.hpp"
#include "viewer/scene/palette.hpp"

namespace homing::viewer {
namespace {

constexpr float kMissileHalfLength = 0.17F;
constexpr float kMinMissileBodyPixels = 4;
constexpr float kOutlineScale = 1.03F;  // Just clear of a solid object's faces.
constexpr float kOutlineWidth = 0.05F;
constexpr float kGhostMissileRadius = 0.3F;
constexpr Colour kGhostColour{0.3F, 0.75F, 0.45F};

bool is_fighter(const Frame& frame, ShipId ship) {
  const RosterEntry* entry = frame.entry(ship);
  return entry != nullptr && entry->is_player;
}

void draw_hulls(Painter& painter, const Frame& frame) {
  for (const ShipView& ship : frame.world.ships) {
    const float radius = frame.radius(ship.id);
    const Colour colour = ship_colour(frame, ship.id);
    if (!frame.is_object(ship.id)) {
      painter.solid(is_fighter(frame, ship.id) ? fighter_model() : drone_model(), ship.pose,
                    glm::vec3(radius), colour);
    } else if (frame.traits(ship.id).solid) {
      painter.solid(ball_model(painter.pixels(ship.pose.position, radius)), ship.pose,
                    glm::vec3(radius), colour);
    }
  }
}

/// Three hoops, which hide nothing from a ship that is inside them.
void draw_object_outlines(Painter& painter, const Frame& frame) {
  for (const ShipView& ship : frame.world.ships) {
    if (!frame.is_object(ship.id)) {
      continue;
    }
    for (const glm::vec3 axis : {glm::vec3(1, 0, 0), glm::vec3(0, 1, 0), glm::vec3(0, 0, 1)}) {
      const glm::quat turned = ship.pose.rotation * glm::angleAxis(glm::half_pi<float>(), axis);
      painter.ring({ship.pose.position, turned}, frame.radius(ship.id) * kOutlineScale,
                   kOutlineWidth, ship_colour(frame, ship.id) * 0.7F);
    }
  }
}

void draw_engines(Painter& painter, const Frame& frame) {
  for (const ShipView& ship : frame.world.ships) {
    if (frame.is_object(ship.id)) {
      continue;
    }
    const float radius = frame.radius(ship.id);
    const Colour colour = ship_colour(frame, ship.id);
    const float flicker =
        0.06F * static_cast<float>(std::sin(frame.seconds * 47 + static_cast<double>(ship.id)));
    const float thrust =
        std::min(glm::length(ship.velocity) / std::max(frame.room.ship.speed, 0.1F), 1.0F) *
        (1 + flicker);

    const auto draw_engine = [&](float side) {
      const glm::vec3 nozzle =
          ship.pose.position + ship.pose.rotation * glm::vec3(side, 0, -1) * radius;
      const glm::vec3 tip = nozzle - nose_of(ship.pose.rotation) * (radius * 2.4F * thrust);
      painter.beam({nozzle, 0.9F, radius * 0.14F}, {tip, 0, radius * 0.03F}, to_pixel(colour));
      painter.glow(nozzle, radius * (0.3F + 0.2F * thrust), colour * 0.8F);
      painter.glow(nozzle, radius * (0.12F + 0.08F * thrust), kWhite);
    };
    if (is_fighter(frame, ship.id)) {
      draw_engine(-0.42F);
      draw_engine(0.42F);
    } else {
      draw_engine(0);
    }
  }
}

void draw_missile_bodies(Painter& painter, const Frame& frame) {
  for (const MissileView& missile : frame.world.missiles) {
    if (missile.opacity > 0 &&
        painter.pixels(missile.pose.position, kMissileHalfLength) > kMinMissileBodyPixels) {
      // A solid cannot be translucent, so one that fades in grows instead.
      const MissileLook look = missile_look(frame.room, missile.weapon);
      painter.solid(missile_model(), missile.pose,
                    glm::vec3(kMissileHalfLength * look.size * missile.opacity), look.colour);
    }
  }
}

void draw_missile_flames(Painter& painter, const Frame& frame) {
  const Camera& camera = painter.camera();
  for (const MissileView& missile : frame.world.missiles) {
    if (missile.opacity <= 0 || !camera.sees(camera.to_view(missile.pose.position), 1)) {
      continue;
    }
    const MissileLook look = missile_look(frame.room, missile.weapon);
    const float length = kMissileHalfLength * look.size;
    const glm::vec3 tail = missile.pose.position - nose_of(missile.pose.rotation) * length;
    if (painter.pixels(tail, length) < 1.5F) {
      painter.glow(tail, length * 2, (look.colour + 0.35F) * missile.opacity);
    } else {
      painter.glow(tail, length * 1.7F, look.colour * (0.8F * missile.opacity));
      painter.glow(tail, length * 0.65F, kWhite * missile.opacity);
    }
  }
}

void draw_ghosts(Painter& painter, const Frame& frame, const World& ghosts) {
  const glm::quat level = glm::angleAxis(glm::half_pi<float>(), glm::vec3(1, 0, 0));
  for (const ShipView& ship : ghosts.ships) {
    const float radius = frame.radius(ship.id) * 1.4F;
    painter.ring(ship.pose, radius, 0, kGhostColour);
    painter.ring({ship.pose.position, ship.pose.rotation * level}, radius, 0, kGhostColour);
    painter.beam({ship.pose.position},
                 {ship.pose.position + nose_of(ship.pose.rotation) * (2 * radius)},
                 to_pixel(kGhostColour));
  }
  for (const MissileView& missile : ghosts.missiles) {
    if (painter.pixels(missile.pose.position, kGhostMissileRadius) > kMinMissileBodyPixels) {
      painter.ring(missile.pose, kGhostMissileRadius, 0, kGhostColour);
    } else {
      painter.glow(missile.pose.position, kGhostMissileRadius, kGhostColour);
    }
  }
}

}  // namespace

void Renderer::draw(Canvas& canvas, const Camera& camera, const Frame& frame, const World& ghosts) {
  trails_.update(frame);
  explosions_.update(frame);

  Painter painter(canvas, camera, frame.room.level.size * 1.6F);
  sky_.draw(canvas, camera);
  draw_obstacles(painter, frame.room.level);
  draw_hulls(painter, frame);
  draw_missile_bodies(painter, frame);

  draw_bounds(painter, frame.room.level);
  draw_dust(painter, frame.room.ship.radius);
  draw_engines(painter, frame);
  draw_object_outlines(painter, frame);
  trails_.draw(painter, frame);
  draw_missile_flames(painter, frame);
  explosions_.draw(painter, frame);
  draw_ghosts(painter, frame, ghosts);

  bloom_.bloom_from(canvas);
  bloom_.draw(canvas, Blend::add);
}

}  // namespace homing::viewer
