#include "arena/match.hpp"

#include <glm/geometric.hpp>
#include <utility>

namespace homing {

Match::Match(const GameSettings& settings, std::unique_ptr<Rules> rules, FirstCounts first,
             std::optional<Obstacles> obstacles)
    : Match(std::make_shared<const GameSettings>(settings), std::move(rules), first,
            std::move(obstacles)) {}

Match::Match(std::shared_ptr<const GameSettings> settings, std::unique_ptr<Rules> rules,
             FirstCounts first, std::optional<Obstacles> obstacles)
    : settings_(std::move(settings)),
      arena_({settings_, &settings_->room}, settings_->missiles_per_room, first,
             std::move(obstacles)),
      game_(*settings_, arena_, first.ship),
      fire_control_(arena_, settings_->max_rewind_seconds),
      rules_(rules ? std::move(rules) : std::make_unique<StandardRules>()) {
  rules_->on_start(game_);
  game_.settle();
}

Match::~Match() = default;

ShipId Match::join(const std::string& name, TeamIndex team) {
  const ShipId ship = game_.add_player(name, team);
  if (ship != ShipId::none) {
    game_.settle();
    fire_control_.add_player(ship);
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
    fire_control_.remove_player(ship);
  }
}

void Match::steer(ShipId ship, Stick stick) {
  game_.set_stick(ship, stick);
}

void Match::fire(const FireRequest& request) {
  requests_.push_back(request);
}

const TickReport& Match::step() {
  judge_requests();
  game_.take_commands(commands_);

  const TickReport& report = arena_.step(commands_);
  game_.catch_up();
  fire_control_.remember_tracks();
  refund_unfired_shots(report);
  requests_.clear();

  tell_rules_of_hits(report);
  rules_->on_tick(game_);
  game_.settle();
  return report;
}

void Match::judge_requests() {
  for (const FireRequest& request : requests_) {
    const Refusal refusal = judge(request);
    const Aim aim = checked_aim(request.aim).value_or(Aim{});
    game_.answer({{request.ship, request.weapon, aim, request.target}, request.shot, refusal});
  }
}

Refusal Match::judge(const FireRequest& request) {
  if (const Refusal refusal = fire_control_.check(request, game_); refusal != Refusal::none) {
    return refusal;
  }

  const bool allowed =
      rules_->on_fire(game_, {request.ship, request.weapon, request.aim, request.target});
  game_.settle();
  if (!allowed) {
    return Refusal::forbidden;
  }

  fire_control_.start_cooldown(request);
  return Refusal::none;
}

/// Only the arena knows whether the room has space, since this tick's hits make some.
void Match::refund_unfired_shots(const TickReport& report) {
  for (std::size_t index = 0; index < requests_.size(); ++index) {
    if (report.verdicts[index].refusal == Refusal::too_many_missiles) {
      fire_control_.cancel_cooldown(requests_[index]);
    }
  }
}

void Match::tell_rules_of_hits(const TickReport& report) {
  for (const Event& end : report.missile_ends) {
    if (end.type == EventType::hit) {
      tell_rules(end, end.ship);
    }
    if (end.type != EventType::expired && settings_->room.weapons[end.weapon].blast_radius > 0) {
      tell_rules_of_blast(end);
    }
  }
}

void Match::tell_rules_of_blast(const Event& explosion) {
  const float blast_radius = settings_->room.weapons[explosion.weapon].blast_radius;
  for (const Ship& ship : arena_.ships()) {
    const glm::vec3 apart = to_metres(ship.point) - explosion.position;
    const float reach = blast_radius + ship.spec.radius;
    if (glm::dot(apart, apart) <= reach * reach && ship.entry.alive &&
        ship.entry.id != explosion.ship && ship.entry.id != explosion.by) {
      tell_rules(explosion, ship.entry.id);
    }
  }
}

void Match::tell_rules(const Event& explosion, ShipId ship) {
  // An earlier hook of this tick may have removed it.
  if (game_.find(ship) != nullptr) {
    rules_->on_hit(game_, {.missile = explosion.missile,
                           .weapon = explosion.weapon,
                           .by = explosion.by,
                           .ship = ship,
                           .position = explosion.position,
                           .direct = ship == explosion.ship});
    game_.settle();
  }
}

}  // namespace homing
