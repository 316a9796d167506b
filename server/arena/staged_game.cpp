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
  if (std::ranges::find(removed_, ship) != removed_.end()) {
    return nullptr;
  }

  const auto listed = std::ranges::lower_bound(ships_, ship, {}, &ShipStatus::id);
  if (listed != ships_.end() && listed->id == ship) {
    return &*listed;
  }
  const auto added = std::find_if(added_.rbegin(), added_.rend(),
                                  [&](const auto& entry) { return entry.first.id == ship; });
  return added != added_.rend() ? &added->first : nullptr;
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
  ShipStatus* status = edit(ship);
  const std::optional<Pose> inside = confined(pose, settings_.room.level);
  if (status == nullptr || !inside) {
    return;
  }

  commands_.emplace_back(command::Spawn{ship, pose});
  if (!status->alive) {
    status->health = status->spec.health;
  }
  status->alive = true;
  status->since = tick() + 1;
  status->pose = *inside;
  status->velocity = glm::vec3(0);
}

void StagedGame::destroy(ShipId ship, ShipId by) {
  if (ShipStatus* status = edit(ship); status != nullptr && status->alive) {
    commands_.emplace_back(command::Destroy{ship, by});
    status->alive = false;
    status->since = tick() + 1;
    status->health = 0;
    status->velocity = glm::vec3(0);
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
  ShipStatus* status = edit(ship);
  const std::optional<Pose> inside = confined(pose, settings_.room.level);
  if (status != nullptr && status->alive && inside) {
    commands_.emplace_back(command::Move{ship, pose});
    status->pose = *inside;
  }
}

void StagedGame::set_health(ShipId ship, float health) {
  ShipStatus* status = edit(ship);
  if (status == nullptr || !status->alive || !std::isfinite(health)) {
    return;
  }

  health = std::clamp(health, 0.0F, status->spec.health);
  if (std::exchange(status->health, health) != health) {
    commands_.emplace_back(command::SetHealth{ship, health});
  }
}

void StagedGame::set_score(ShipId ship, std::int32_t score) {
  if (ShipStatus* status = edit(ship); status != nullptr && status->score != score) {
    commands_.emplace_back(command::SetScore{ship, score});
    status->score = score;
  }
}

void StagedGame::set_team(ShipId ship, TeamIndex team) {
  ShipStatus* status = edit(ship);
  if (status != nullptr && status->team != team && team <= settings_.room.teams.size()) {
    commands_.emplace_back(command::SetTeam{ship, team});
    status->team = team;
  }
}

void StagedGame::launch(const FireOrder& order) {
  if (const std::optional<Aim> aim = checked_aim(order.aim)) {
    commands_.emplace_back(command::Fire{order.ship, order.weapon, *aim, order.target});
  }
}

void StagedGame::declare_win(ShipId ship) {
  if (find(ship) != nullptr) {
    commands_.emplace_back(command::DeclareWin{ship});
  }
}

ShipId StagedGame::add_player(std::string_view name, TeamIndex team) {
  if (ships_.size() + added_.size() >= kMaxShips) {
    return ShipId::none;
  }
  return add(
      {.name = std::string(name), .team = team, .is_player = true, .spec = settings_.room.ship});
}

void StagedGame::remove_any(ShipId ship) {
  if (ShipStatus* status = edit(ship)) {
    commands_.emplace_back(command::RemoveShip{ship});
    status->alive = false;
    removed_.push_back(ship);
  }
}

void StagedGame::set_stick(ShipId ship, Stick stick) {
  const auto update = [&](Stick& held) {
    if (std::exchange(held, stick) != stick) {
      commands_.emplace_back(command::Steer{ship, stick});
    }
  };

  const auto listed = std::ranges::lower_bound(ships_, ship, {}, &ShipStatus::id);
  if (listed != ships_.end() && listed->id == ship) {
    update(sticks_[listed - ships_.begin()]);
    return;
  }
  for (auto& [status, held] : added_) {
    if (status.id == ship) {
      update(held);
    }
  }
}

void StagedGame::settle() {
  for (auto& [status, stick] : added_) {
    const auto place = std::ranges::lower_bound(ships_, status.id, {}, &ShipStatus::id);
    sticks_.insert(sticks_.begin() + (place - ships_.begin()), stick);
    ships_.insert(place, std::move(status));
  }
  added_.clear();

  for (const ShipId ship : removed_) {
    const auto place = std::ranges::lower_bound(ships_, ship, {}, &ShipStatus::id);
    sticks_.erase(sticks_.begin() + (place - ships_.begin()));
    ships_.erase(place);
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
    // A spawn fails when every slot is taken or resting.
    ships_[index].alive = flown[index].entry.alive;
    ships_[index].health = flown[index].entry.health;
    ships_[index].pose = flown[index].pose;
    ships_[index].velocity = to_velocity(flown[index].step, settings_.room.tick_rate);
  }
}

ShipId StagedGame::add(command::AddShip ship) {
  if (!is_valid(ship)) {
    return ShipId::none;
  }

  const ShipId id = next_free_id();
  ship.ship = id;
  if (ship.team > settings_.room.teams.size()) {
    ship.team = 0;
  }

  added_.emplace_back(ShipStatus{.id = id,
                                 .name = ship.name,
                                 .team = ship.team,
                                 .is_player = ship.is_player,
                                 .spec = ship.spec,
                                 .since = tick() + 1},
                      Stick{});
  commands_.emplace_back(std::move(ship));
  return id;
}

/// The counter wraps, so an id may still belong to a ship, or to one that is just leaving.
ShipId StagedGame::next_free_id() {
  while (true) {
    const ShipId id{next_id_++};
    if (id != ShipId::none && arena_.find(id) == nullptr &&
        !std::ranges::binary_search(ships_, id, {}, &ShipStatus::id)) {
      return id;
    }
  }
}

ShipStatus* StagedGame::edit(ShipId ship) {
  return const_cast<ShipStatus*>(find(ship));
}

}  // namespace homing
