#include "recording/missile_story.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <ostream>

#include "motion/trig.hpp"
#include "settings/text.hpp"
#include "world/enums.hpp"

namespace homing {
namespace {

constexpr int kPathRowsPerSecond = 4;

std::string in_words(glm::vec3 v) {
  return fmt::format("({:.2f}, {:.2f}, {:.2f})", v.x, v.y, v.z);
}

std::string in_words(const Arena& arena, ShipId id) {
  const Ship* ship = arena.find(id);
  return fmt::format("ship {}{}", static_cast<std::uint32_t>(id),
                     ship != nullptr ? " " + quote_text(ship->entry.name) : "");
}

std::string bearing_of(const Ship& target, const Missile& missile) {
  const glm::vec3 line = to_metres(target.point) - missile.pose.position;
  const float range = glm::length(line);
  const float cosine = range > 0 ? glm::dot(line, nose_of(missile.pose.rotation)) / range : 1;
  return fmt::format("{:.2f} m away, {:.0f} degrees off the nose", range,
                     glm::degrees(arc_cosine(cosine)));
}

std::string course_of(const Arena& arena, const Missile& missile, const Ship* target) {
  if (target != nullptr) {
    return "now chases " + in_words(arena, target->entry.id);
  }
  const bool hovers = arena.room().weapons[missile.weapon].on_target_lost == OnTargetLost::hover;
  return hovers ? "hovers" : "coasts";
}

/// The causes are in the order in which a step applies them.
std::string why_detonated(MissileId missile, std::span<const Command> commands) {
  const auto was_given = [commands](const Command& command) {
    return std::ranges::find(commands, command) != commands.end();
  };
  if (was_given(command::ClearMissiles{})) {
    return "was cleared by the rules";
  }
  return was_given(command::Detonate{missile}) ? "was detonated by the rules"
                                               : "lost its target and blew up";
}

void tell(std::ostream& out, std::string_view topic, Tick tick, std::string_view text) {
  out << fmt::format("{:<8} tick {}: {}\n", topic, count(tick), text);
}

/// The least length of a line that changes evenly from `before` to `after`.
float least_length(glm::vec3 before, glm::vec3 after) {
  const glm::vec3 change = after - before;
  const float squared = glm::dot(change, change);
  const float share = squared > 0 ? std::clamp(-glm::dot(before, change) / squared, 0.0F, 1.0F) : 0;
  return glm::length(before + change * share);
}

}  // namespace

void MissileStory::watch(const Arena& arena, const TickReport& report,
                         std::span<const Command> commands) {
  if (ended_) {
    return;
  }
  const bool is_directed = latest_ && tell_rules_target(arena, commands);
  const std::optional<Missile> missile = arena.missiles().find(id_);
  if (!missile) {
    const auto end = std::ranges::find(report.missile_ends, id_, &Event::missile);
    if (latest_ && end != report.missile_ends.end()) {
      tell_end(arena, *end, commands);
    }
    return;
  }

  if (!latest_) {
    tell_start(arena, *missile);
  } else {
    if (missile->target != latest_->target && !is_directed) {
      tell_new_target(arena, *missile);
    }
    note_approach(arena, missile->target, missile->pose.position);
    const int interval = std::max(arena.room().tick_rate / kPathRowsPerSecond, 1);
    if ((arena.tick() - missile->launched) % interval == 0) {
      tell_position(arena, *missile);
    }
  }
  latest_ = missile;
  latest_tick_ = arena.tick();
}

bool MissileStory::finish() {
  if (latest_ && !ended_) {
    tell_closest_approach();
    tell(out_, "end", latest_tick_, "still flying, and the recording holds no more of it");
  }
  return latest_.has_value();
}

void MissileStory::tell_start(const Arena& arena, const Missile& missile) {
  const WeaponSpec& weapon = arena.room().weapons[missile.weapon];
  out_ << fmt::format("missile {}: weapon {}, law {}, turning at {} degrees a second\n",
                      static_cast<std::uint64_t>(id_), quote_text(weapon.name),
                      spelling(weapon.law), weapon.turn_rate);

  const std::string place = missile.launched == arena.tick()
                                ? fmt::format("from {} along {}", in_words(missile.pose.position),
                                              in_words(nose_of(missile.pose.rotation)))
                                : "before what the recording holds";
  tell(out_, "launch", missile.launched,
       fmt::format("fired by {} {}", in_words(arena, missile.owner), place));

  const Ship* target = arena.in_slot(missile.target);
  tell(out_, "lock", arena.tick(),
       target != nullptr ? in_words(arena, target->entry.id) + ", " + bearing_of(*target, missile)
                         : "no target");
}

void MissileStory::tell_new_target(const Arena& arena, const Missile& missile) {
  const Ship* target = arena.in_slot(missile.target);
  tell(out_, "lock", arena.tick(),
       "its target is gone, and it " + course_of(arena, missile, target));
}

/// True if the rules gave it another target, or none, in this tick. Their last word counts.
bool MissileStory::tell_rules_target(const Arena& arena, std::span<const Command> commands) {
  const command::RetargetMissile* order = nullptr;
  for (const Command& command : commands) {
    const auto* retarget = std::get_if<command::RetargetMissile>(&command);
    if (retarget != nullptr && retarget->missile == id_ && retarget->target != latest_->owner) {
      order = retarget;
    }
  }
  const Ship* named = order != nullptr ? arena.find(order->target) : nullptr;
  const Slot slot = named != nullptr ? named->slot : Slot::none;
  if (order == nullptr || slot == latest_->target) {
    return false;
  }
  latest_->target = slot;
  tell(out_, "lock", arena.tick(),
       "the rules retarget it, and it " + course_of(arena, *latest_, arena.in_slot(slot)));
  return true;
}

void MissileStory::tell_position(const Arena& arena, const Missile& missile) {
  const Ship* target = arena.in_slot(missile.target);
  tell(out_, "path", arena.tick(),
       fmt::format("at {}, {:.1f} m/s{}", in_words(missile.pose.position),
                   arena.view_of(missile).speed,
                   target != nullptr ? ", target " + bearing_of(*target, missile) : ""));
}

void MissileStory::tell_end(const Arena& arena, const Event& end,
                            std::span<const Command> commands) {
  std::string outcome = "expired";
  if (end.type == EventType::hit) {
    outcome = "hit " + in_words(arena, end.ship);
  } else if (end.type == EventType::blocked) {
    outcome = "struck an obstacle";
  } else if (end.type == EventType::detonated) {
    outcome = why_detonated(id_, commands);
  }

  const Ship* target = arena.in_slot(latest_->target);
  if (target != nullptr && target->entry.id == end.ship) {
    keep_if_closest(arena, *target, glm::length(end.offset));
  } else if (end.type == EventType::expired) {
    note_approach(arena, latest_->target, end.position);
  }
  tell_closest_approach();

  const double seconds = static_cast<double>(end.tick - latest_->launched) / arena.room().tick_rate;
  tell(out_, "end", end.tick,
       fmt::format("{} at {}, after {:.2f} s", outcome, in_words(end.position), seconds));
  ended_ = true;
}

void MissileStory::tell_closest_approach() {
  if (closest_) {
    tell(out_, "closest", closest_->tick,
         fmt::format("{:.2f} m from the centre of {}; a hit takes {:.2f} m", closest_->metres,
                     closest_->ship, closest_->hit_radius));
  }
}

/// Both moved during the tick, and may have been nearest in the middle of it.
void MissileStory::note_approach(const Arena& arena, Slot target, glm::vec3 position) {
  const Ship* ship = arena.in_slot(target);
  if (ship != nullptr && arena.tick() == latest_tick_ + 1) {
    const glm::vec3 centre = to_metres(ship->point);
    const glm::vec3 before = centre - to_metres(ship->step) - latest_->pose.position;
    keep_if_closest(arena, *ship, least_length(before, centre - position));
  }
}

void MissileStory::keep_if_closest(const Arena& arena, const Ship& ship, float metres) {
  if (!closest_ || metres < closest_->metres) {
    closest_ = {metres, arena.tick(), in_words(arena, ship.entry.id),
                ship.spec.radius + arena.room().weapons[latest_->weapon].radius};
  }
}

}  // namespace homing
