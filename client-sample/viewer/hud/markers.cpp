#include "viewer/hud/markers.hpp"

#include <fmt/core.h>

#include <cmath>

#include "viewer/scene/palette.hpp"

namespace homing::viewer {
namespace {

constexpr std::size_t kMaxLabels = 20;
constexpr std::size_t kMaxThreatMarks = 8;
constexpr float kLargeObjectRadius = 60;
constexpr glm::vec2 kLabelRoom{84, 24};
constexpr std::array<glm::vec2, 4> kDiagonals{{{1, 1}, {1, -1}, {-1, 1}, {-1, -1}}};

/// Where something is on the screen, and how large, in the pen's units.
struct Sighting {
  glm::vec2 at;
  float radius;
};

std::optional<Sighting> sight(const Pen& pen, const Camera& camera, glm::vec3 point, float radius) {
  const glm::vec3 view = camera.to_view(point);
  if (view.z < camera.near_plane() || !camera.sees(view, 0)) {
    return std::nullopt;
  }
  return Sighting{pen.from_pixels(camera.to_screen(view)),
                  pen.from_pixels(glm::vec2(radius * camera.focal_length() / view.z)).x};
}

bool is_hidden(const Frame& frame, const Camera& camera, glm::vec3 point, float radius) {
  const float behind = 1 - frame.clear_share(camera.eye(), point);
  return behind * glm::distance(camera.eye(), point) > 2 * radius;
}

void draw_brackets(Pen& pen, glm::vec2 centre, float radius, Colour colour, float opacity) {
  const float arm = std::min(radius * 0.5F, 12.0F);
  for (const glm::vec2 way : kDiagonals) {
    const glm::vec2 corner = centre + way * radius;
    pen.line(corner, corner - glm::vec2(way.x * arm, 0), colour, opacity, 1.5F);
    pen.line(corner, corner - glm::vec2(0, way.y * arm), colour, opacity, 1.5F);
  }
}

/// An arrow on a circle around the screen's centre, showing which way to turn.
void draw_pointer(Pen& pen, const Camera& camera, glm::vec3 point, float circle, Colour colour) {
  const glm::vec3 view = camera.to_view(point);
  const glm::vec2 flat(view.x, -view.y);
  const glm::vec2 way = glm::length(flat) > 1e-3F ? glm::normalize(flat) : glm::vec2(0, 1);
  const glm::vec2 side(-way.y, way.x);
  const glm::vec2 tip = pen.size() / 2.0F + way * circle;
  pen.line(tip, tip - way * 10.0F + side * 9.0F, colour, 1, 2);
  pen.line(tip, tip - way * 10.0F - side * 9.0F, colour, 1, 2);
}

float bracket_radius(const Sighting& ship) {
  return ship.radius * 1.5F + 8;
}

bool is_prey(const Frame& frame, ShipId ship) {
  return frame.is_enemy(ship) && !frame.is_object(ship);
}

/// Keeps a player who has lost sight of every enemy from flying on into empty space.
void point_to_nearest_enemy(Pen& pen, const Frame& frame, const Camera& camera) {
  const auto range = [&](const ShipView& ship) {
    return std::pair(!is_prey(frame, ship.id), glm::distance(ship.pose.position, camera.eye()));
  };
  const auto nearest = std::ranges::min_element(frame.world.ships, {}, range);
  if (frame.ship(frame.own) != nullptr && !range(*nearest).first) {
    draw_pointer(pen, camera, nearest->pose.position, 275, kMuted);
  }
}

void draw_label(Pen& pen, const Frame& frame, const RosterEntry& entry, glm::vec2 at) {
  const TextStyle style{glm::mix(ship_colour(frame, entry.id), kWhite, 0.6F), 12, Align::centre};
  const std::string& label = frame.is_object(entry.id) ? entry.traits.kind : entry.name;
  pen.text(at - glm::vec2(0, 10), pen.fitted(label, 160, style), style);
  if (entry.traits.solid) {
    pen.bar(at - glm::vec2(16, 0), {32, 2}, entry.health / entry.full_health,
            ship_colour(frame, entry.id));
  }
}

/// The brackets close in as a timed lock goes on, and are green once a shot would be accepted.
void draw_target(Pen& pen, const Frame& frame, const Camera& camera, const Pilot& pilot,
                 const ShipView& target) {
  const bool is_timed = frame.room.weapons[pilot.weapon()].lock_seconds > 0;
  const float progress = is_timed ? frame.lock_progress(target.id) : 1;
  const Refusal fault = pilot.lock_fault(frame, target.id);
  const Colour colour = fault == Refusal::none && progress >= 1 ? kGreen : kAmber;
  const auto seen = sight(pen, camera, target.pose.position, frame.radius(target.id));
  if (!seen) {
    draw_pointer(pen, camera, target.pose.position, 250, colour);
    return;
  }
  std::string state = fault == Refusal::none ? "LOCK" : explain(fault);
  float radius = bracket_radius(*seen);
  if (fault == Refusal::none && progress < 1) {
    state = "LOCKING";
    radius += 30 * (1 - progress);
    pen.bar(seen->at + glm::vec2(-30, radius + 22), {60, 4}, progress, colour);
  }
  const float metres = glm::distance(frame.ship(frame.own)->pose.position, target.pose.position);
  draw_brackets(pen, seen->at, radius, colour, 1);
  pen.text(seen->at + glm::vec2(0, radius + 12), fmt::format("{}  {:.0f} m", state, metres),
           {colour, 11, Align::centre, true});
}

/// A diamond around `point`, or an arrow toward it.
void draw_mark(Pen& pen, const Camera& camera, glm::vec3 point, float size, Colour colour) {
  const auto seen = sight(pen, camera, point, 0);
  if (!seen) {
    draw_pointer(pen, camera, point, 216 + size, colour);
    return;
  }
  for (const glm::vec2 way : kDiagonals) {
    pen.line(seen->at + glm::vec2(way.x * size, 0), seen->at + glm::vec2(0, way.y * size), colour,
             0.85F);
  }
}

void draw_alarm(Pen& pen, const Frame& frame, float y, const std::string& text, Colour colour) {
  const float pulse = 0.8F + 0.2F * static_cast<float>(std::sin(frame.seconds * 9));
  const TextStyle style{glm::mix(colour, kWhite, 0.55F), 15, Align::centre, true, pulse};
  const glm::vec2 at(pen.size().x / 2, y);
  pen.box(at - glm::vec2(140, 14), {280, 28}, colour * 0.45F, 0.6F * pulse);
  pen.text(at, pen.fitted(text, 264, style), style);
}

}  // namespace

void draw_ship_labels(Pen& pen, const Frame& frame, const Camera& camera, ShipId hovered) {
  std::vector<std::pair<const RosterEntry*, Sighting>> seen;
  for (const ShipView& ship : frame.world.ships) {
    const RosterEntry* entry = frame.entry(ship.id);
    const auto sighting = sight(pen, camera, ship.pose.position, frame.radius(ship.id));
    if (entry != nullptr && sighting && !frame.is_own(ship.id) &&
        !is_hidden(frame, camera, ship.pose.position, entry->radius)) {
      seen.emplace_back(entry, *sighting);
    }
  }
  if (std::ranges::none_of(seen,
                           [&](const auto& ship) { return is_prey(frame, ship.first->id); })) {
    point_to_nearest_enemy(pen, frame, camera);
  }
  std::ranges::sort(seen, std::greater{}, [&](const auto& ship) {
    return std::pair(ship.first->id == hovered, ship.second.radius);
  });

  std::vector<glm::vec2> taken;
  for (const auto& [entry, ship] : seen) {
    if (entry->id == hovered) {
      draw_brackets(pen, ship.at, bracket_radius(ship), kWhite, 0.45F);
    }
    // Above something as large as a capture zone, a label would be off the screen.
    const bool is_large = frame.is_object(entry->id) && ship.radius > kLargeObjectRadius;
    const glm::vec2 at = ship.at - glm::vec2(0, is_large ? 0 : bracket_radius(ship) + 7);
    const auto overlaps = [at](glm::vec2 other) {
      return glm::all(glm::lessThan(glm::abs(other - at), kLabelRoom));
    };
    if (taken.size() < kMaxLabels && std::ranges::none_of(taken, overlaps)) {
      taken.push_back(at);
      draw_label(pen, frame, *entry, at);
    }
  }
}

void draw_sights(Pen& pen, const Frame& frame, const Camera& camera, const Pilot& pilot) {
  const ShipView* own = frame.ship(frame.own);
  if (own == nullptr) {
    return;
  }
  const glm::vec3 ahead =
      own->pose.position + nose_of(own->pose.rotation) * (60 * frame.radius(frame.own));
  if (const auto crosshair = sight(pen, camera, ahead, 0)) {
    for (const glm::vec2 way :
         {glm::vec2(1, 0), glm::vec2(-1, 0), glm::vec2(0, 1), glm::vec2(0, -1)}) {
      pen.line(crosshair->at + way * 5.0F, crosshair->at + way * 12.0F, kPale, 0.8F);
    }
  }

  for (const ShipView& ship : frame.world.ships) {
    const bool is_target =
        ship.id == pilot.lock() || std::ranges::count(pilot.locking(), ship.id) > 0;
    if (is_target && pilot.weapon() < frame.room.weapons.size()) {
      draw_target(pen, frame, camera, pilot, ship);
    }
  }
  if (const MissileView* missile =
          missile_to_intercept(frame, defence_weapon(frame).value_or(pilot.weapon()))) {
    draw_mark(pen, camera, missile->pose.position, 16, kGreen);
  }
}

void draw_threats(Pen& pen, const Frame& frame, const Camera& camera) {
  const auto threats = frame.threats();
  for (const auto& threat : std::span(threats).first(std::min(threats.size(), kMaxThreatMarks))) {
    draw_mark(pen, camera, threat.second->pose.position, 9, kRed);
  }
  if (!threats.empty()) {
    draw_alarm(pen, frame, 26,
               fmt::format("{} INCOMING  ·  {:.0f} m", threats.size(), threats.front().first),
               kRed);
  }

  const auto& warnings = frame.cockpit.warnings;
  const auto worst = std::ranges::max_element(warnings, {}, &LockProgress::progress);
  if (worst != warnings.end() && worst->progress > 0) {
    const bool locked = worst->progress >= 1;
    draw_alarm(pen, frame, 58, (locked ? "LOCKED BY " : "TRACKED BY ") + frame.name(worst->ship),
               locked ? kRed : kAmber);
    pen.bar({pen.size().x / 2 - 140, 70}, {280, 2}, worst->progress, locked ? kRed : kAmber);
    if (const ShipView* hunter = frame.ship(worst->ship)) {
      draw_mark(pen, camera, hunter->pose.position, 24, kAmber);
    }
  }
}

}  // namespace homing::viewer
