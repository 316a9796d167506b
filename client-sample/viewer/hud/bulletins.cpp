#include "viewer/hud/bulletins.hpp"

#include "viewer/hud/panels.hpp"
#include "viewer/scene/palette.hpp"

namespace homing::viewer {
namespace {

constexpr std::size_t kFeedLines = 5;
constexpr double kFeedSeconds = 6;
constexpr double kBannerSeconds = 3;
constexpr std::string_view kAnnouncementKind = "announce";
constexpr double kAnnouncementSeconds = 5;
constexpr std::size_t kAnnouncementLines = 2;
constexpr double kHurtSeconds = 0.5;

Bulletin victory(const Frame& frame, ShipId winner) {
  const RosterEntry* entry = frame.entry(winner);
  std::string text = frame.is_own(winner) ? "You win" : frame.name(winner) + " wins";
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
  for (const float x : {0.0F, pen.size().x}) {
    pen.line({x, 0}, {x, pen.size().y}, kRed, 0.35F * strength, 90);
  }
}

void draw_banner(Pen& pen, const Bulletin& banner, float opacity) {
  const TextStyle style{glm::mix(banner.colour, kWhite, 0.25F), 36, Align::centre, true, opacity};
  const std::string text = pen.fitted(banner.text, 600, style);
  const glm::vec2 size(pen.width(text, style) + 64, 68);
  const glm::vec2 centre(pen.size().x / 2, pen.size().y * 0.24F);
  pen.box(centre - size / 2.0F, size, banner.colour * 0.12F, 0.7F * opacity);
  pen.box(centre + size * glm::vec2(-0.5F, 0.5F), {size.x, 2}, banner.colour, opacity);
  pen.text(centre, text, style);
}

/// Below the banner, since rules often announce something as a round ends.
void draw_announcement(Pen& pen, const Bulletin& announcement, float opacity) {
  constexpr float kLineHeight = 32;
  const TextStyle style{kWhite, 22, Align::centre, true, opacity};
  const std::vector<std::string> lines =
      pen.wrapped(announcement.text, 520, style, kAnnouncementLines);
  glm::vec2 size(0, kLineHeight * static_cast<float>(lines.size()) + 12);
  for (const std::string& line : lines) {
    size.x = std::max(size.x, pen.width(line, style) + 40);
  }

  glm::vec2 at(pen.size().x / 2, pen.size().y * 0.24F + 44);
  pen.box(at - glm::vec2(size.x / 2, 0), size, announcement.colour * 0.12F, 0.7F * opacity);
  pen.box(at + size * glm::vec2(-0.5F, 1), {size.x, 2}, announcement.colour, opacity);
  at.y += 6 + kLineHeight / 2;
  for (const std::string& line : lines) {
    pen.text(at, line, style);
    at.y += kLineHeight;
  }
}

}  // namespace

float Bulletin::opacity(double lasts, double now) const {
  return fading(posted, lasts, now);
}

void Bulletins::note_destruction(const Frame& frame, const Event& event) {
  const std::string victim = frame.name(event.ship);
  const std::string victor = frame.name(event.by);
  const bool has_victor = event.by != ShipId::none;
  feed_.push_front({has_victor ? victor + "  »  " + victim : victim + " was destroyed",
                    glm::mix(ship_colour(frame, event.by), kWhite, 0.6F), frame.seconds});
  feed_.resize(std::min(feed_.size(), kFeedLines));

  if (frame.is_own(event.ship) && !(banner_ && round_ended_at_ == banner_->posted)) {
    banner_ = {has_victor ? "Destroyed by " + victor : "Destroyed", kRed, frame.seconds};
  }
}

void Bulletins::update(const Frame& frame) {
  if (banner_ && frame.seconds - banner_->posted > kBannerSeconds) {
    banner_.reset();
  }
  if (announcement_ && frame.seconds - announcement_->posted > kAnnouncementSeconds) {
    announcement_.reset();
  }
  for (const GameMessage& message : frame.messages) {
    if (message.kind == kAnnouncementKind && !message.data.empty()) {
      announcement_ = {message.data, kCyan, frame.seconds};
    }
  }
  for (const Event& event : frame.world.events) {
    if (event.type == EventType::destroyed && frame.traits(event.ship).listed) {
      note_destruction(frame, event);
    } else if (event.type == EventType::hit && frame.is_own(event.ship)) {
      hurt_at_ = frame.seconds;
    } else if (event.type == EventType::won) {
      banner_ = victory(frame, event.ship);
      round_ended_at_ = frame.seconds;
    } else if (event.type == EventType::draw) {
      banner_ = {"Draw", kPale, frame.seconds};
      round_ended_at_ = frame.seconds;
    }
  }
}

void Bulletins::draw(Pen& pen, const Frame& frame) const {
  if (hurt_at_ && frame.seconds - *hurt_at_ < kHurtSeconds) {
    draw_hurt(pen, fading(*hurt_at_, kHurtSeconds, frame.seconds));
  }

  glm::vec2 at(kScreenMargin, pen.size().y - 110);
  for (const Bulletin& line : feed_) {
    pen.text(at, line.text,
             {line.colour, 12, Align::left, false, line.opacity(kFeedSeconds, frame.seconds)});
    at.y -= 16;
  }

  if (banner_) {
    draw_banner(pen, *banner_, banner_->opacity(kBannerSeconds, frame.seconds));
  }
  if (announcement_) {
    draw_announcement(pen, *announcement_,
                      announcement_->opacity(kAnnouncementSeconds, frame.seconds));
  }
}

}  // namespace homing::viewer
