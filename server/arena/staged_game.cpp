#include "arena/staged_game.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <glm/geometric.hpp>
#include <tuple>
#include <utility>

#include "motion/trig.hpp"
#include "world/ship_fields.hpp"

namespace homing {
namespace {

/// The other half is kept for players.
constexpr std::size_t kMaxShipsForRules = kMaxShips / 2;

/// As Game::add_ship promises.
constexpr std::size_t kMaxNameBytesForRules = 255;

auto whereabouts_of(const Ship& ship) {
  return std::tuple(ship.entry.alive, ship.life, ship.pose.position);
}

bool is_in_the_way(const ShipStatus& ship, glm::vec3 centre, float radius, ShipId except) {
  const glm::vec3 apart = ship.pose.position - centre;
  const float reach = ship.spec.radius + radius;
  return glm::dot(apart, apart) < reach * reach && ship.alive && ship.traits.solid &&
         ship.id != except;
}

/// The share of the way at which a moving ball first touches a ship that stands still.
std::optional<float> first_touch(glm::vec3 from, glm::vec3 to, const ShipStatus& ship,
                                 float radius) {
  const Ship body{.point = to_track(ship.pose.position)};
  return first_touch(from, to, body, ship.spec.radius + radius);
}

}  // namespace

bool Game::is_vacant(glm::vec3 centre, float radius, ShipId except) const {
  return is_finite(centre) && std::isfinite(radius) &&
         std::ranges::none_of(ships(), [&](const ShipStatus& ship) {
           return is_in_the_way(ship, centre, std::max(radius, 0.0F), except);
         });
}

StagedGame::StagedGame(const GameSettings& settings, const Arena& arena, FireControl& fire_control,
                       ShipId first_ship)
    : settings_(settings),
      arena_(arena),
      fire_control_(fire_control),
      random_state_(settings.seed),
      next_id_(static_cast<std::uint32_t>(first_ship)) {}

const ShipStatus* StagedGame::find(ShipId ship) const {
  return const_cast<StagedGame*>(this)->lookup(ship).status;
}

bool StagedGame::is_clear(glm::vec3 from, glm::vec3 to, float radius) const {
  return is_finite(from) && is_finite(to) && std::isfinite(radius) &&
         arena_.obstacles().is_clear(from, to, std::max(radius, 0.0F));
}

bool StagedGame::is_vacant(glm::vec3 centre, float radius, ShipId except) const {
  if (!is_finite(centre) || !std::isfinite(radius)) {
    return false;
  }
  radius = std::max(radius, 0.0F);
  SolidShips& solid = solid_ships();
  return !solid.search.nearest(centre, solid.largest_radius + radius, [&](ShipSearch::Key id) {
    const ShipStatus* ship = find(ShipId{id});
    return ship != nullptr && is_in_the_way(*ship, centre, radius, except);
  });
}

StagedGame::SolidShips& StagedGame::solid_ships() const {
  if (std::exchange(solid_ships_.is_stale, false)) {
    solid_ships_.search.reset(2 * statuses_.size());  // As when every ship respawns.
    solid_ships_.largest_radius = 0;
    const auto add = [this](const ShipStatus& ship) { solid_ships_.add(ship); };
    std::ranges::for_each(statuses_, add);
    std::ranges::for_each(added_, add, &Added::status);
  }
  return solid_ships_;
}

void StagedGame::SolidShips::add(const ShipStatus& ship) {
  if (ship.alive && ship.traits.solid) {
    search.add(static_cast<ShipSearch::Key>(ship.id), ship.pose.position);
    largest_radius = std::max(largest_radius, ship.spec.radius);
  }
}

void StagedGame::visit_missiles(glm::vec3 centre, float range,
                                const std::function<void(const MissileStatus&)>& visit) const {
  if (has_reset_weapons_ || range < 0) {
    return;
  }
  for (std::size_t weapon = 0; weapon < arena_.missiles().weapon_count(); ++weapon) {
    const MissileRows rows = arena_.missiles().rows(static_cast<WeaponIndex>(weapon));
    const auto is_near = [&](std::size_t row) {
      const float x = rows.x[row] - centre.x;
      const float y = rows.y[row] - centre.y;
      const float z = rows.z[row] - centre.z;
      return x * x + y * y + z * z <= range * range;
    };
    for_each_row_if(rows.size, is_near, [&](std::size_t row) {
      if (!rows.removed(row)) {
        visit(status_of(rows.at(row)));
      }
    });
  }
}

std::optional<MissileStatus> StagedGame::find_missile(MissileId missile) const {
  const std::optional<Missile> found = arena_.missiles().find(missile);
  return found && !has_reset_weapons_ ? std::optional(status_of(*found)) : std::nullopt;
}

MissileStatus StagedGame::status_of(const Missile& missile) const {
  const MissileView view = arena_.view_of(missile);
  return {view.id,
          view.weapon,
          view.owner,
          arena_.team_of(missile),
          view.target,
          view.pose,
          nose_of(view.pose.rotation) * view.speed,
          view.target_missile,
          view.ancestor};
}

std::optional<RayHit> StagedGame::cast_ray(glm::vec3 from, glm::vec3 to, float radius,
                                           ShipId except) const {
  if (!is_finite(to - from) || !std::isfinite(radius)) {
    return std::nullopt;
  }
  radius = std::max(radius, 0.0F);
  std::optional<float> first = arena_.obstacles().sweep(from, to, radius);
  ShipId touched = ShipId::none;
  const auto test = [&](const ShipStatus& ship) {
    if (ship.alive && ship.traits.solid && ship.id != except) {
      const std::optional<float> share = first_touch(from, to, ship, radius);
      if (share && (!first || *share < *first)) {
        first = share;
        touched = ship.id;
      }
    }
  };
  std::ranges::for_each(statuses_, test);
  std::ranges::for_each(added_, test, &Added::status);

  if (!first) {
    return std::nullopt;
  }
  return RayHit{from + (to - from) * *first, glm::distance(from, to) * *first, touched};
}

/// SplitMix64. The standard library's distributions differ between implementations.
float StagedGame::random() {
  std::uint64_t bits = random_state_ += 0x9E3779B97F4A7C15U;
  bits = (bits ^ bits >> 30U) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ bits >> 27U) * 0x94D049BB133111EBU;
  return static_cast<float>(static_cast<std::int32_t>(bits >> 40U)) * 0x1p-24F;
}

