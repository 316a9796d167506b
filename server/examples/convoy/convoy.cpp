// Freighters cross the arena under the guard of turrets. The players win by destroying every
// freighter, and lose if one gets across.

#include <algorithm>
#include <glm/geometric.hpp>
#include <homing/server.hpp>
#include <vector>

namespace {

using namespace homing;

constexpr int kFreighters = 3;
constexpr int kTurrets = 4;
constexpr float kCrossingSeconds = 45;
constexpr float kFreighterSpacing = 0.08F;  // A share of the route.
constexpr int kSecondsBetweenVolleys = 2;

/// A bend from one side of the arena to the other, as `share` goes from 0 to 1.
Pose on_route(const Game& game, float share) {
  const float x = 2 * share - 1;
  const float reach = 0.4F * game.settings().room.level.size;
  return pose_facing(glm::vec3(x, 0, x * x - 0.5F) * reach, {1, 0, 2 * x});
}

/// The nearest player that `turret` can lock on to, or null.
const ShipStatus* nearest_raider(const Game& game, const ShipStatus& turret) {
  const ShipStatus* nearest = nullptr;
  float range = game.settings().room.weapons[0].lock_range;
  for (const ShipStatus& ship : game.ships()) {
    const float distance = glm::distance(ship.pose.position, turret.pose.position);
    if (ship.is_player && ship.alive && distance < range &&
        game.is_clear(turret.pose.position, ship.pose.position, 0)) {
      nearest = &ship;
      range = distance;
    }
  }
  return nearest;
}

/// Damage, scores, the players' respawning and the pause between rounds come from StandardRules.
class ConvoyRules : public StandardRules {
 public:
  void on_start(Game& game) override {
    for (int index = 0; index < kFreighters; ++index) {
      freighters_.push_back(game.add_ship("freighter", {.radius = 1.2F, .health = 200}, 0));
    }
    for (int index = 0; index < kTurrets; ++index) {
      turrets_.push_back(game.add_ship("turret", {.radius = 0.7F, .health = 75}, 0));
    }
    set_out(game);
  }

  void on_new_round(Game& game) override {
    set_out(game);  // First, so that the players are placed clear of the convoy.
    StandardRules::on_new_round(game);
  }

  void on_hit(Game& game, const Impact& impact) override {
    const bool by_turret = std::ranges::count(turrets_, impact.by) > 0;
    if (by_turret && !game.find(impact.ship)->is_player) {
      return;
    }

    StandardRules::on_hit(game, impact);
    if (std::ranges::none_of(freighters_, [&](ShipId id) { return game.find(id)->alive; })) {
      end_round(game, impact.by);
    }
  }

  void on_tick(Game& game) override {
    const int tick_rate = game.settings().room.tick_rate;
    ++ticks_under_way_;
    move_freighters(game, static_cast<float>(ticks_under_way_) / static_cast<float>(tick_rate));
    if (ticks_under_way_ % (kSecondsBetweenVolleys * tick_rate) == 0) {
      fire_turrets(game);
    }
    StandardRules::on_tick(game);
  }

 private:
  void set_out(Game& game) {
    ticks_under_way_ = 0;
    for (int index = 0; index < kFreighters; ++index) {
      restore(game, freighters_[index], on_route(game, start_of(index)));
    }
    for (int index = 0; index < kTurrets; ++index) {
      Pose post = on_route(game, static_cast<float>(index + 1) / (kTurrets + 1));
      post.position.y = index % 2 == 0 ? 4 : -4;
      restore(game, turrets_[index], post);
    }
  }

  void move_freighters(Game& game, float seconds) {
    for (int index = 0; index < kFreighters; ++index) {
      const float share = start_of(index) + seconds / kCrossingSeconds;
      game.move(freighters_[index], on_route(game, share));
      if (share >= 1 && game.find(freighters_[index])->alive) {
        end_round(game, freighters_[index]);
      }
    }
  }

  void fire_turrets(Game& game) {
    for (const ShipId id : turrets_) {
      const ShipStatus& turret = *game.find(id);
      if (const ShipStatus* raider = nearest_raider(game, turret)) {
        game.launch({id, 0, raider->pose.position - turret.pose.position, raider->id});
      }
    }
  }

  static float start_of(int freighter) { return static_cast<float>(freighter) * kFreighterSpacing; }

  static void restore(Game& game, ShipId ship, const Pose& pose) {
    game.spawn(ship, pose);
    game.set_health(ship, game.find(ship)->spec.health);
  }

  std::vector<ShipId> freighters_;
  std::vector<ShipId> turrets_;
  int ticks_under_way_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
  return homing::run_server(
      argc, argv, [](const std::string& /*room*/) { return std::make_unique<ConvoyRules>(); });
}
