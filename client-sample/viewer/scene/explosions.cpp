#include "viewer/scene/explosions.hpp"

#include "viewer/scene/palette.hpp"

namespace homing::viewer {
namespace {

constexpr std::size_t kMaxExplosions = 2048;
constexpr int kFireballs = 5;

void draw_explosion(Painter& painter, const Explosion& blast, float age) {
  const float left = 1 - age;
  const float grown = 1 - left * left * left;
  const float flash = left * left * left * left;
  painter.glow(blast.position, blast.radius * (0.4F + 0.6F * grown),
               blast.colour * (0.6F * left * left));
  painter.glow(blast.position, blast.radius * 0.35F, kWhite * flash);

  const float pixels = painter.pixels(blast.position, blast.radius);
  if (blast.sparks == 0 || pixels < 4) {
    return;
  }
  const std::size_t seed = blast.seed * 61;
  for (int i = 0; blast.fiery && i < kFireballs; ++i) {
    const glm::vec3 centre =
        blast.position + scattered_direction(seed + i) * (blast.radius * 0.42F * grown);
    painter.glow(centre, blast.radius * (0.2F + 0.2F * grown),
                 glm::mix(kFire, kAmber, flash) * (0.55F * left * left));
  }

  const glm::quat tilt = glm::normalize(glm::quat(0.7F, scattered_direction(seed)));
  painter.ring({blast.position, tilt}, blast.radius * 1.25F * grown, blast.radius * 0.02F,
               blast.colour * (left * left));

  const Colour spark = glm::mix(blast.fiery ? kFire : blast.colour, Colour(1, 0.95F, 0.7F), left);
  for (int i = 0; i < std::min(blast.sparks, static_cast<int>(pixels)); ++i) {
    const glm::vec3 flight = scattered_direction(seed + i) *
                             (blast.radius * grown * (0.7F + 0.2F * static_cast<float>(i % 6)));
    painter.beam({blast.position + flight, left, blast.radius * 0.008F},
                 {blast.position + flight * (1 - 0.4F * left), 0}, spark);
  }
}

}  // namespace

const ShipView* Explosions::as_drawn(const Frame& frame, ShipId ship) const {
  // A ship that a hit destroys is already gone from the frame that reports it.
  const ShipView* now = frame.ship(ship);
  return now != nullptr ? now : find_ship<ShipView>(previous_ships_, ship);
}

void Explosions::add(const Frame& frame, const Event& event) {
  const MissileLook look = missile_look(frame.room, event.weapon);
  const float blast_radius =
      event.weapon < frame.room.weapons.size() ? frame.room.weapons[event.weapon].blast_radius : 0;
  const float unit = frame.radius(event.ship);
  Explosion blast{
      .position = event.position,
      .colour = look.colour,
      .radius = std::max((look.shape == Shape::missile ? 2.6F : 1) * look.size, blast_radius),
      .sparks = 18,
      .started = frame.seconds,
      .seconds = 0.7F,
      .seed = ++added_};

  switch (event.type) {
    case EventType::hit:
      blast.ship = event.ship;
      blast.offset = event.offset;
      break;
    case EventType::destroyed:
      blast.ship = event.ship;
      blast.colour = kFire;
      blast.radius = 7 * unit;
      blast.sparks = 70;
      blast.seconds = 1.6F;
      break;
    case EventType::blocked:
    case EventType::detonated:
      break;
    case EventType::intercepted:
      blast.colour = kCyan;
      blast.radius = 4 * look.size;
      blast.sparks = 40;
      blast.fiery = false;
      break;
    case EventType::split:
    case EventType::decoyed:
      blast.colour = event.type == EventType::split ? look.colour : kGreen;
      blast.radius = 2.5F * look.size;
      blast.sparks = 8;
      blast.fiery = false;
      break;
    case EventType::expired:
      blast.radius = 0.7F * look.size;
      blast.sparks = 0;
      blast.seconds = 0.35F;
      break;
    case EventType::spawned:
      blast.ship = event.ship;
      blast.colour = ship_colour(frame, event.ship);
      blast.radius = 3 * unit;
      blast.sparks = 0;
      break;
    default:
      return;
  }

  if (const ShipView* ship = as_drawn(frame, blast.ship)) {
    blast.position = ship->pose.position + blast.offset;
  }
  if (explosions_.size() == kMaxExplosions) {
    explosions_.pop_front();
  }
  explosions_.push_back(blast);
}

void Explosions::update(const Frame& frame) {
  std::erase_if(explosions_, [&](const Explosion& blast) {
    return frame.seconds - blast.started >= blast.seconds;
  });
  for (const Event& event : frame.world.events) {
    add(frame, event);
  }

  for (Explosion& blast : explosions_) {
    if (const ShipView* ship = frame.ship(blast.ship)) {
      blast.position = ship->pose.position + blast.offset;
    } else {
      blast.ship = ShipId::none;
    }
  }
  previous_ships_ = frame.world.ships;
}

void Explosions::draw(Painter& painter, const Frame& frame) const {
  const Camera& camera = painter.camera();
  for (const Explosion& blast : explosions_) {
    if (camera.sees(camera.to_view(blast.position), 2 * blast.radius)) {
      draw_explosion(painter, blast,
                     static_cast<float>(frame.seconds - blast.started) / blast.seconds);
    }
  }
}

}  // namespace homing::viewer