ShipId StagedGame::add_ship(std::string_view name, const ShipSpec& spec, TeamIndex team) {
  return add_for_rules({.name = std::string(name), .team = team, .spec = spec});
}

ShipId StagedGame::add_object(const ObjectSpec& object) {
  if (object.kind.empty() || !confined(object.pose, settings_.room.level)) {
    return ShipId::none;
  }
  const ShipId id =
      add_for_rules({.name = object.name,
                     .team = object.team,
                     .spec = object.spec,
                     .traits = {object.kind, object.lockable, object.solid, object.listed}});
  spawn(id, object.pose);
  return id;
}

ShipId StagedGame::add_for_rules(command::AddShip command) {
  const bool fits = ships_.size() + added_.size() < kMaxShipsForRules &&
                    command.name.size() <= kMaxNameBytesForRules;
  return fits ? add(std::move(command)) : ShipId::none;
}

void StagedGame::remove_ship(ShipId ship) {
  if (is_flown_by_rules(ship)) {
    remove_any(ship);
  }
}

void StagedGame::spawn(ShipId ship, const Pose& pose) {
  if (stage(command::Spawn{ship, pose})) {
    lookup(ship).status->since = tick() + 1;
    fire_control_.refill(ship);
  }
}

void StagedGame::destroy(ShipId ship, ShipId by) {
  if (stage(command::Destroy{ship, by})) {
    lookup(ship).status->since = tick() + 1;
  }
}

