#include "viewer/scene/trails.hpp"

#include "viewer/scene/palette.hpp"

namespace homing::viewer {
namespace {

constexpr std::size_t kMaxTrails = 400;  // And as many again that concern the player.
constexpr double kTrailSeconds = 1.8;
constexpr double kSecondsPerPoint = 0.05;
constexpr float kPixelsPerSegment = 9;

}  // namespace

/// A predicted missile changes its id when the server names it, and must keep its trail. A salvo's
/// missiles are in the same order under both ids.
void Trails::inherit(const Frame& frame, const MissileView& missile) {
  for (auto old = trails_.lower_bound(kFirstPredictedMissile); old != trails_.end(); ++old) {
    if (old->second.shot == missile.shot &&
        !std::ranges::binary_search(frame.world.missiles, old->first, {}, &MissileView::id)) {
      auto renamed = trails_.extract(old);
      renamed.key() = missile.id;
      trails_.insert(std::move(renamed));
      return;
    }
  }
}

void Trails::update(const Frame& frame) {
  for (const MissileView& missile : frame.world.missiles) {
    if (missile.shot != ShotId::none && missile.id < kFirstPredictedMissile && !has(missile.id)) {
      inherit(frame, missile);
    }
    const bool concerns_player = frame.is_own(missile.owner) || frame.is_own(missile.target);
    const bool may_start = size() < kMaxTrails * (concerns_player ? 2 : 1) &&
                           missile_look(frame.room, missile.weapon).shape != Shape::round;
    if (missile.opacity <= 0 || !(may_start || has(missile.id))) {
      continue;
    }
    Trail& trail = trails_[missile.id];
    trail.shot = missile.shot;
    trail.weapon = missile.weapon;
    trail.opacity = missile.opacity;
    auto& points = trail.points;
    if (points.size() > 1 && points[0].seconds - points[1].seconds < kSecondsPerPoint) {
      points.pop_front();
    }
    points.push_front({missile.pose.position, frame.seconds});
    while (points.size() > 2 && frame.seconds - points.end()[-2].seconds > kTrailSeconds) {
      points.pop_back();
    }
  }
  std::erase_if(trails_, [&](const auto& trail) {
    return frame.seconds - trail.second.points.front().seconds > kTrailSeconds;
  });
}

void Trails::draw(Painter& painter, const Frame& frame) const {
  for (const auto& entry : trails_) {
    const Trail& trail = entry.second;
    const MissileLook look = missile_look(frame.room, trail.weapon);
    const double lasts = look.shape == Shape::flare ? kTrailSeconds / 3 : kTrailSeconds;
    const auto end_at = [&](const Point& point) {
      const auto life =
          static_cast<float>(std::max(0.0, 1 - (frame.seconds - point.seconds) / lasts));
      const float taper = 0.4F + 0.6F * life;
      return BeamEnd{point.at, trail.opacity * life * taper, 0.13F * look.size * taper};
    };
    BeamEnd from = end_at(trail.points.front());
    for (const Point& point : trail.points) {
      const bool is_last = &point == &trail.points.back();
      if (is_last ||
          painter.pixels(point.at, glm::distance(from.at, point.at)) > kPixelsPerSegment) {
        BeamEnd to = end_at(point);
        to.strength = is_last ? 0 : to.strength;
        painter.beam(from, to, look.colour);
        from = to;
      }
    }
  }
}

}  // namespace homing::viewer
