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

std::string in_words(MissileId id) {
  return fmt::format("missile {}", static_cast<std::uint64_t>(id));
}

std::string bearing_of(glm::vec3 target, const Missile& missile) {
  const glm::vec3 line = target - missile.pose.position;
  const float range = glm::length(line);
  const float cosine = range > 0 ? glm::dot(line, nose_of(missile.pose.rotation)) / range : 1;
  return fmt::format("{:.2f} m away, {:.0f} degrees off the nose", range,
                     glm::degrees(arc_cosine(cosine)));
}

/// A ship or a missile that is chased.
struct Chased {
  std::string name;
  glm::vec3 position;
};

std::optional<Chased> target_of(const Arena& arena, const Missile& missile) {
  if (const Ship* ship = arena.in_slot(missile.target)) {
    return Chased{in_words(arena, ship->entry.id), to_metres(ship->point)};
  }
  if (const std::optional<Missile> chased = arena.missiles().find(missile.target_missile)) {
    return Chased{in_words(chased->id), chased->pose.position};
  }
  return std::nullopt;
}

const Encounter* encounter_of(std::span<const Encounter> encounters, MissileId missile) {
  const auto found = std::ranges::find_if(
      encounters, [&](const Encounter& encounter) { return encounter.event.missile == missile; });
  return found != encounters.end() ? &*found : nullptr;
}

std::string course_of(const Arena& arena, const Missile& missile) {
  if (const std::optional<Chased> target = target_of(arena, missile)) {
    return "now chases " + target->name;
  }
  const bool hovers = arena.room().weapons[missile.weapon].on_target_lost == OnTargetLost::hover;
  return hovers ? "hovers" : "coasts";
}

std::string why_detonated(MissileId missile, const TickReport& report,
                          std::span<const Command> commands) {
  std::string victims;
  for (const auto& [event, interceptor] : report.interceptions) {
    if (interceptor == missile) {
      victims += (victims.empty() ? "intercepted " : ", ") + in_words(event.missile);
    }
  }
  if (!victims.empty()) {
    return victims;
  }

  // In the order in which a step applies them.
  const auto was_given = [commands](const Command& command) {
    return std::ranges::find(commands, command) != commands.end();
  };
  if (was_given(command::ClearMissiles{})) {
    return "was cleared by the rules";
  }
  return was_given(command::Detonate{missile}) ? "was detonated by the rules"
                                               : "lost its target and blew up";
}

std::string outcome_of(const Event& end, const Arena& arena, const TickReport& report,
                       std::span<const Command> commands) {
  if (const Encounter* interception = encounter_of(report.interceptions, end.missile)) {
    return fmt::format("was intercepted by {} of {}", in_words(interception->other),
                       in_words(arena, end.ship));
  }
  for (const auto& [event, first, children] : report.splits) {
    if (event.missile == end.missile) {
      return children == 1
                 ? "split into " + in_words(first)
                 : fmt::format("split into missiles {} to {}", static_cast<std::uint64_t>(first),
                               static_cast<std::uint64_t>(first + (children - 1)));
    }
  }
  if (end.type == EventType::hit) {
    return "hit " + in_words(arena, end.ship);
  }
  if (end.type == EventType::detonated) {
    return why_detonated(end.missile, report, commands);
  }
  return end.type == EventType::blocked ? "struck an obstacle" : "expired";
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
      tell_end(arena, *end, outcome_of(*end, arena, report, commands));
    }
    return;
  }

  if (!latest_) {
    tell_start(arena, report, *missile);
  } else {
    const bool has_new_target =
        missile->target != latest_->target || missile->target_missile != latest_->target_missile;
    if (has_new_target && !is_directed) {
      tell_new_target(arena, report, *missile);
    }
    note_approach(arena, missile->target, missile->pose.position);
    const int interval = std::max(arena.room().tick_rate / kPathRowsPerSecond, 1);
    if ((arena.tick() - missile->launched) % interval == 0) {
      tell_position(arena, *missile);
    }
  }
  tell_of_decoys(arena, report);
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

void MissileStory::tell_start(const Arena& arena, const TickReport& report,
                              const Missile& missile) {
  const WeaponSpec& weapon = arena.room().weapons[missile.weapon];
  out_ << fmt::format("missile {}: weapon {}, law {}, turning at {} degrees a second\n",
                      static_cast<std::uint64_t>(id_), quote_text(weapon.name),
                      spelling(weapon.law), weapon.turn_rate);

  const std::string place = missile.launched == arena.tick()
                                ? fmt::format("from {} along {}", in_words(missile.pose.position),
                                              in_words(nose_of(missile.pose.rotation)))
                                : "before what the recording holds";
  std::string source = "fired by " + in_words(arena, missile.owner);
  if (missile.ancestor != MissileId::none) {
    source = fmt::format("descends from {}, {}, and starts", in_words(missile.ancestor), source);
  }
  tell(out_, "launch", missile.launched, source + " " + place);

  if (encounter_of(report.decoyings, id_) == nullptr) {
    const std::optional<Chased> target = target_of(arena, missile);
    tell(out_, "lock", arena.tick(),
         target ? target->name + ", " + bearing_of(target->position, missile) : "no target");
  }
}

void MissileStory::tell_new_target(const Arena& arena, const TickReport& report,
                                   const Missile& missile) {
  if (encounter_of(report.decoyings, id_) == nullptr) {
    const bool is_blinded = std::ranges::count(report.blinded, id_) > 0;
    tell(out_, "lock", arena.tick(),
         fmt::format("its target {}, and it {}", is_blinded ? "left its seeker's cone" : "is gone",
                     course_of(arena, missile)));
  }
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
  if (order == nullptr || (slot == latest_->target && latest_->target_missile == MissileId::none)) {
    return false;
  }
  latest_->target = slot;
  latest_->target_missile = MissileId::none;
  tell(out_, "lock", arena.tick(), "the rules retarget it, and it " + course_of(arena, *latest_));
  return true;
}

void MissileStory::tell_of_decoys(const Arena& arena, const TickReport& report) {
  for (const auto& [event, flare] : report.decoyings) {
    if (event.missile == id_) {
      tell(out_, "decoy", event.tick,
           fmt::format("drawn off {} by its flare, {}", in_words(arena, event.ship),
                       in_words(flare)));
    } else if (flare == id_) {
      tell(out_, "decoy", event.tick, "draws off " + in_words(event.missile));
    }
  }
}

void MissileStory::tell_position(const Arena& arena, const Missile& missile) {
  const std::optional<Chased> target = target_of(arena, missile);
  tell(out_, "path", arena.tick(),
       fmt::format("at {}, {:.1f} m/s{}", in_words(missile.pose.position),
                   arena.view_of(missile).speed,
                   target ? ", target " + bearing_of(target->position, missile) : ""));
}

void MissileStory::tell_end(const Arena& arena, const Event& end, const std::string& outcome) {
  const Ship* target = arena.in_slot(latest_->target);
  if (end.type == EventType::hit && target != nullptr && target->entry.id == end.ship) {
    keep_if_closest(arena, *target, glm::length(end.offset));
  } else if (end.type == EventType::expired || end.type == EventType::split) {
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
