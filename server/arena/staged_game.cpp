#include "arena/staged_game.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <utility>

namespace homing {
namespace {

/// The other half is kept for players.
constexpr std::size_t kMaxShipsForRules = kMaxShips / 2;

}  // namespace

StagedGame::StagedGame(const GameSettings& settings, const Arena& arena, ShipId first_ship)
    : settings_(settings),
      arena_(arena),
      random_state_(settings.seed),
      next_id_(static_cast<std::uint32_t>(first_ship)) {}

const ShipStatus* StagedGame::find(ShipId ship) const {
  return const_cast<StagedGame*>(this)->lookup(ship).status;
}

bool StagedGame::is_clear(glm::vec3 from, glm::vec3 to, float radius) const {
  return is_finite(from) && is_finite(to) && std::isfinite(radius) &&
         !arena_.obstacles().sweep(from, to, std::max(radius, 0.0F));
}

/// SplitMix64. The standard library's distributions differ between implementations.
float StagedGame::random() {
  std::uint64_t bits = random_state_ += 0x9E3779B97F4A7C15U;
  bits = (bits ^ bits >> 30U) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ bits >> 27U) * 0x94D049BB133111EBU;
  return static_cast<float>(static_cast<std::int32_t>(bits >> 40U)) * 0x1p-24F;
}

ShipId StagedGame::add_ship(std::string_view name, const ShipSpec& spec, TeamIndex team) {
  if (ships_.size() + added_.size() >= kMaxShipsForRules) {
    return ShipId::none;
  }
  return add({.name = std::string(name), .team = team, .spec = spec});
}

void StagedGame::remove_ship(ShipId ship) {
  if (const ShipStatus* status = find(ship); status != nullptr && !status->is_player) {
    remove_any(ship);
  }
}

void StagedGame::spawn(ShipId ship, const Pose& pose) {
  if (stage(command::Spawn{ship, pose})) {
    lookup(ship).status->since = tick() + 1;
  }
}

void StagedGame::destroy(ShipId ship, ShipId by) {
  if (stage(command::Destroy{ship, by})) {
    lookup(ship).status->since = tick() + 1;
  }
}

void StagedGame::steer(ShipId ship, const Controls& controls) {
  const bool finite =
      is_finite({controls.pitch, controls.yaw, controls.roll}) && std::isfinite(controls.throttle);
  if (const ShipStatus* status = find(ship); status != nullptr && !status->is_player && finite) {
    set_stick(ship, to_stick(controls));
  }
}

void StagedGame::move(ShipId ship, const Pose& pose) {
  stage(command::Move{ship, pose});
}

void StagedGame::set_health(ShipId ship, float health) {
  stage(command::SetHealth{ship, health});
}

void StagedGame::set_score(ShipId ship, std::int32_t score) {
  stage(command::SetScore{ship, score});
}

void StagedGame::set_team(ShipId ship, TeamIndex team) {
  stage(command::SetTeam{ship, team});
}

void StagedGame::launch(const FireOrder& order) {
  if (const std::optional<Aim> aim = checked_aim(order.aim)) {
    commands_.emplace_back(command::Fire{order.ship, order.weapon, *aim, order.target});
  }
}

void StagedGame::declare_win(ShipId ship) {
  stage(command::DeclareWin{ship});
}

ShipId StagedGame::add_player(std::string_view name, TeamIndex team) {
  if (ships_.size() + added_.size() >= kMaxShips) {
    return ShipId::none;
  }
  return add(
      {.name = std::string(name), .team = team, .is_player = true, .spec = settings_.room.ship});
}

void StagedGame::remove_any(ShipId ship) {
  if (stage(command::RemoveShip{ship})) {
    removed_.push_back(ship);
  }
}

void StagedGame::set_stick(ShipId ship, Stick stick) {
  stage(command::Steer{ship, stick});
}

void StagedGame::settle() {
  for (auto& [status, ship] : added_) {
    const auto place = std::ranges::lower_bound(statuses_, status.id, {}, &ShipStatus::id);
    ships_.insert(ships_.begin() + (place - statuses_.begin()), std::move(ship));
    statuses_.insert(place, std::move(status));
  }
  added_.clear();

  for (const ShipId ship : removed_) {
    const auto place = std::ranges::lower_bound(statuses_, ship, {}, &ShipStatus::id);
    assert(place != statuses_.end() && place->id == ship);
    ships_.erase(ships_.begin() + (place - statuses_.begin()));
    statuses_.erase(place);
  }
  removed_.clear();
}

void StagedGame::take_commands(std::vector<Command>& commands) {
  settle();
  commands.clear();
  commands.reserve(commands_.capacity());
  commands.swap(commands_);
}

void StagedGame::catch_up() {
  const std::span<const Ship> flown = arena_.ships();
  assert(flown.size() == ships_.size());

  for (std::size_t index = 0; index < ships_.size(); ++index) {
    Ship& ship = ships_[index];
    assert(ship.entry.id == flown[index].entry.id && ship.entry.team == flown[index].entry.team &&
           ship.entry.score == flown[index].entry.score && ship.stick == flown[index].stick);

    // The copy cannot foresee flight, nor a spawn that fails since every slot is taken or resting.
    ship.entry.alive = flown[index].entry.alive;
    ship.entry.health = flown[index].entry.health;
    ship.pose = flown[index].pose;
    ship.step = flown[index].step;
    show(ship, statuses_[index]);
  }
}

ShipId StagedGame::add(command::AddShip command) {
  if (!is_valid(command)) {
    return ShipId::none;
  }

  const ShipId id = next_free_id();
  command.ship = id;
  if (command.team > settings_.room.teams.size()) {
    command.team = 0;
  }

  added_.push_back(
      {{.id = id, .name = command.name, .is_player = command.is_player, .since = tick() + 1},
       *make_ship(command, settings_.room)});
  show(added_.back().ship, added_.back().status);
  commands_.emplace_back(std::move(command));
  return id;
}

/// The counter wraps, so an id may still belong to a ship, or to one that is just leaving.
ShipId StagedGame::next_free_id() {
  while (true) {
    const ShipId id{next_id_++};
    if (id != ShipId::none && arena_.find(id) == nullptr &&
        !std::ranges::binary_search(statuses_, id, {}, &ShipStatus::id)) {
      return id;
    }
  }
}

StagedGame::Found StagedGame::lookup(ShipId ship) {
  if (std::ranges::find(removed_, ship) != removed_.end()) {
    return {};
  }

  const auto listed = std::ranges::lower_bound(statuses_, ship, {}, &ShipStatus::id);
  if (listed != statuses_.end() && listed->id == ship) {
    return {&*listed, &ships_[listed - statuses_.begin()]};
  }
  const auto added = std::find_if(added_.rbegin(), added_.rend(),
                                  [&](const Added& entry) { return entry.status.id == ship; });
  return added != added_.rend() ? Found{&added->status, &added->ship} : Found{};
}

bool StagedGame::stage(const Command& command) {
  const auto [status, ship] = lookup(ship_changed_by(command));
  if (ship == nullptr || !apply_command(command, *ship, settings_.room)) {
    return false;
  }
  show(*ship, *status);
  commands_.push_back(command);
  return true;
}

void StagedGame::show(const Ship& ship, ShipStatus& status) const {
  status.team = ship.entry.team;
  status.spec = ship.spec;
  status.health = ship.entry.health;
  status.score = ship.entry.score;
  status.alive = ship.entry.alive;
  status.pose = ship.pose;
  status.velocity = to_velocity(ship.step, settings_.room.tick_rate);
}

}  // namespace homing
