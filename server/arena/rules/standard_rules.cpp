// The built-in game. Like any other rules, it sees the room only through Game.

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "arena/rules/drone.hpp"
#include "arena/rules/places.hpp"
#include "homing/rules.hpp"
#include "world/whole_ticks.hpp"

namespace homing {
namespace {

std::int64_t respawn_ticks(const Game& game) {
  return ticks_covering(game.settings().respawn_seconds, game.settings().room.tick_rate);
}

/// A spawn asked for now happens in the next tick.
bool is_due_to_respawn(const Game& game, const ShipStatus& ship) {
  return !ship.alive && (game.tick() + 1) - ship.since >= respawn_ticks(game);
}

bool is_protected(const Game& game, const ShipStatus& ship) {
  const GameSettings& settings = game.settings();
  const std::int64_t age = std::max<std::int64_t>(game.tick() - ship.since, 0);
  return age < ticks_covering(settings.spawn_protection_seconds, settings.room.tick_rate);
}

TeamIndex team_with_fewest_players(const Game& game) {
  std::array<int, std::numeric_limits<TeamIndex>::max() + 1> players{};
  for (const ShipStatus& ship : game.ships()) {
    players[ship.team] += ship.is_player ? 1 : 0;
  }

  const std::size_t teams = std::min(game.settings().room.teams.size(), players.size() - 1);
  const auto fewest = std::min_element(players.begin() + 1, players.begin() + 1 + teams);
  return static_cast<TeamIndex>(fewest - players.begin());
}

/// The ship's own score, plus its teammates'.
std::int64_t side_score(const Game& game, const ShipStatus& ship) {
  std::int64_t score = 0;
  for (const ShipStatus& other : game.ships()) {
    if (other.id == ship.id || is_same_team(ship.team, other.team)) {
      score += other.score;
    }
  }
  return score;
}

void add_to_score(Game& game, const ShipStatus& ship, std::int64_t points) {
  using Score = std::numeric_limits<std::int32_t>;
  const auto score = std::clamp<std::int64_t>(ship.score + points, Score::min(), Score::max());
  game.set_score(ship.id, static_cast<std::int32_t>(score));
}

}  // namespace

struct StandardRules::State {
  std::vector<Drone> drones;
  std::optional<Tick> next_round;  ///< Set from a win until the new round starts.
};

StandardRules::StandardRules() : state_(std::make_unique<State>()) {}

StandardRules::~StandardRules() = default;

void StandardRules::on_start(Game& game) {
  const RoomSpec& room = game.settings().room;
  for (const DroneGroup& group : game.settings().drones) {
    ShipSpec spec = room.ship;
    spec.speed = group.speed;
    spec.turn_rate = group.turn_rate;

    for (int index = 0; index < group.count; ++index) {
      const std::string name = "drone-" + std::to_string(state_->drones.size() + 1);
      const ShipId ship = game.add_ship(name, spec, team_named(room, group.team));
      if (ship == ShipId::none) {
        break;
      }
      state_->drones.emplace_back(game, ship, group).spawn(game, *game.find(ship));
    }
  }
}

void StandardRules::on_join(Game& game, const ShipStatus& ship) {
  if (ship.team == 0 && !game.settings().room.teams.empty()) {
    game.set_team(ship.id, team_with_fewest_players(game));
  }
  game.spawn(ship.id, choose_spawn(game, ship));
}

void StandardRules::on_hit(Game& game, const Impact& impact) {
  const GameSettings& settings = game.settings();
  // In double, as Lua reckons, so that games/classic gives the same bits.
  const double damage = double{settings.room.weapons[impact.weapon].damage} * impact.strength;
  const ShipStatus* victim = game.find(impact.ship);
  if (damage == 0 || state_->next_round || victim == nullptr || !victim->alive ||
      is_protected(game, *victim)) {
    return;
  }

  const ShipStatus* shooter = game.find(impact.by);
  const TeamIndex team = impact.team.value_or(shooter != nullptr ? shooter->team : 0);
  const bool friendly = is_same_team(team, victim->team);
  if (friendly && !settings.friendly_fire) {
    return;
  }

  game.set_health(victim->id, static_cast<float>(victim->health - damage));
  if (victim->health > 0) {
    return;
  }

  game.destroy(victim->id, impact.by);
  if (shooter != nullptr && victim->traits.listed) {
    add_to_score(game, *shooter, friendly ? -1 : 1);
    const int limit = settings.room.score_limit;
    // A missile cannot win the round for a team that its owner has joined since firing it.
    if (limit > 0 && shooter->team == team && side_score(game, *shooter) >= limit) {
      end_round(game, shooter->id);
    }
  }
}

void StandardRules::on_crash(Game& game, const ShipStatus& ship, float speed) {
  if (ship.spec.crash_damage > 0 && ship.alive && !state_->next_round &&
      !is_protected(game, ship)) {
    game.set_health(ship.id, ship.health - ship.spec.crash_damage * speed);
    if (ship.health <= 0) {
      game.destroy(ship.id, ShipId::none);
    }
  }
}

void StandardRules::on_tick(Game& game) {
  if (state_->next_round && game.tick() >= *state_->next_round) {
    state_->next_round.reset();
    on_new_round(game);
  }

  for (const ShipStatus& ship : game.ships()) {
    if (ship.is_player && is_due_to_respawn(game, ship)) {
      game.spawn(ship.id, choose_spawn(game, ship));
    }
  }

  for (Drone& drone : state_->drones) {
    const ShipStatus* ship = game.find(drone.ship());
    if (ship != nullptr && ship->alive) {
      drone.act(game, *ship);
    } else if (ship != nullptr && is_due_to_respawn(game, *ship)) {
      drone.spawn(game, *ship);
    }
  }
}

void StandardRules::end_round(Game& game, ShipId winner) {
  if (!state_->next_round) {
    if (winner == ShipId::none) {
      game.declare_draw();
    } else {
      game.declare_win(winner);
    }
    state_->next_round = game.tick() + respawn_ticks(game);
  }
}

void StandardRules::on_new_round(Game& game) {
  game.reset_weapons();
  for (const ShipStatus& ship : game.ships()) {
    game.set_score(ship.id, 0);
    if (ship.is_player) {
      game.spawn(ship.id, choose_spawn(game, ship));
      game.set_health(ship.id, ship.spec.health);
    }
  }

  for (Drone& drone : state_->drones) {
    if (const ShipStatus* ship = game.find(drone.ship())) {
      drone.spawn(game, *ship);
      game.set_health(ship->id, ship->spec.health);
    }
  }
}

}  // namespace homing
