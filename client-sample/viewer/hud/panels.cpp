#include "viewer/hud/panels.hpp"

#include <fmt/core.h>

#include <cmath>

#include "viewer/scene/palette.hpp"

namespace homing::viewer {
namespace {

constexpr std::size_t kScoreRows = 8;
constexpr float kRowHeight = 19;
constexpr float kScoresWidth = 200;
constexpr glm::vec2 kCard{124, 40};
constexpr std::size_t kClassKeys = 9;
constexpr std::size_t kPropertyRows = 6;
constexpr float kPropertiesWidth = 244;

struct ScoreRow {
  std::string name;
  std::int64_t score;
  Colour colour;
  bool stands_out;
};

std::vector<ScoreRow> score_rows(const Frame& frame) {
  std::vector<ScoreRow> rows;
  rows.reserve(frame.room.teams.size());
  for (const std::string& team : frame.room.teams) {
    rows.push_back({team, 0, team_colour(rows.size() + 1), true});
  }
  std::vector<const RosterEntry*> ranking;
  for (const RosterEntry& entry : frame.roster) {
    if (entry.team != 0 && entry.team <= frame.room.teams.size()) {
      rows[entry.team - 1].score += entry.score;
    }
    if (entry.traits.listed && (entry.is_player || entry.score != 0 || frame.is_object(entry.id))) {
      ranking.push_back(&entry);
    }
  }

  // Rules may count a team's score themselves, as a ship that leaves takes its own along.
  for (const Property& property : frame.properties) {
    const auto team = std::ranges::find(rows, property.key, &ScoreRow::name);
    const auto* score = std::get_if<std::int64_t>(&property.value);
    if (property.ship == ShipId::none && team != rows.end() && score != nullptr) {
      team->score = *score;
    }
  }

  std::ranges::stable_sort(ranking, std::greater{}, &RosterEntry::score);
  for (std::size_t rank = 0; rank < ranking.size(); ++rank) {
    const RosterEntry& entry = *ranking[rank];
    if (rank < kScoreRows || frame.is_own(entry.id)) {
      rows.push_back(
          {entry.name, entry.score, ship_colour(frame, entry.id), frame.is_own(entry.id)});
    }
  }
  return rows;
}

void draw_weapon(Pen& pen, const Frame& frame, const Pilot& pilot, WeaponIndex weapon, int key,
                 glm::vec2 corner) {
  const WeaponSpec& spec = frame.room.weapons[weapon];
  const bool chosen = weapon == pilot.weapon();
  const Colour colour = missile_look(frame.room, weapon).colour;
  const TextStyle style{chosen ? kWhite : kMuted, 13, Align::left, chosen};
  const auto [shots, reload_seconds] = frame.ammunition(weapon);
  const float level = shots < 0 ? 18 : 11;
  pen.panel(corner, kCard);
  pen.box(corner, kCard, colour, chosen ? 0.22F : 0);
  pen.text(corner + glm::vec2(11, level), std::to_string(key), {colour, 13, Align::left, true});
  pen.text(corner + glm::vec2(30, level), pen.fitted(spec.name, 88, style), style);

  float ready = pilot.readiness(frame, weapon);
  if (shots > 0) {
    pen.text(corner + glm::vec2(30, 27), fmt::format("{} / {}", shots, spec.magazine), {kPale, 11});
  } else if (shots == 0) {
    ready = reload_seconds > 0 ? 1 - reload_seconds / spec.reload_seconds : 0;
    pen.text(corner + glm::vec2(30, 27),
             reload_seconds > 0 ? fmt::format("reload {:.1f} s", reload_seconds) : "empty",
             {kRed, 11, Align::left, true});
  }
  pen.bar(corner + glm::vec2(0, kCard.y - 3), {kCard.x, 3}, ready, colour * (chosen ? 1 : 0.5F));
}

void draw_weapons(Pen& pen, const Frame& frame, const Pilot& pilot) {
  constexpr float kGap = 8;
  const std::vector<WeaponIndex> carried = carried_weapons(frame);
  const int total = static_cast<int>(carried.size());
  const int shown = std::min(total, static_cast<int>((pen.size().x - 510) / (kCard.x + kGap)));
  const int chosen = static_cast<int>(std::ranges::find(carried, pilot.weapon()) - carried.begin());
  const int first = std::clamp(chosen - shown / 2, 0, total - shown);

  glm::vec2 corner((pen.size().x - (kCard.x + kGap) * static_cast<float>(shown) + kGap) / 2,
                   pen.size().y - kScreenMargin - kCard.y);
  for (int slot = first; slot < first + shown; ++slot, corner.x += kCard.x + kGap) {
    draw_weapon(pen, frame, pilot, carried[slot], slot + 1, corner);
  }
}

void draw_gauge(Pen& pen, glm::vec2 at, const std::string& name, float share,
                const std::string& value, Colour colour) {
  pen.text(at, name, {kMuted, 10, Align::left, true});
  pen.bar(at + glm::vec2(62, -3), {110, 6}, share, colour);
  pen.text(at + glm::vec2(208, 0), value, {kPale, 13, Align::right, true});
}

/// It drains while the boost burns, and fills while it cools.
void draw_boost(Pen& pen, glm::vec2 at, const Cockpit& cockpit) {
  if (cockpit.boost_seconds > 0) {
    draw_gauge(pen, at, "BOOST", cockpit.boost_seconds / cockpit.ship.boost_seconds, "", kFire);
  } else if (cockpit.boost_cooldown > 0) {
    draw_gauge(pen, at, "BOOST", 1 - cockpit.boost_cooldown / cockpit.ship.boost_cooldown,
               fmt::format("{:.0f}", std::ceil(cockpit.boost_cooldown)), kMuted);
  } else {
    draw_gauge(pen, at, "BOOST", 1, "", kAmber);
  }
}

std::string to_words(const Value& value) {
  if (const auto* flag = std::get_if<bool>(&value)) {
    return *flag ? "yes" : "no";
  }
  if (const auto* whole = std::get_if<std::int64_t>(&value)) {
    return std::to_string(*whole);
  }
  if (const auto* number = std::get_if<double>(&value)) {
    return fmt::format("{:.6g}", *number);
  }
  return std::string(value.text_or({}));
}

/// Returns the height that it took.
float draw_properties_of(Pen& pen, const Frame& frame, ShipId ship, glm::vec2 at, Colour colour) {
  constexpr float kRow = 16;
  constexpr float kInside = kPropertiesWidth - 24;
  const std::span<const Property> all =
      std::ranges::equal_range(frame.properties, ship, {}, &Property::ship);
  if (all.empty()) {
    return 0;
  }
  const std::size_t rows = std::min(all.size(), kPropertyRows);
  const std::size_t shown = all.size() > rows ? rows - 1 : rows;
  const float height = kRow * static_cast<float>(rows) + 12;
  pen.panel(at, {kPropertiesWidth, height});
  at += glm::vec2(12, 14);

  const TextStyle key_style{kMuted, 12};
  const TextStyle value_style{colour, 12, Align::right, true};
  for (const Property& property : all.first(shown)) {
    const float used = pen.text(at, pen.fitted(property.key, kInside / 2, key_style), key_style);
    pen.text(at + glm::vec2(kInside, 0),
             pen.fitted(to_words(property.value), kInside - used - 10, value_style), value_style);
    at.y += kRow;
  }
  if (shown < all.size()) {
    pen.text(at, fmt::format("and {} more", all.size() - shown), key_style);
  }
  return height + 6;
}

bool is_downloading(const ClientStatus& status) {
  return status.level_progress < 1 && status.state != ClientState::closed;
}

std::string closing_headline(const ClientStatus& status, const std::string& server) {
  if (status.close_reason == "finished") {
    return "The match is over";
  }
  if (status.close_reason == "kicked") {
    return "You were removed from the room";
  }
  if (status.close_reason == "room_closed") {
    return "The room was closed";
  }
  return (status.room.empty() ? "Could not join " : "Disconnected from ") + server;
}

}  // namespace

void draw_room_summary(Pen& pen, const Frame& frame, const ClientStatus& status) {
  const TextStyle title{kWhite, 17, Align::left, true};
  const bool has_mode = !status.mode.empty() && status.mode != "default";
  const std::string name = has_mode ? status.room + "  ·  " + status.mode : status.room;
  pen.text({kScreenMargin, 28}, pen.fitted(name, 300, title), title);
  const auto ships = std::ranges::count_if(
      frame.world.ships, [&](const ShipView& ship) { return !frame.is_object(ship.id); });
  pen.text({kScreenMargin, 48},
           fmt::format("{} ships  ·  {} missiles{}", ships, frame.world.missiles.size(),
                       frame.own == ShipId::none ? "  ·  spectating" : ""),
           {kPale, 12});
}

void draw_scores(Pen& pen, const Frame& frame) {
  const std::vector<ScoreRow> rows = score_rows(frame);
  if (rows.empty()) {
    return;
  }
  glm::vec2 at(pen.size().x - kScreenMargin - kScoresWidth, kScreenMargin);
  pen.panel(at, {kScoresWidth, kRowHeight * static_cast<float>(rows.size() + 1) + 14});
  at += glm::vec2(12, 16);
  const int limit = frame.room.score_limit;
  pen.text(at, limit > 0 ? fmt::format("FIRST TO {}", limit) : "SCORE",
           {kMuted, 10, Align::left, true});

  for (const ScoreRow& row : rows) {
    at.y += kRowHeight;
    TextStyle style{row.stands_out ? glm::mix(row.colour, kWhite, 0.3F) : kPale, 12, Align::left,
                    row.stands_out};
    pen.box(at - glm::vec2(0, 5), {3, 11}, row.colour);
    pen.text(at + glm::vec2(10, 0), pen.fitted(row.name, kScoresWidth - 70, style), style);
    style.align = Align::right;
    pen.text(at + glm::vec2(kScoresWidth - 24, 0), std::to_string(row.score), style);
  }
}

void draw_properties(Pen& pen, const Frame& frame) {
  glm::vec2 at(kScreenMargin, 66);
  at.y += draw_properties_of(pen, frame, ShipId::none, at, kPale);
  if (frame.own != ShipId::none) {
    draw_properties_of(pen, frame, frame.own, at, kCyan);
  }
}

void draw_cockpit(Pen& pen, const Frame& frame, const Pilot& pilot, float throttle) {
  const RosterEntry* own = frame.entry(frame.own);
  if (own == nullptr) {
    return;
  }
  const float health_left = own->alive ? own->health : 0;
  const float health = health_left / own->full_health;
  const bool has_boost = frame.cockpit.ship.boost_speed > 0;
  const glm::vec2 size(232, has_boost ? 80 : 58);
  const glm::vec2 corner(kScreenMargin, pen.size().y - kScreenMargin - size.y);
  pen.panel(corner, size);
  if (has_boost) {
    draw_boost(pen, corner + glm::vec2(12, 62), frame.cockpit);
  }
  draw_gauge(pen, corner + glm::vec2(12, 18), "HEALTH", health,
             fmt::format("{:.0f}", std::ceil(health_left)),
             health > 0.6F   ? kGreen
             : health > 0.3F ? kAmber
                             : kRed);
  draw_gauge(pen, corner + glm::vec2(12, 40), "THRUST", throttle,
             fmt::format("{:.0f}", throttle * 100), kCyan);
  draw_weapons(pen, frame, pilot);

  if (const std::string why = pilot.recent_refusal(frame.seconds); !why.empty()) {
    const TextStyle style{kAmber, 15, Align::centre, true};
    pen.text({pen.size().x / 2, pen.size().y - 82}, pen.fitted("Shot refused: " + why, 580, style),
             style);
  }
}

void draw_class_menu(Pen& pen, const Frame& frame, ClassIndex wanted) {
  constexpr glm::vec2 kRow{440, 40};
  const std::size_t rows = std::min(frame.room.classes.size(), kClassKeys);
  const float height = kRow.y * static_cast<float>(rows) + 30;
  glm::vec2 at((pen.size().x - kRow.x) / 2, std::min(pen.size().y * 0.44F, pen.size().y - height));
  pen.panel(at, {kRow.x, height});
  pen.text(at + glm::vec2(12, 16), "CLASS FOR YOUR NEXT LIFE", {kMuted, 10, Align::left, true});
  at.y += 30;
  for (std::size_t row = 0; row < rows; ++row, at.y += kRow.y) {
    const ShipClass& choice = frame.room.classes[row];
    std::string facts =
        fmt::format("{:.0f} m/s, health {:.0f}", choice.ship.speed, choice.ship.health);
    for (const WeaponIndex weapon : choice.weapons) {
      facts += ", " + frame.room.weapons[weapon].name;
    }
    const bool chosen = wanted != 0 ? row + 1 == wanted : &choice == frame.class_of(frame.own);
    const TextStyle style{kWhite, 14, Align::left, true};
    pen.box(at, kRow, kCyan, chosen ? 0.25F : 0);
    pen.text(at + glm::vec2(12, 19), std::to_string(row + 1), {kCyan, 15, Align::left, true});
    pen.text(at + glm::vec2(36, 12), pen.fitted(choice.name, 390, style), style);
    pen.text(at + glm::vec2(36, 29), pen.fitted(facts, 390, {kPale, 11}), {kPale, 11});
  }
}

void draw_key_guide(Pen& pen, const Frame& frame, bool expanded) {
  struct Line {
    const char* keys;
    const char* action;
    bool shown;
  };
  const bool flying = expanded && frame.own != ShipId::none;
  const bool watching = expanded && !flying;
  std::vector<Line> lines{{"Click", "lock and fire", flying},
                          {"Space  Tab", "fire, next lock", flying},
                          {"X", "defend", flying && defence_weapon(frame)},
                          {"W  S", "thrust", flying},
                          {"Shift", "boost", flying && frame.cockpit.ship.boost_speed > 0},
                          {"A  D  ←  →", "turn", flying},
                          {"R  F  ↑  ↓", "climb, dive", flying},
                          {"Q  E", "roll", flying},
                          {"J  L  I  K", "strafe", flying && frame.cockpit.ship.strafe_speed > 0},
                          {"1 – 9", "weapon", flying},
                          {"M", "class", flying && frame.room.classes.size() > 1},
                          {"Enter", "chat", flying},
                          {"C", "orbit camera", flying},
                          {"Click  Tab", "follow a ship", watching},
                          {"C", "whole arena", watching},
                          {"Drag", "orbit", watching},
                          {"Wheel", "zoom", watching},
                          {"N  G", "network, ghosts", expanded},
                          {"H  Esc", "hide keys, quit", expanded},
                          {"H", "show keys", !expanded}};
  std::erase_if(lines, [](const Line& line) { return !line.shown; });
  const glm::vec2 size(kScoresWidth, 16 * static_cast<float>(lines.size()) + 14);
  glm::vec2 at = pen.size() - kScreenMargin - size;
  pen.panel(at, size);
  at += glm::vec2(86, 15);
  for (const Line& line : lines) {
    pen.text(at, line.keys, {kPale, 11, Align::right, true});
    pen.text(at + glm::vec2(10, 0), line.action, {kMuted, 11});
    at.y += 16;
  }
}

std::string connection_headline(const ClientStatus& status, const std::string& server) {
  if (is_downloading(status)) {
    return "Downloading the level from " + server;
  }
  switch (status.state) {
    case ClientState::connecting:
      return "Connecting to " + server;
    case ClientState::resuming:
      return "Reconnecting to " + server;
    case ClientState::closed:
      return closing_headline(status, server);
    case ClientState::playing:
      break;
  }
  return {};
}

void draw_connection(Pen& pen, const ClientStatus& status, const std::string& server) {
  const glm::vec2 centre = pen.size() / 2.0F;
  if (status.state == ClientState::playing && !is_downloading(status)) {
    pen.paragraph({centre.x, 84}, status.message, 560, {kAmber, 15, Align::centre, true});
    return;
  }

  const bool failed = status.state == ClientState::closed && status.close_reason != "finished";
  const TextStyle headline{failed ? kRed : kWhite, 26, Align::centre, true};
  pen.box({0, 0}, pen.size(), Colour(0), 0.45F);
  pen.text(centre - glm::vec2(0, 50),
           pen.fitted(connection_headline(status, server), 1000, headline), headline);
  if (is_downloading(status)) {
    pen.bar(centre - glm::vec2(200, 24), {400, 6}, status.level_progress, kCyan);
  }
  const float height = pen.paragraph(centre, status.message, 800, {kPale, 16, Align::centre});
  pen.text(centre + glm::vec2(0, height + 24), "Esc quits", {kMuted, 13, Align::centre});
}

}  // namespace homing::viewer
