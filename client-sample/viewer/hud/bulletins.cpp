#include "viewer/hud/bulletins.hpp"

#include "viewer/hud/panels.hpp"
#include "viewer/scene/palette.hpp"

namespace homing::viewer {
namespace {

constexpr std::size_t kFeedLines = 5;
constexpr double kFeedSeconds = 6;
constexpr double kBannerSeconds = 3;
constexpr double kHurtSeconds = 0.5;

std::string ship_name(const Frame& frame, ShipId ship) {
  const RosterEntry* entry = frame.entry(ship);
  return entry != nullptr ? entry->name : "someone";
}

Bulletin victory(const Frame& frame, ShipId winner) {
  const RosterEntry* entry = frame.entry(winner);
  std::string text = frame.is_own(winner) ? "You win" : ship_name(frame, winner) + " wins";
  if (entry != nullptr && entry->team != 0 && entry->team <= frame.room.teams.size()) {
    text = "Team " + frame.room.teams[entry->team - 1] + " wins";
  }
  return {text, ship_colour(frame, winner), frame.seconds};
}

/// 1 until the last half second of its time.
float fading(double posted, double lasts, double now) {
  return static_cast<float>(std::clamp((posted + lasts - now) * 2, 0.0, 1.0));
}

void draw_hurt(Pen& pen, float strength) {
  constexpr float kBand = 4;
  const glm::vec2 size = pen.size();
  for (int band = 0; band < 20; ++band) {
    const float inset = static_cast<float>(band) * kBand;
    const float depth = 1 - static_cast<float>(band) / 20;
    pen.box({inset, 0}, {kBand, size.y}, kRed, 0.35F * strength * depth * depth);
    pen.box({size.x - inset - kBand, 0}, {kBand, size.y}, kRed, 0.35F * strength * depth * depth);
  }
}

}  // namespace

void Bulletins::note_destruction(const Frame& frame, const Event& event) {
  const std::string victim = ship_name(frame, event.ship);
  const std::string victor = ship_name(frame, event.by);
  const bool has_victor = event.by != ShipId::none;
  feed_.push_front({has_victor ? victor + "  »  " + victim : victim + " was destroyed",
                    glm::mix(ship_colour(frame, event.by), kWhite, 0.45F), frame.seconds});
  feed_.resize(std::min(feed_.size(), kFeedLines));

  if (frame.is_own(event.ship) && !(banner_ && won_at_ == banner_->posted)) {
    banner_ = {has_victor ? "Destroyed by " + victor : "Destroyed", kRed, frame.seconds};
  }
}

void Bulletins::update(const Frame& frame) {
  if (banner_ && frame.seconds - banner_->posted > kBannerSeconds) {
    banner_.reset();
  }
  for (const Event& event : frame.world.events) {
    if (event.type == EventType::destroyed) {
      note_destruction(frame, event);
    } else if (event.type == EventType::hit && frame.is_own(event.ship)) {
      hurt_at_ = frame.seconds;
    } else if (event.type == EventType::won) {
      banner_ = victory(frame, event.ship);
      won_at_ = frame.seconds;
    }
  }
}

void Bulletins::draw(Pen& pen, const Frame& frame) const {
  if (hurt_at_ && frame.seconds - *hurt_at_ < kHurtSeconds) {
    draw_hurt(pen, fading(*hurt_at_, kHurtSeconds, frame.seconds));
  }

  glm::vec2 at(kScreenMargin, pen.size().y - 96);
  for (const Bulletin& line : feed_) {
    pen.text(
        at, line.text,
        {line.colour, 12, Align::left, false, fading(line.posted, kFeedSeconds, frame.seconds)});
    at.y -= 18;
  }

  if (banner_) {
    const float opacity = fading(banner_->posted, kBannerSeconds, frame.seconds);
    const TextStyle style{glm::mix(banner_->colour, kWhite, 0.25F), 36, Align::centre, true,
                          opacity};
    const std::string text = pen.fitted(banner_->text, 600, style);
    const glm::vec2 size(pen.width(text, style) + 64, 68);
    const glm::vec2 centre(pen.size().x / 2, pen.size().y * 0.24F);
    pen.box(centre - size / 2.0F, size, banner_->colour * 0.12F, 0.7F * opacity);
    pen.box(centre + size * glm::vec2(-0.5F, 0.5F), {size.x, 2}, banner_->colour, opacity);
    pen.text(centre, text, style);
  }
}

}  // namespace homing::viewer
