#include "viewer/scene/trails.hpp"

#include <bit>

#include "homing/client_types.hpp"
#include "viewer/scene/palette.hpp"

namespace homing::viewer {
namespace {

/// Beyond this many trails, those that do not concern the player are short.
constexpr std::uint32_t kLongTrails = 1000;
constexpr float kShortTrailBeats = 6;
constexpr float kPixelsPerSegment = 9;
constexpr float kShortestTrailPixels = 14;
constexpr float kTrailWidth = 0.05F;

}  // namespace

void Trails::update(const Frame& frame) {
  beat_ = frame.seconds * kBeatsPerSecond;
  previous_.swap(flying_);
  flying_.clear();

  auto old = previous_.begin();
  for (const MissileView& missile : frame.world.missiles) {
    if (missile.opacity <= 0) {
      continue;
    }
    while (old != previous_.end() && old->missile < missile.id) {
      ++old;
    }
    const bool known = old != previous_.end() && old->missile == missile.id;
    Trail trail = known ? take(*old) : inherit_or_start(missile);
    extend(trail, missile);
    trail.concerns_player = frame.is_own(missile.owner) || frame.is_own(missile.target);
    flying_.push_back(trail);
  }

  std::ranges::copy_if(previous_, std::back_inserter(fading_),
                       [](const Trail& trail) { return !trail.taken; });
  std::erase_if(fading_, [this](const Trail& trail) {
    const bool faded = beat_ - trail.head_beat > kBeatsKept;
    if (faded) {
      free_paths_.push_back(trail.path);
      std::ranges::push_heap(free_paths_, std::greater{});
    }
    return faded;
  });
}

Trails::Trail Trails::take(Trail& trail) {
  const Trail copy = trail;
  trail.taken = true;
  return copy;
}

Trails::Trail Trails::inherit_or_start(const MissileView& missile) {
  // A predicted missile changes its id when the server names it, and must keep its trail. A
  // salvo's missiles are in the same order under both ids.
  if (missile.shot != ShotId::none && missile.id < kFirstPredictedMissile) {
    auto predicted =
        std::ranges::lower_bound(previous_, kFirstPredictedMissile, {}, &Trail::missile);
    for (; predicted != previous_.end(); ++predicted) {
      if (predicted->shot == missile.shot && !predicted->taken) {
        return take(*predicted);
      }
    }
  }

  if (free_paths_.empty()) {
    free_paths_.push_back(static_cast<std::uint32_t>(paths_.size()));
    paths_.emplace_back();
  }
  std::ranges::pop_heap(free_paths_, std::greater{});
  const Trail trail{.first_beat = static_cast<std::int64_t>(beat_),
                    .head_beat = beat_,
                    .head = missile.pose.position,
                    .path = free_paths_.back()};
  free_paths_.pop_back();
  paths_[trail.path][trail.first_beat % kBeatsKept] = trail.head;
  return trail;
}

void Trails::extend(Trail& trail, const MissileView& missile) {
  const auto newest = static_cast<std::int64_t>(beat_);
  const auto oldest = std::max(static_cast<std::int64_t>(trail.head_beat), newest - kBeatsKept) + 1;
  for (std::int64_t beat = oldest; beat <= newest; ++beat) {
    const double share = (static_cast<double>(beat) - trail.head_beat) / (beat_ - trail.head_beat);
    paths_[trail.path][beat % kBeatsKept] =
        glm::mix(trail.head, missile.pose.position, static_cast<float>(share));
  }
  trail.missile = missile.id;
  trail.shot = missile.shot;
  trail.head_beat = beat_;
  trail.head = missile.pose.position;
  trail.speed = missile.speed;
  trail.opacity = missile.opacity;
  trail.weapon = missile.weapon;
}

void Trails::draw(Painter& painter, const Frame& frame) const {
  for (const auto* trails : {&flying_, &fading_}) {
    for (const Trail& trail : *trails) {
      draw_trail(painter, frame.room, trail);
    }
  }
}

void Trails::draw_trail(Painter& painter, const RoomSpec& room, const Trail& trail) const {
  const bool is_long = trail.concerns_player || trail.path < kLongTrails;
  const float beats_shown = is_long ? kBeatsKept - 1 : kShortTrailBeats;
  const float beat_metres = trail.speed / static_cast<float>(kBeatsPerSecond);
  const Camera& camera = painter.camera();
  const float pixels_per_metre = painter.pixels(trail.head, 1);
  const float beat_pixels = beat_metres * pixels_per_metre;
  const bool too_small = !is_long && beat_pixels * beats_shown < kShortestTrailPixels;
  if (too_small || !camera.sees(camera.to_view(trail.head), 1 + beat_metres * beats_shown)) {
    return;
  }

  const MissileLook look = missile_look(room, trail.weapon);
  const float width = kTrailWidth * look.size;
  const float brightness = trail.opacity * std::clamp(width * pixels_per_metre * 1.8F, 0.7F, 1.0F);
  const auto end_at = [&](glm::vec3 point, double beat) {
    const float life = std::max(0.0F, 1 - static_cast<float>(beat_ - beat) / beats_shown);
    return BeamEnd{point, brightness * life * (0.4F + 0.6F * life), width * (0.4F + 0.6F * life)};
  };

  // A distant trail skips points. It always skips the same ones, so that it does not shimmer.
  const float beats_per_segment = kPixelsPerSegment / (beat_pixels + 0.01F);
  const std::int64_t stride =
      std::bit_floor(static_cast<unsigned>(std::clamp(beats_per_segment, 1.0F, 8.0F)));
  const auto newest = static_cast<std::int64_t>(trail.head_beat);
  const std::int64_t oldest = std::max(trail.first_beat, newest - kBeatsKept + 1);
  const Pixel colour = to_pixel(look.colour);

  BeamEnd from = end_at(trail.head, trail.head_beat);
  for (std::int64_t beat = newest & -stride; from.strength > 0; beat -= stride) {
    const std::int64_t kept = std::max(beat, oldest);
    BeamEnd to = end_at(paths_[trail.path][kept % kBeatsKept], static_cast<double>(kept));
    to.strength = kept == oldest ? 0 : to.strength;
    painter.beam(from, to, colour);
    from = to;
  }
}

}  // namespace homing::viewer
