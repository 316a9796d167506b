#include "simulation/chaos.hpp"

#include <deque>
#include <set>

#include "client/replica/by_id.hpp"
#include "simulation/chatter.hpp"
#include "simulation/meters.hpp"
#include "simulation/pilot.hpp"

namespace homing::sim {
namespace {

constexpr Duration kStorm = 12s;
constexpr Duration kLongestHealing = 60s;

WeaponSpec random_weapon(Dice& dice) {
  const auto number = [&](double low, double high) {
    return static_cast<float>(dice.between(low, high));
  };
  return {.name = "weapon",
          .law = static_cast<Law>(dice.below(4)),
          .speed = number(5, 20),
          .turn_rate = number(90, 360),
          .lifetime = number(0.5, 3),
          .damage = number(0, 60),
          .cooldown = number(0, 0.3),
          .lock_angle = 180,
          .on_target_lost = static_cast<OnTargetLost>(dice.below(4)),
          .break_orbit = dice.chance(0.5),
          .acceleration = dice.chance(0.3) ? number(1, 20) : 0,
          .top_speed = 30,
          .homing_delay = dice.chance(0.3) ? number(0, 0.5) : 0,
          .salvo = dice.chance(0.3) ? 3 : 1,
          .spread = number(0, 30),
          .blast_radius = dice.chance(0.3) ? 2.0F : 0};
}

/// Adds the options that release 1 lacked to both weapons, a third that they may become, and
/// classes.
void arm(GameSettings& game, Dice& dice) {
  const auto maybe = [&](double low, double high) {
    return dice.chance(0.4) ? static_cast<float>(dice.between(low, high)) : 0;
  };
  std::vector<WeaponSpec>& weapons = game.room.weapons;
  weapons.push_back(random_weapon(dice));
  for (std::size_t index = 0; index < weapons.size(); index++) {
    WeaponSpec& weapon = weapons[index];
    weapon.name = std::to_string(index);
    weapon.top_speed -= maybe(10, 26);
    weapon.muzzles.resize(dice.below(3));
    for (glm::vec3& muzzle : weapon.muzzles) {
      muzzle = {maybe(-1, 1), 0, maybe(0, 1)};
    }
    weapon.inherit_velocity = maybe(0, 1);
    weapon.gravity = maybe(-2, 10);
    weapon.aim_offset = {0, maybe(0, 2), 0};
    weapon.spiral_radius = maybe(0.1, 1);
    weapon.seeker_angle -= maybe(20, 120);
    weapon.arming_seconds = maybe(0, 0.5);
    weapon.passes_teammates = dice.chance(0.3);
    weapon.blast_falloff = maybe(0, 1);
    weapon.blast_shelter = dice.chance(0.5);
    weapon.intercepts = index > 0 && dice.chance(0.5);
    weapon.radius = maybe(0.2, 1);
    weapon.decoy_range = index > 0 ? maybe(5, 20) : 0;
    weapon.decoy_chance -= maybe(0, 0.7);
    weapon.lock_seconds = maybe(0.01, 0.3);
    weapon.locks = weapon.salvo;
    weapon.magazine = static_cast<int>(maybe(1, 6));
    weapon.reload_seconds = weapon.magazine > 0 ? maybe(0.1, 2) : 0;
    if (index + 1 < weapons.size() && dice.chance(0.6)) {
      weapon.next = {std::to_string(index + 1), 1 + static_cast<int>(dice.below(2)), maybe(5, 60),
                     maybe(0.01, 0.5), maybe(1, 6)};
    }
  }
  game.drones.push_back({.fire_rate = 3, .weapon = "1"});
  for (const char* name : {"light", "heavy"}) {
    const ShipSpec ship{.radius = 0.4F + maybe(0, 0.4),
                        .health = 50 + maybe(0, 100),
                        .acceleration = maybe(2, 20),
                        .strafe_speed = maybe(1, 4),
                        .gravity = maybe(1, 10),
                        .boost_speed = maybe(5, 10),
                        .boost_seconds = maybe(0, 1),
                        .boost_cooldown = maybe(0, 2),
                        .crash_damage = maybe(1, 20)};
    game.room.classes.push_back({name, ship, {0, static_cast<WeaponIndex>(1 + dice.below(2))}});
  }
}

Settings random_settings(Dice& dice, std::uint64_t seed) {
  constexpr auto kRates =
      std::to_array<std::pair<int, int>>({{60, 20}, {30, 10}, {30, 30}, {64, 16}});
  Settings settings;
  GameSettings& game = settings.game;
  std::tie(game.room.tick_rate, game.room.snapshot_rate) = kRates[dice.below(kRates.size())];
  game.seed = seed;
  game.respawn_seconds = 1;
  game.room.teams = {"red", "blue"};
  game.friendly_fire = true;
  game.room.level = {.size = 24, .spheres = {{.centre = {4, 0, 0}, .radius = 2}}};
  game.room.weapons = {random_weapon(dice), random_weapon(dice)};
  game.drones = {{.count = 3, .fire_rate = static_cast<float>(dice.between(0, 4))}};
  settings.view_radius = dice.chance(0.25) ? 10 : 0;
  if (dice.chance(0.5)) {
    arm(game, dice);
  }
  return settings;
}

/// Near enough to where 32-bit counters wrap that the match crosses it.
HostOptions random_first_counts(Dice& dice) {
  constexpr std::int64_t kWrap = std::int64_t{1} << 32U;
  return dice.chance(0.5)
             ? HostOptions{}
             : HostOptions{.first = {Tick{kWrap - 300}, ShipId{kWrap - 3}, MissileId{kWrap - 50}}};
}

/// One player, and the rules that must hold for it.
class Contestant {
 public:
  Contestant(Simulation& simulation, Dice& dice, ChatterLog& log, std::vector<std::string>& broken)
      : player(simulation.add_player(
            {.transport = dice.chance(0.2) ? Transport::tcp : Transport::automatic,
             .encoding = dice.chance(0.3) ? Encoding::plain : Encoding::compact})),
        pilot(player, dice.below(1 << 30), dice.between(1, 10)),
        simulation_(simulation),
        log_(log),
        dice_(dice.below(1 << 30)),
        broken_(broken) {
    player.clock_rate = dice.between(0.998, 1.002);
    player.frame = dice.chance(0.1) ? player.frame : 30ms + dice.up_to(90ms);
    player.on_frame.emplace_back([this](const World& world) { watch(world); });
    player.core.on_snapshot([this](const World& world) { compare(world); });
  }

