#pragma once

#include <algorithm>
#include <functional>
#include <initializer_list>
#include <vector>

#include "arena/match.hpp"

namespace homing {

constexpr glm::vec3 kForward{0, 0, 1};
constexpr Stick kFullThrottle{.throttle = 255};

/// Rules that a test plays by hand: it holds the Game, and sets the hooks that it needs.
struct PuppetRules : StandardRules {
  void on_start(Game& started) override {
    game = &started;
    StandardRules::on_start(started);
  }

  bool on_fire(Game& /*game*/, const FireOrder& order) override { return !veto || !veto(order); }

  void on_hit(Game& playing, const Impact& impact) override {
    impacts.push_back(impact);
    StandardRules::on_hit(playing, impact);
  }

  void on_launch(Game& /*game*/, const LaunchResult& result) override {
    launches.push_back(result);
  }

  void on_missile_end(Game& /*game*/, const Event& end) override { ends.push_back(end); }

  void on_split(Game& /*game*/, const Event& split, MissileId first_child, int children) override {
    splits.push_back({split, first_child, children});
  }

  void on_intercepted(Game& /*game*/, const Event& end, MissileId interceptor) override {
    encounters.push_back({end, interceptor});
  }

  void on_decoyed(Game& /*game*/, const Event& event, MissileId flare) override {
    encounters.push_back({event, flare});
  }

  bool on_class(Game& /*game*/, const ShipStatus& /*ship*/, ClassIndex wanted) override {
    return wanted != forbidden_class;
  }

  void on_press(Game& /*game*/, const ShipStatus& /*ship*/, int button) override {
    presses.push_back(button);
  }

  void on_crash(Game& playing, const ShipStatus& ship, float speed) override {
    crashes.push_back(speed);
    StandardRules::on_crash(playing, ship, speed);
  }

  void on_tick(Game& playing) override {
    StandardRules::on_tick(playing);
    if (each_tick) {
      each_tick();
    }
  }

  Game* game = nullptr;
  std::function<bool(const FireOrder&)> veto;
  std::function<void()> each_tick;
  std::vector<Impact> impacts;
  std::vector<LaunchResult> launches;
  std::vector<ReportedSplit> splits;
  std::vector<Encounter> encounters;
  std::vector<Event> ends;
  ClassIndex forbidden_class = 0;
  std::vector<int> presses;
  std::vector<float> crashes;
};

/// A match under the built-in rules, with players placed by hand and a log of its events.
class Stage {
 public:
  explicit Stage(const GameSettings& settings = {}, FirstCounts first = {})
      : rules(new PuppetRules), match(settings, std::unique_ptr<Rules>(rules), first) {}

  [[nodiscard]] Game& game() const { return *rules->game; }
  [[nodiscard]] const Arena& arena() const { return match.arena(); }
  [[nodiscard]] const Ship& ship(ShipId id) const { return *arena().find(id); }

  /// Joins a player and steps, so that it stands still at `position`.
  ShipId place(glm::vec3 position, glm::vec3 heading = kForward, TeamIndex team = 0) {
    const ShipId id = match.join("player", team);
    game().spawn(id, pose_facing(position, heading));
    step();
    return id;
  }

  const TickReport& step() {
    const TickReport& report = match.step();
    events.insert(events.end(), report.missile_ends.begin(), report.missile_ends.end());
    events.insert(events.end(), report.ship_events.begin(), report.ship_events.end());
    return report;
  }

  void run(int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
      step();
    }
  }

  /// Steps until no missile is left, and once more so that the rules' answer is applied.
  void run_out() {
    do {
      step();
    } while (arena().missiles().size() > 0);
    step();
  }

  /// A player's shot, judged on the present tick.
  Refusal ask(ShipId shooter, ShipId target, WeaponIndex weapon = 0) {
    return ask({shooter, ShotId{1}, weapon, kForward, target, arena().tick()});
  }

  Refusal ask(const FireRequest& request) {
    match.fire(request);
    return step().shot_results.at(0).refusal;
  }

  [[nodiscard]] std::vector<Event> all(EventType type) const {
    std::vector<Event> found;
    std::ranges::copy_if(events, std::back_inserter(found),
                         [type](const Event& event) { return event.type == type; });
    return found;
  }

