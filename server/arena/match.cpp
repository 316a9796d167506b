#include "arena/match.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <glm/geometric.hpp>
#include <utility>

#include "world/ship_fields.hpp"

namespace homing {

Match::Match(const GameSettings& settings, std::unique_ptr<Rules> rules, FirstCounts first,
             std::optional<Obstacles> obstacles)
    : Match(std::make_shared<const GameSettings>(settings), std::move(rules), first,
            std::move(obstacles)) {}

Match::Match(std::shared_ptr<const GameSettings> settings, std::unique_ptr<Rules> rules,
             FirstCounts first, std::optional<Obstacles> obstacles,
             std::optional<Playback> playback)
    : settings_(std::move(settings)),
      arena_({settings_, &settings_->room}, settings_->missiles_per_room, first,
             std::move(obstacles)),
      fire_control_(arena_, settings_->max_rewind_seconds),
      game_(*settings_, arena_, fire_control_, first.ship),
      rules_(rules ? std::move(rules) : std::make_unique<StandardRules>()),
      playback_(std::move(playback)) {
  if (playback_) {
    has_played_back_ = !arena_.restore(playback_->start);
    return;
  }
  rules_->on_start(game_);
  game_.settle();
}

Match::~Match() = default;

ShipId Match::join(const std::string& name, TeamIndex team, const Value& claims, ShipId keep,
                   ClassIndex ship_class) {
  assert(!playback_);
  const ShipId ship = game_.add_player(name, team, claims, keep);
  if (ship != ShipId::none) {
    game_.settle();
    fire_control_.add_gunner(ship);
    ask_for_class(*game_.find(ship), ship_class != 0 ? ship_class : 1);
    rules_->on_join(game_, *game_.find(ship));
    game_.settle();
  }
  return ship;
}

void Match::leave(ShipId ship) {
  if (const ShipStatus* status = game_.find(ship); status != nullptr && status->is_player) {
    rules_->on_leave(game_, *status);
    game_.remove_any(ship);
    game_.settle();
    wanted_classes_.erase(ship);
  }
}

void Match::steer(ShipId ship, Stick stick) {
  for (unsigned pressed = game_.set_stick(ship, stick); pressed != 0; pressed &= pressed - 1) {
    rules_->on_press(game_, *game_.find(ship), std::countr_zero(pressed));
    game_.settle();
  }
}

void Match::fire(const FireRequest& request) {
  requests_.push_back(request);
}

void Match::deliver(ShipId from, const GameMessage& message) {
  if (const ShipStatus* ship = game_.find(from)) {
    game_.note_message(from, message);
    rules_->on_message(game_, *ship, message.kind, message.data);
    game_.settle();
  }
}

FirstCounts Match::counts() const {
  return {arena_.tick(), game_.next_ship(), arena_.next_missile()};
}

const TickReport& Match::step() {
  if (!playback_) {
    return step_by_rules();
  }
  commands_.clear();
  has_played_back_ = has_played_back_ || !playback_->next(commands_);
  return arena_.step(commands_);
}

const TickReport& Match::step_by_rules() {
  judge_requests();
  game_.take_commands(commands_);
  orders_ = game_.take_orders();

  const TickReport& report = arena_.step(commands_);
  game_.catch_up(report);
  fire_control_.after_step(game_);

  tell_rules_of_hits(report);
  tell_rules_of_crashes(report);
  tell_rules_of_encounters(report);
  tell_rules_of_ends(report);
  tell_rules_of_launches();
  change_classes();
  rules_->on_tick(game_);
  game_.settle();
  game_.follow_courses();
  return report;
}

void Match::judge_requests() {
  for (const FireRequest& request : requests_) {
    judge(request);
  }
  requests_.clear();
}

void Match::judge(const FireRequest& request) {
  const FireOrder order{
      request.ship,   request.weapon,         request.aim,
      request.target, request.target_missile, fire_control_.other_targets(request)};
  if (const Refusal refusal = fire_control_.check(request, game_); refusal != Refusal::none) {
    game_.answer(order, request.shot, refusal);
    return;
  }

  game_.take_forbidding();  // From another hook, where it means nothing.
  const bool allowed = rules_->on_fire(game_, order);
  game_.settle();
  if (const std::optional<std::string> reason = game_.take_forbidding(); reason || !allowed) {
    game_.answer(order, request.shot, Refusal::forbidden, reason.value_or(""));
    return;
  }

  fire_control_.spend(order.ship, order.weapon);
  game_.answer(order, request.shot, Refusal::none);
}

void Match::tell_rules_of_hits(const TickReport& report) {
  for (const HarmfulEnd& end : report.harmful_ends) {
    if (end.event.type == EventType::hit) {
      tell_rules_of_hit(end, end.event.ship, 1);
    }
    if (settings_->room.weapons[end.event.weapon].blast_radius > 0) {
      tell_rules_of_blast(end);
    }
  }
}

void Match::tell_rules_of_blast(const HarmfulEnd& end) {
  const Event& explosion = end.event;
  const WeaponSpec& weapon = settings_->room.weapons[explosion.weapon];
  const TeamIndex spared = weapon.passes_teammates ? end.team : 0;

  // A step back along its path, since an explosion on an obstacle may be rounded into it.
  constexpr float kStepBack = 0.02F;
  const glm::vec3 in_the_open = explosion.position - end.nose * kStepBack;

  for (const Ship& ship : arena_.ships()) {
    const glm::vec3 apart = to_metres(ship.point) - explosion.position;
    const float reach = weapon.blast_radius + ship.spec.radius;
    const bool is_caught = glm::dot(apart, apart) <= reach * reach && ship.entry.alive &&
                           ship.entry.traits.solid && ship.entry.id != explosion.ship &&
                           ship.entry.id != explosion.by &&
                           (spared == 0 || ship.entry.team != spared);
    if (!is_caught ||
        (weapon.blast_shelter && arena_.obstacles().sweep(in_the_open, to_metres(ship.point), 0))) {
      continue;
    }
    const float way_out = (glm::length(apart) - ship.spec.radius) / weapon.blast_radius;
    tell_rules_of_hit(end, ship.entry.id,
                      1 - weapon.blast_falloff * std::clamp(way_out, 0.0F, 1.0F));
  }
}

void Match::tell_rules_of_hit(const HarmfulEnd& end, ShipId ship, float strength) {
  // An earlier hook of this tick may have removed the ship, or begun a new round.
  if (game_.find(ship) != nullptr && !game_.has_reset_weapons()) {
    rules_->on_hit(game_, {.missile = end.event.missile,
                           .weapon = end.event.weapon,
                           .by = end.event.by,
                           .ship = ship,
                           .position = end.event.position,
                           .direct = ship == end.event.ship,
                           .team = end.team,
                           .strength = strength});
    game_.settle();
  }
}

void Match::tell_rules_of_encounters(const TickReport& report) {
  for (const Encounter& interception : report.interceptions) {
    rules_->on_intercepted(game_, interception.event, interception.other);
    game_.settle();
  }
  for (const ReportedSplit& split : report.splits) {
    rules_->on_split(game_, split.event, split.first_child, split.children);
    game_.settle();
  }
  for (const Encounter& decoying : report.decoyings) {
    rules_->on_decoyed(game_, decoying.event, decoying.other);
    game_.settle();
  }
}

void Match::tell_rules_of_ends(const TickReport& report) {
  for (const Event& end : report.missile_ends) {
    rules_->on_missile_end(game_, end);
    game_.settle();
  }
}

void Match::tell_rules_of_launches() {
  for (const StagedGame::Shot& shot : game_.taken_shots()) {
    if (shot.is_allowed) {
      rules_->on_launch(game_, shot.result);
      game_.settle();
    }
  }
}

void Match::tell_rules_of_crashes(const TickReport& report) {
  for (const Crash& crash : report.crashes) {
    // An earlier hook of this tick may have ended the life that crashed.
    if (const ShipStatus* ship = game_.find(crash.ship);
        ship != nullptr && ship->since <= report.tick) {
      rules_->on_crash(game_, *ship, crash.speed);
      game_.settle();
    }
  }
}

/// It comes between the hits and on_tick, so that it sees dead even a ship that respawns at once.
void Match::change_classes() {
  std::erase_if(wanted_classes_, [this](const auto& wanted) {
    const ShipStatus* ship = game_.find(wanted.first);
    const bool waits = ship != nullptr && ship->alive;
    if (ship != nullptr && !waits && ship->ship_class != wanted.second) {
      ask_for_class(*ship, wanted.second);
    }
    return !waits;
  });
}

void Match::ask_for_class(const ShipStatus& ship, ClassIndex wanted) {
  if (class_of(settings_->room, wanted) != nullptr && rules_->on_class(game_, ship, wanted)) {
    game_.set_class(ship.id, wanted);
  }
  game_.settle();
}

}  // namespace homing