  [[nodiscard]] bool has_converged() const {
    const auto roster = player.core.roster();
    return player.is_playing() && open_shots() == 0 && agreeing_snapshots_ >= 20 &&
           std::ranges::equal(roster, simulation_.arena().ships(), {}, {}, &Ship::entry) &&
           has_every_message() && has_its_properties();
  }

  void check_at_the_end(
      const std::map<std::pair<ShipId, ShotId>, std::vector<Refusal>>& shot_results) {
    expect(player.is_playing(), "is not playing: " + player.core.status().message);
    expect(player.ship() == first_ship_, "lost its ship");
    expect(has_converged(), "did not converge: " + std::to_string(open_shots()) + " open shots; " +
                                last_difference_);
    expect(player.core.stats().checksum_failures == 0, "failed a checksum");
    expect(has_every_message(), "lost, doubled or reordered a message");
    expect(has_its_properties(), "has the wrong properties");

    std::map<ShotId, std::string> stories;
    for (const ShotNews& news : player.news) {
      stories[news.shot] += "ARE"[static_cast<int>(news.kind)];
      const auto fired = shot_results.find({player.ship(), news.shot});
      const bool is_true = fired == shot_results.end() ? news.refusal == Refusal::stale
                                                       : fired->second == std::vector{news.refusal};
      expect(news.kind == ShotNews::Kind::ended || is_true,
             "had a shot judged twice or misreported");
    }
    expect(stories.size() == pilot.shots.size(), "has news of a different number of shots");
    for (const auto& [shot, story] : stories) {
      expect(story == "R" || story == "AE",
             "had a shot that was not refused, or accepted and ended, "
             "but " +
                 story);
    }
  }

  Player& player;
  Pilot pilot;

 private:
  void expect(bool holds, const std::string& otherwise) {
    if (!holds) {
      broken_.push_back("ship " + std::to_string(static_cast<std::uint32_t>(first_ship_)) + " " +
                        otherwise);
    }
  }

  [[nodiscard]] std::ptrdiff_t open_shots() const {
    return std::ssize(pilot.shots) - std::ranges::count_if(player.news, [](const ShotNews& news) {
             return news.kind != ShotNews::Kind::accepted;
           });
  }

  [[nodiscard]] bool has_every_message() const {
    return log_.heard[player.ship()] == said_ && player.messages == log_.sent_to(player.ship());
  }

  [[nodiscard]] bool has_its_properties() const {
    return std::ranges::equal(player.core.properties(),
                              properties_for(player.ship(), simulation_.arena()));
  }

  void talk() {
    if (pilot.fires && dice_.chance(3 * to_seconds(player.frame)) &&
        player.core.send("say", chatter(said_.size())) == Rejection::none) {
      said_.push_back(chatter(said_.size()));
    }
    for (const Property& property : player.core.properties()) {
      if (property.key == kSecretKey && property.ship != player.ship()) {
        expect(false, "was told another's secret");
      }
    }
  }

  void watch(const World& world) {
    talk();
    if (restarts_ != player.core.status().restarts) {
      restarts_ = player.core.status().restarts;
      last_time_ = {};
      agreeing_snapshots_ = 0;
    }
    first_ship_ = first_ship_ == ShipId::none ? player.ship() : first_ship_;
    const std::pair time(world.tick, world.fraction);
    if (time < std::exchange(last_time_, time)) {
      expect(false, "saw the render clock run backward");
    }
    for (const MissileView& missile : world.missiles) {
      const glm::vec3 p = missile.pose.position;
      if (!std::isfinite(p.x + p.y + p.z) || ended_.contains(missile.id)) {
        expect(false, "drew missile " + std::to_string(static_cast<std::uint64_t>(missile.id)) +
                          " after its end, or nowhere");
      }
    }
    for (const Event& event : world.events) {
      const bool is_end = event.type >= EventType::hit && event.type <= EventType::detonated;
      if (is_end && !ended_.insert(event.missile).second) {
        expect(false, "saw a missile end twice");
      }
    }
  }

