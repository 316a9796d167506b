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
      fire_control_(arena_, settings_->max_rewind_seconds),
      game_(*settings_, arena_, fire_control_, first.ship),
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
  game_.catch_up(report);
  fire_control_.remember_tracks();

  tell_rules_of_hits(report);
  tell_rules_of_launches();
  rules_->on_tick(game_);
  game_.settle();
  return report;
}

void Match::judge_requests() {
  for (const FireRequest& request : requests_) {
    const FireOrder order{request.ship, request.weapon, request.aim, request.target};
    game_.answer(order, request.shot, judge(request, order));
  }
  requests_.clear();
}

Refusal Match::judge(const FireRequest& request, const FireOrder& order) {
  if (const Refusal refusal = fire_control_.check(request, game_); refusal != Refusal::none) {
    return refusal;
  }

  const bool allowed = rules_->on_fire(game_, order);
  game_.settle();
  if (!allowed) {
    return Refusal::forbidden;
  }

  fire_control_.start_cooldown(order.ship, order.weapon);
  return Refusal::none;
}

void Match::tell_rules_of_hits(const TickReport& report) {
  for (const HarmfulEnd& end : report.harmful_ends) {
    if (end.event.type == EventType::hit) {
      tell_rules_of_hit(end, end.event.ship);
    }
    if (settings_->room.weapons[end.event.weapon].blast_radius > 0) {
      tell_rules_of_blast(end);
    }
  }
}

void Match::tell_rules_of_blast(const HarmfulEnd& end) {
  const Event& explosion = end.event;
  const float blast_radius = settings_->room.weapons[explosion.weapon].blast_radius;
  for (const Ship& ship : arena_.ships()) {
    const glm::vec3 apart = to_metres(ship.point) - explosion.position;
    const float reach = blast_radius + ship.spec.radius;
    if (glm::dot(apart, apart) <= reach * reach && ship.entry.alive &&
        ship.entry.id != explosion.ship && ship.entry.id != explosion.by) {
      tell_rules_of_hit(end, ship.entry.id);
    }
  }
}

void Match::tell_rules_of_hit(const HarmfulEnd& end, ShipId ship) {
  // An earlier hook of this tick may have removed the ship, or begun a new round.
  if (game_.find(ship) != nullptr && !game_.has_reset_weapons()) {
    rules_->on_hit(game_, {.missile = end.event.missile,
                           .weapon = end.event.weapon,
                           .by = end.event.by,
                           .ship = ship,
                           .position = end.event.position,
                           .direct = ship == end.event.ship,
                           .team = end.team});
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

}  // namespace homing
