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

/// Where something is on the screen, and how large, in the pen's units.
struct Sighting {
  glm::vec2 at;
  float radius;
  bool hidden;
};

std::optional<Sighting> sight(const Pen& pen, const Camera& camera, glm::vec3 point, float radius) {
  const glm::vec3 view = camera.to_view(point);
  if (view.z < kNearPlane || !pen.canvas().contains(camera.to_screen(view))) {
    return std::nullopt;
  }
  const glm::vec2 pixel = camera.to_screen(view);
  return Sighting{pen.from_pixels(pixel),
                  pen.from_pixels(glm::vec2(radius * camera.focal_length() / view.z)).x,
                  pen.canvas().hides(pixel, 1 / std::max(view.z - 2 * radius, kNearPlane))};
}

void draw_brackets(Pen& pen, glm::vec2 centre, float radius, Colour colour, float opacity) {
  const float arm = std::min(radius * 0.5F, 12.0F);
  for (const glm::vec2 way :
       {glm::vec2(1, 1), glm::vec2(1, -1), glm::vec2(-1, 1), glm::vec2(-1, -1)}) {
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

/// Keeps a player who has lost sight of everyone from flying on into empty space.
void point_to_nearest_ship(Pen& pen, const Frame& frame, const Camera& camera) {
  const auto range = [&](const ShipView& ship) {
    return std::pair(frame.is_own(ship.id) || frame.is_object(ship.id),
                     glm::distance(ship.pose.position, camera.eye()));
  };
  const auto nearest = std::ranges::min_element(frame.world.ships, {}, range);
  if (frame.ship(frame.own) != nullptr && !range(*nearest).first) {
    draw_pointer(pen, camera, nearest->pose.position, 275, kMuted);
  }
}

void draw_label(Pen& pen, const Frame& frame, const RosterEntry& entry, glm::vec2 at) {
  const TextStyle style{glm::mix(ship_colour(frame, entry.id), kWhite, 0.35F), 12, Align::centre};
  const std::string& label = frame.is_object(entry.id) ? entry.traits.kind : entry.name;
  pen.text(at - glm::vec2(0, 10), pen.fitted(label, 160, style), style);
  if (entry.traits.solid) {
    pen.bar(at - glm::vec2(16, 0), {32, 2}, entry.health / entry.full_health,
            ship_colour(frame, entry.id));
  }
}

}  // namespace

void draw_ship_labels(Pen& pen, const Frame& frame, const Camera& camera, ShipId hovered) {
  std::vector<std::pair<const RosterEntry*, Sighting>> seen;
  for (const ShipView& ship : frame.world.ships) {
    const RosterEntry* entry = frame.entry(ship.id);
    const auto sighting = sight(pen, camera, ship.pose.position, frame.radius(ship.id));
    if (entry != nullptr && sighting && !sighting->hidden && !frame.is_own(ship.id)) {
      seen.emplace_back(entry, *sighting);
    }
  }
  const auto is_object = [&](const auto& ship) { return frame.is_object(ship.first->id); };
  if (std::ranges::all_of(seen, is_object)) {
    point_to_nearest_ship(pen, frame, camera);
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

  const ShipView* target = frame.ship(pilot.lock());
  if (target == nullptr) {
    return;
  }
  const Refusal fault = pilot.lock_fault(frame);
  const auto locked = sight(pen, camera, target->pose.position, frame.radius(target->id));
  const Colour colour = fault == Refusal::none ? kGreen : kAmber;
  if (!locked) {
    draw_pointer(pen, camera, target->pose.position, 250, colour);
    return;
  }
  const float metres = glm::distance(own->pose.position, target->pose.position);
  draw_brackets(pen, locked->at, bracket_radius(*locked), colour, 1);
  pen.text(locked->at + glm::vec2(0, bracket_radius(*locked) + 12),
           fmt::format("{}  {:.0f} m", fault == Refusal::none ? "LOCK" : explain(fault), metres),
           {colour, 11, Align::centre, true});
}

void draw_threats(Pen& pen, const Frame& frame, const Camera& camera) {
  const ShipView* own = frame.ship(frame.own);
  std::vector<std::pair<float, const MissileView*>> threats;
  for (const MissileView& missile : frame.world.missiles) {
    if (own != nullptr && missile.target == frame.own && missile.opacity > 0) {
      threats.emplace_back(glm::distance(missile.pose.position, own->pose.position), &missile);
    }
  }
  if (threats.empty()) {
    return;
  }
  std::ranges::sort(threats);

  for (const auto& threat : std::span(threats).first(std::min(threats.size(), kMaxThreatMarks))) {
    const glm::vec3 position = threat.second->pose.position;
    if (const auto seen = sight(pen, camera, position, 0)) {
      for (const glm::vec2 way :
           {glm::vec2(9, 9), glm::vec2(9, -9), glm::vec2(-9, 9), glm::vec2(-9, -9)}) {
        pen.line(seen->at + glm::vec2(way.x, 0), seen->at + glm::vec2(0, way.y), kRed, 0.85F);
      }
    } else {
      draw_pointer(pen, camera, position, 225, kRed);
    }
  }

  const float pulse = 0.8F + 0.2F * static_cast<float>(std::sin(frame.seconds * 9));
  const glm::vec2 at(pen.size().x / 2, 40);
  pen.box(at - glm::vec2(130, 16), {260, 32}, kRed * 0.45F, 0.6F * pulse);
  pen.text(at, fmt::format("{} INCOMING  ·  {:.0f} m", threats.size(), threats.front().first),
           {glm::mix(kRed, kWhite, 0.55F), 16, Align::centre, true, pulse});
}

}  // namespace homing::viewer