void StagedGame::steer(ShipId ship, const Controls& controls) {
  const bool finite = is_finite({controls.pitch, controls.yaw, controls.roll}) &&
                      is_finite({controls.throttle, controls.strafe_right, controls.strafe_up});
  if (is_flown_by_rules(ship) && finite) {
    courses_.erase(ship);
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

void StagedGame::set_class(ShipId ship, ClassIndex ship_class) {
  if (const ShipClass* found = class_of(settings_.room, ship_class)) {
    stage(command::Refit{ship, found->ship, ship_class});
  }
}

void StagedGame::tune(ShipId ship, const ShipSpec& spec) {
  if (const ShipStatus* status = find(ship)) {
    stage(command::Refit{ship, spec, status->ship_class});
  }
}

std::optional<int> StagedGame::ammunition(ShipId ship, WeaponIndex weapon) const {
  const RoomSpec& room = settings_.room;
  if (find(ship) == nullptr || weapon >= room.weapons.size() ||
      room.weapons[weapon].magazine == 0) {
    return std::nullopt;
  }
  const std::span<const Magazine> magazines = fire_control_.magazines(ship);
  const Magazine magazine = magazines.empty() ? Magazine{} : magazines[weapon];
  return magazine.shots_left(room.weapons[weapon], room.tick_rate, tick() + 1);
}

void StagedGame::set_ammunition(ShipId ship, WeaponIndex weapon, int shots) {
  if (find(ship) != nullptr) {
    fire_control_.add_gunner(ship);
    fire_control_.set_shots_left(ship, weapon, shots);
  }
}

void StagedGame::launch(const FireOrder& order) {
  const Ship* shooter = lookup(order.ship).ship;
  if (shooter != nullptr && shooter->entry.alive && checked_aim(order.aim) &&
      order.weapon < settings_.room.weapons.size()) {
    commands_.emplace_back(begin_shot(order, shooter, false));
  }
}

void StagedGame::retarget(MissileId missile, ShipId target) {
  const ShipStatus* ship = find(target);
  if ((target == ShipId::none || (ship != nullptr && ship->alive)) && find_missile(missile)) {
    commands_.emplace_back(command::RetargetMissile{missile, target});
  }
}

void StagedGame::detonate(MissileId missile) {
  if (find_missile(missile)) {
    commands_.emplace_back(command::Detonate{missile});
  }
}

void StagedGame::reset_weapons() {
  commands_.emplace_back(command::ClearMissiles{});
  fire_control_.reset();
  has_reset_weapons_ = true;
}

void StagedGame::declare_win(ShipId ship) {
  stage(command::DeclareWin{ship});
}

ShipId StagedGame::add_player(std::string_view name, TeamIndex team, const Value& claims,
                              ShipId keep) {
  if (ships_.size() + added_.size() >= kMaxShips || is_taken(keep)) {
    return ShipId::none;
  }
  const ShipId ship = add({.ship = keep,
                           .name = std::string(name),
                           .team = team,
                           .is_player = true,
                           .spec = settings_.room.ship});
  if (ship != ShipId::none) {
    set_claims(ship, claims);
    set_class(ship, 1);
  }
  return ship;
}

void StagedGame::remove_any(ShipId ship) {
  if (stage(command::RemoveShip{ship})) {
    removed_.push_back(ship);
    properties_.remove_all_of(ship);
    claims_.erase(ship);
    courses_.erase(ship);
    fire_control_.remove_gunner(ship);
    reset_muzzles(ship);
  }
}

std::uint16_t StagedGame::set_stick(ShipId ship, Stick stick) {
  if (!stage(command::Steer{ship, stick})) {
    return 0;
  }
  const Controls before = std::exchange(lookup(ship).status->controls, to_controls(stick));
  return stick.buttons & ~before.buttons;
}

void StagedGame::reset_muzzles(ShipId ship) {
  std::erase_if(muzzle_turns_,
                [ship](const auto& turn) { return std::get<0>(turn.first) == ship; });
}

void StagedGame::answer(const FireOrder& order, ShotId shot, Refusal refusal, std::string reason) {
  const bool is_allowed = refusal == Refusal::none;
  const Ship* shooter = lookup(order.ship).ship;
  if (is_allowed && (shooter == nullptr || !shooter->entry.alive)) {
    refusal = Refusal::not_alive;
  }

  const command::Fire fire = begin_shot(order, refusal == Refusal::none ? shooter : nullptr, true);
  commands_.emplace_back(command::AnswerShot{fire, shot, refusal, std::move(reason)});
  shots_.back().is_allowed = is_allowed;
  shots_.back().is_spent = is_allowed;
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
  for (Shot& shot : shots_) {
    if (shot.command < last_displacement_) {
      protect_from_later_calls(shot);
    }
  }
  last_displacement_ = 0;
  taken_shots_.assign(shots_.begin(), shots_.end());
  shots_.clear();
  has_reset_weapons_ = false;
  messages_sent_ = 0;
  message_bytes_sent_ = 0;

  commands.clear();
  commands.reserve(commands_.capacity());
  commands.swap(commands_);
}

void StagedGame::catch_up(const TickReport& report) {
  catch_up_ships();

  assert(report.shot_results.size() + report.rules_shots.size() == taken_shots_.size());
  auto players = report.shot_results.begin();
  auto others = report.rules_shots.begin();
  for (Shot& shot : taken_shots_) {
    settle_shot(shot, shot.is_players ? *players++ : *others++);
  }
}

void StagedGame::catch_up_ships() {
  const std::span<const Ship> flown = arena_.ships();
  assert(flown.size() == ships_.size());
  solid_ships_.is_stale = true;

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

command::Fire StagedGame::begin_shot(const FireOrder& order, const Ship* shooter, bool is_players) {
  Shot& shot = shots_.emplace_back(
      Shot{.result = {order}, .is_players = is_players, .command = commands_.size()});
  command::Fire fire{order.ship, order.weapon, checked_aim(order.aim).value_or(Aim{})};
  if (shooter == nullptr) {
    return fire;
  }

  shot.origin = shooter->pose.position;
  if (!settings_.room.teams.empty()) {
    fire.team = shooter->entry.team;
  }
  const WeaponSpec& weapon = settings_.room.weapons[order.weapon];
  shot.took_muzzles = !weapon.muzzles.empty();
  fire.muzzle = shot.took_muzzles ? turn_muzzles(shot, weapon.salvo) : 0;
  if (weapon.intercepts && order.target_missile != MissileId::none) {
    fire.target_missile = order.target_missile;
    return fire;
  }

  const Ship* target = lookup(order.target).ship;
  if (target != nullptr && target != shooter && target->entry.alive) {
    fire.target = order.target;
    shot.target_life = target->life;
    const auto others = std::min<std::ptrdiff_t>(std::ssize(order.other_targets), weapon.locks - 1);
    fire.other_targets.assign(order.other_targets.begin(), order.other_targets.begin() + others);
  }
  return fire;
}

std::uint8_t StagedGame::turn_muzzles(const Shot& shot, int missiles) {
  const FireOrder& order = shot.result.order;
  const auto muzzles = static_cast<int>(settings_.room.weapons[order.weapon].muzzles.size());
  std::uint8_t& turn = muzzle_turns_[{order.ship, order.weapon, shot.is_players}];
  return std::exchange(turn, (turn + missiles % muzzles + muzzles) % muzzles);
}

/// The arena fires after it has applied every other command. So a shot must itself carry what the
/// calls that followed it have changed.
void StagedGame::protect_from_later_calls(Shot& shot) {
  auto* answer = std::get_if<command::AnswerShot>(&commands_[shot.command]);
  if (answer != nullptr && answer->refusal != Refusal::none) {
    return;
  }
  command::Fire& fire =
      answer != nullptr ? answer->fire : std::get<command::Fire>(commands_[shot.command]);

  const Ship* shooter = lookup(fire.ship).ship;
  if (shooter == nullptr || !shooter->entry.alive || shooter->pose.position != shot.origin) {
    fire.origin = to_track(shot.origin);
  }

  std::erase_if(fire.other_targets, [&](ShipId other) {
    const ShipStatus* status = find(other);
    return status == nullptr || status->since > tick();
  });
  const Ship* target = lookup(fire.target).ship;
  if (fire.target != ShipId::none &&
      (target == nullptr || !target->entry.alive || target->life != shot.target_life)) {
    fire.target = ShipId::none;
    shot.lost_target = true;
  }
}

void StagedGame::settle_shot(Shot& shot, const ShotResult& result) {
  const FireOrder& order = shot.result.order;
  assert(result.ship == order.ship);
  shot.result.first_missile = result.first_missile;
  shot.result.missiles = result.missiles;

  // Only the arena knows whether the room has space, since this tick's hits make some.
  if (shot.is_spent && result.missiles == 0) {
    fire_control_.refund(order.ship, order.weapon);
  }
  if (shot.took_muzzles && result.missiles == 0 && find(order.ship) != nullptr) {
    turn_muzzles(shot, -settings_.room.weapons[order.weapon].salvo);
  }
  for (int index = 0; shot.lost_target && index < result.missiles; ++index) {
    commands_.emplace_back(command::LoseTarget{result.first_missile + index});
  }
}

ShipId StagedGame::add(command::AddShip command) {
  if (!is_valid(command)) {
    return ShipId::none;
  }

  const ShipId id = command.ship != ShipId::none ? command.ship : next_free_id();
  command.ship = id;
  if (command.team > settings_.room.teams.size()) {
    command.team = 0;
  }

  added_.push_back({{.id = id,
                     .name = command.name,
                     .is_player = command.is_player,
                     .since = tick() + 1,
                     .traits = command.traits},
                    *make_ship(command, settings_.room)});
  show(added_.back().ship, added_.back().status);
  commands_.emplace_back(std::move(command));
  return id;
}

/// The counter wraps, so an id may still belong to a ship, or to one that is just leaving.
ShipId StagedGame::next_free_id() {
  while (true) {
    const ShipId id{next_id_++};
    if (id != ShipId::none && !is_taken(id)) {
      return id;
    }
  }
}

bool StagedGame::is_flown_by_rules(ShipId ship) const {
  const ShipStatus* status = find(ship);
  return status != nullptr && !status->is_player;
}

bool StagedGame::is_taken(ShipId id) const {
  return arena_.find(id) != nullptr ||
         std::ranges::binary_search(statuses_, id, {}, &ShipStatus::id);
}

StagedGame::Found StagedGame::lookup(ShipId ship) {
  if (std::ranges::find(removed_, ship) != removed_.end()) {
    return {};
  }

  // Every shot asks for its two ships. Ids are consecutive until one leaves, which spares a search.
  if (!statuses_.empty()) {
    const std::size_t guess =
        static_cast<std::uint32_t>(ship) - static_cast<std::uint32_t>(statuses_.front().id);
    if (guess < statuses_.size() && statuses_[guess].id == ship) {
      return {&statuses_[guess], &ships_[guess]};
    }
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
  if (ship == nullptr) {
    return false;
  }
  const auto before = whereabouts_of(*ship);
  if (!apply_command(command, *ship, settings_.room)) {
    return false;
  }
  const bool is_displaced = whereabouts_of(*ship) != before;
  const bool has_grown = ship->spec.radius > status->spec.radius;
  show(*ship, *status);
  if (is_displaced) {
    last_displacement_ = commands_.size();
  }
  if ((is_displaced || has_grown) && !solid_ships_.is_stale) {
    solid_ships_.add(*status);
  }
  commands_.push_back(command);
  return true;
}

void StagedGame::show(const Ship& ship, ShipStatus& status) const {
  status.team = ship.entry.team;
  status.spec = ship.spec;
  status.ship_class = ship.entry.ship_class;
  status.health = ship.entry.health;
  status.score = ship.entry.score;
  status.alive = ship.entry.alive;
  status.pose = ship.pose;
  status.velocity = to_velocity(ship.step, settings_.room.tick_rate);
}

}  // namespace homing