  /// With a view radius, what the client has must be exact, but it need not have everything.
  void compare(const World& world) {
    const World* truth = simulation_.truth().at(world.tick);
    if (truth == nullptr) {
      return;
    }
    World expected = *truth;
    if (simulation_.settings().view_radius > 0) {
      std::erase_if(expected.ships, [&](const ShipView& ship) {
        return ship.id != player.ship() && find_by_id(world.ships, ship.id) == nullptr;
      });
      std::erase_if(expected.missiles, [&](const MissileView& missile) {
        return missile.owner != player.ship() && find_by_id(world.missiles, missile.id) == nullptr;
      });
    }
    const std::string found = difference(world, expected);
    agreeing_snapshots_ = found.empty() ? agreeing_snapshots_ + 1 : 0;
    last_difference_ = found.empty() ? last_difference_ : found;
  }

  Simulation& simulation_;
  ChatterLog& log_;
  Dice dice_;
  std::vector<std::string>& broken_;
  std::vector<std::string> said_;
  std::uint32_t restarts_ = 0;
  ShipId first_ship_ = ShipId::none;
  std::pair<Tick, float> last_time_;
  std::set<MissileId> ended_;
  int agreeing_snapshots_ = 0;
  std::string last_difference_;
};

/// Each fault lasts until the player's next one.
void strike(Simulation& simulation, Player& player, Dice& dice) {
  player.path = {.faults = player.path.faults};
  switch (dice.below(11)) {
    case 0:
      player.path.partitioned = true;
      break;
    case 1:
      player.path.holds_down = true;
      break;
    case 2:
      (dice.chance(0.5) ? player.path.drops_udp_up : player.path.drops_udp_down) = true;
      break;
    case 3:
      player.route.remote_port++;
      break;
    case 4:
      player.core.drop(dice.up_to(2s), player.now());
      break;
    case 5:
      player.vanish(dice.up_to(1s));
      break;
    case 6:
      simulation.stall_server(dice.up_to(1s));
      break;
    case 7:
      simulation.restart(dice.chance(0.5) ? Settings(simulation.settings())
                                          : random_settings(dice, dice.below(1000)));
      break;
    default: {
      const Duration latency = dice.up_to(dice.chance(0.3) ? 1000ms : 150ms);
      player.path.faults = {.latency = latency,
                            .jitter = dice.up_to(std::min<Duration>(latency, 200ms)),
                            .loss = dice.between(0, 0.3),
                            .duplicates = dice.between(0, 0.25)};
    }
  }
}

}  // namespace

std::vector<std::string> play_through_chaos(std::uint64_t seed) {
  Dice dice(seed);
  std::vector<std::string> broken;
  const Settings settings = random_settings(dice, seed);
  ChatterLog log;
  HostOptions options = random_first_counts(dice);
  options.make_rules = [&log](const std::string&) { return std::make_unique<ChatterRules>(log); };
  Simulation simulation(settings, seed, options);
  simulation.truth().on_commands = [&log](const Match& match) { log.note_sent(match); };
  simulation.truth().keep(64);

  std::map<std::pair<ShipId, ShotId>, std::vector<Refusal>> shot_results;
  simulation.truth().on_step = [&](const TickReport& report) {
    for (const ShotResult& result : report.shot_results) {
      shot_results[{result.ship, result.shot}].push_back(result.refusal);
    }
    const RoomStatus room = simulation.host().rooms().front();
    if (room.longest_backlog_bytes > 3U * settings.limits.bytes_per_second && broken.empty()) {
      broken.emplace_back("a client's backlog passed its limit");
    }
  };

  std::deque<Contestant> contestants;
  for (std::size_t i = 2 + dice.below(2); i > 0; i--) {
    contestants.emplace_back(simulation, dice, log, broken);
  }
  simulation.run_for(300ms);

  for (const Time end = simulation.now() + kStorm; simulation.now() < end;) {
    log.is_talking = std::ranges::all_of(
        contestants, [](const Contestant& one) { return one.player.ship() != ShipId::none; });
    strike(simulation, contestants[dice.below(contestants.size())].player, dice);
    simulation.run_for(dice.up_to(1s));
  }

  for (Contestant& contestant : contestants) {
    contestant.player.path = {.faults = {.latency = 20ms}};
    contestant.pilot.fires = false;
  }
  // The game goes on for a while, so that no resume or restart hides a mistake by starting afresh.
  simulation.run_for(4s);
  log.is_talking = false;
  simulation.run_until([&] { return std::ranges::all_of(contestants, &Contestant::has_converged); },
                       kLongestHealing);
  for (Contestant& contestant : contestants) {
    contestant.check_at_the_end(shot_results);
  }
  return broken;
}

}  // namespace homing::sim