  [[nodiscard]] std::vector<Missile> missiles() const {
    std::vector<Missile> list;
    arena().missiles().list(list);
    return list;
  }

  PuppetRules* rules;  ///< Owned by the match.
  Match match;
  std::vector<Event> events;
};

/// A small, violent room that uses every feature of the arena.
inline GameSettings busy_settings() {
  GameSettings settings;
  settings.room.level = {.size = 40,
                         .spheres = {{{5, 0, 5}, 3}},
                         .boxes = {{{-8, 2, -4}, {6, 8, 2}, {0.8F, 0, 0.6F, 0}}}};
  settings.room.teams = {"red", "blue"};
  settings.room.score_limit = 12;
  settings.respawn_seconds = 0.5F;
  settings.room.weapons = {{.name = "a", .lifetime = 4, .on_target_lost = OnTargetLost::hover},
                           {.name = "b",
                            .law = Law::lead,
                            .speed = 30,
                            .lifetime = 2,
                            .on_target_lost = OnTargetLost::detonate,
                            .blast_radius = 3},
                           {.name = "c",
                            .law = Law::proportional,
                            .lifetime = 3,
                            .on_target_lost = OnTargetLost::retarget,
                            .acceleration = 10,
                            .top_speed = 20,
                            .salvo = 3,
                            .spread = 20}};
  settings.drones = {{.count = 6, .fire_rate = 3, .weapon = "a", .team = "red"},
                     {.count = 6, .fire_rate = 1.5F, .weapon = "b", .team = "blue"},
                     {.count = 4, .fire_rate = 1, .weapon = "c"}};
  return settings;
}

/// The same room with every option of motion version 2. Weapons 0 to 2 attack, and 3 to 5 defend.
inline GameSettings armed_settings() {
  GameSettings settings = busy_settings();
  std::vector<WeaponSpec>& weapons = settings.room.weapons;
  weapons[0].muzzles = {{-0.6F, 0, 0}, {0.6F, 0, 0}};
  weapons[0].inherit_velocity = 1;
  weapons[0].spiral_radius = 0.3F;
  weapons[0].arming_seconds = 0.3F;
  weapons[0].next = {.weapon = "c", .count = 2, .spread = 30, .after_seconds = 2, .within = 5};
  weapons[1].acceleration = 20;
  weapons[1].top_speed = 15;
  weapons[1].seeker_angle = 120;
  weapons[1].blast_falloff = 0.5F;
  weapons[1].blast_shelter = true;
  weapons[2].gravity = 3;
  weapons[2].aim_offset = {0, 0.3F, 0};
  weapons[2].seeker_angle = 100;
  weapons[2].passes_teammates = true;
  weapons.insert(weapons.end(),
                 {{.name = "flare",
                   .speed = 2,
                   .turn_rate = 0,
                   .lifetime = 1.5F,
                   .damage = 0,
                   .decoy_range = 15,
                   .decoy_chance = 0.7F},
                  {.name = "gun",
                   .speed = 60,
                   .turn_rate = 0,
                   .lifetime = 0.4F,
                   .radius = 0.3F,
                   .damage = 0,
                   .lock_range = 15,
                   .lock_angle = 180,
                   .intercepts = true},
                  {.name = "guard",
                   .speed = 12,
                   .lifetime = 2,
                   .lock_angle = 180,
                   .intercepts = true,
                   .next = {.weapon = "dart", .count = 2, .spread = 10, .after_seconds = 0.02F}},
                  {.name = "dart",
                   .law = Law::lead,
                   .speed = 18,
                   .turn_rate = 360,
                   .lifetime = 1.5F,
                   .radius = 0.4F,
                   .on_target_lost = OnTargetLost::retarget,
                   .intercepts = true}});
  settings.drones.insert(settings.drones.end(),
                         {{.count = 3, .fire_rate = 2, .weapon = "flare", .team = "blue"},
                          {.count = 2, .fire_rate = 5, .weapon = "gun", .team = "red"},
                          {.count = 3, .fire_rate = 2, .weapon = "guard"}});
  return settings;
}

}  // namespace homing
