#pragma once

// Small rooms and questions that many tests share.

#include "client/replica/by_id.hpp"
#include "simulation/meters.hpp"
#include "simulation/pilot.hpp"

namespace homing::sim {

inline const ClientOptions kWatcher{.spectate = true};
inline const ClientOptions kPlainWatcher{.spectate = true, .encoding = Encoding::plain};

constexpr Path kSlowPath{.faults = {.latency = 75ms}};
constexpr glm::vec3 kAhead{0, 0, 1};
constexpr ShipId kFirstDrone{1};

/// Players start at the origin, facing a still drone 6 m ahead.
inline Settings shooting_range() {
  Settings settings;
  settings.game.spawn_points = {{.position = {0, 0, 0}, .heading = kAhead}};
  settings.game.drones = {{.speed = 0, .position = glm::vec3(0, 0, 6)}};
  settings.game.room.weapons[0].damage = 0;
  return settings;
}

/// Drones that shoot at each other at close range, without damage.
inline Settings skirmish(int drones = 8, float fire_rate = 4) {
  Settings settings;
  settings.game.room.level.size = 30;
  settings.game.drones = {{.count = drones, .fire_rate = fire_rate}};
  settings.game.room.weapons[0].damage = 0;
  settings.game.room.weapons[0].lock_angle = 180;
  settings.game.room.weapons[0].lock_range = 1000;
  return settings;
}

inline std::ptrdiff_t count_news(const Player& player, ShotNews::Kind kind) {
  return std::ranges::count(player.news, kind, &ShotNews::kind);
}

/// Every event that the player draws from now on.
class EventLog {
 public:
  explicit EventLog(Player& player) {
    player.on_frame.emplace_back([this](const World& world) {
      events.insert(events.end(), world.events.begin(), world.events.end());
    });
  }

  [[nodiscard]] std::ptrdiff_t count(EventType type) const {
    return std::ranges::count(events, type, &Event::type);
  }

  std::vector<Event> events;
};

/// Rules made of the built-in game and one more step in each tick.
inline HostOptions with_script(const std::function<void(Game&)>& script) {
  struct Scripted final : StandardRules {
    explicit Scripted(std::function<void(Game&)> step) : run(std::move(step)) {}
    void on_tick(Game& game) override {
      StandardRules::on_tick(game);
      run(game);
    }
    std::function<void(Game&)> run;
  };
  return {
      .make_rules = [script](const std::string&) { return std::make_unique<Scripted>(script); }};
}

}  // namespace homing::sim
