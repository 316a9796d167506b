#pragma once

// A room's rules. The server flies the ships and missiles and finds the hits; rules decide what
// they mean. Units are metres, seconds and degrees.

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "homing/course.hpp"
#include "homing/game_settings.hpp"
#include "homing/ids.hpp"
#include "homing/messages.hpp"
#include "homing/specs.hpp"
#include "homing/world.hpp"

namespace homing {

/// A ship, alive or dead. It already shows what the rules have asked for.
struct ShipStatus {
  ShipId id = ShipId::none;
  std::string name;
  TeamIndex team = 0;
  bool is_player = false;
  ShipSpec spec;
  float health = 0;
  std::int32_t score = 0;
  bool alive = false;
  Tick since{};  ///< When it was last added, spawned or destroyed.
  Pose pose;
  glm::vec3 velocity{0};
  ShipTraits traits{};
  ClassIndex ship_class = 0;
  Controls controls{};
};

/// A pickup, a marker, a turret: a ship that the rules add to furnish their game.
struct ObjectSpec {
  std::string kind;  ///< Tells clients what to draw. At most kMaxLabelBytes.
  std::string name;
  Pose pose;
  ShipSpec spec{.speed = 0};
  TeamIndex team = 0;

  // As in ShipTraits.
  bool lockable = false;
  bool solid = false;
  bool listed = false;
};

struct RayHit {
  glm::vec3 position{0};  ///< Of the ball's centre.
  float distance = 0;
  ShipId ship = ShipId::none;  ///< none for an obstacle.
};

/// One shot of a weapon: a missile, or a whole salvo.
struct FireOrder {
  ShipId ship = ShipId::none;
  WeaponIndex weapon = 0;
  glm::vec3 aim{0, 0, 1};  ///< The launch direction, of any length.
  ShipId target = ShipId::none;
  MissileId target_missile = MissileId::none;  ///< In place of `target`, if the weapon intercepts.

  /// The salvo's missiles go to `target` and to these in turn. Past the weapon's `locks` they are
  /// left out.
  std::vector<ShipId> other_targets{};
};

/// What came of a FireOrder.
struct LaunchResult {
  FireOrder order;
  MissileId first_missile = MissileId::none;  ///< A salvo's ids are consecutive.
  int missiles = 0;                           ///< 0 if nothing was launched.
};

/// A missile in flight, as of the last tick that was played.
struct MissileStatus {
  MissileId id = MissileId::none;
  WeaponIndex weapon = 0;
  ShipId owner = ShipId::none;  ///< Who may have left since.
  TeamIndex team = 0;           ///< Its owner's when it was fired.
  ShipId target = ShipId::none;
  Pose pose;
  glm::vec3 velocity{0};
  MissileId target_missile = MissileId::none;  ///< What it chases in place of a ship.
  MissileId ancestor = MissileId::none;        ///< For a child of `next`: the one that was fired.
};

/// A missile's effect on one ship.
struct Impact {
  MissileId missile = MissileId::none;
  WeaponIndex weapon = 0;
  ShipId by = ShipId::none;  ///< The missile's owner, who may have left since.
  ShipId ship = ShipId::none;
  glm::vec3 position{0};  ///< Of the explosion.
  bool direct = true;     ///< False if the ship was only within the weapon's blast radius.

  /// The team that `by` had when it fired. The server always sets it. In an Impact of your own,
  /// StandardRules takes an empty one for the team that `by` has now.
  std::optional<TeamIndex> team{};

  float strength = 1;  ///< The share of the weapon's damage that its `blast_falloff` leaves.
};

/// What rules can read and do. Changes reach the world in the next tick, in the order given.
/// A call does nothing if it names an unknown ship or weapon, or holds a number that is not finite.
/// Pointers and spans are valid until the hook returns.
class Game {
 public:
  [[nodiscard]] virtual const GameSettings& settings() const = 0;

  /// The last tick that was played.
  [[nodiscard]] virtual Tick tick() const = 0;

  /// By rising id. Ships added or removed during a hook enter or leave this list after it.
  [[nodiscard]] virtual std::span<const ShipStatus> ships() const = 0;

  /// Null if there is no such ship.
  [[nodiscard]] virtual const ShipStatus* find(ShipId ship) const = 0;

  /// Whether a ball could move from `from` to `to` without touching an obstacle.
  [[nodiscard]] virtual bool is_clear(glm::vec3 from, glm::vec3 to, float radius) const = 0;

  /// From 0 up to 1. The settings' seed gives the same sequence on every machine.
  virtual float random() = 0;

  /// Adds a ship that the rules fly. It is dead until spawned. Returns ShipId::none if the spec is
  /// out of range, the name is over 255 bytes, or the room holds 8,192 ships.
  virtual ShipId add_ship(std::string_view name, const ShipSpec& spec, TeamIndex team) = 0;

  /// Does nothing to a player's ship.
  virtual void remove_ship(ShipId ship) = 0;

  /// Brings a dead ship to life with full health, or teleports a living one. Missiles lose it, and
  /// clients draw a jump.
  virtual void spawn(ShipId ship, const Pose& pose) = 0;

  /// `by` may be ShipId::none.
  virtual void destroy(ShipId ship, ShipId by) = 0;

  /// Holds until the next call. Does nothing to a player's ship.
  virtual void steer(ShipId ship, const Controls& controls) = 0;

  /// Takes a living ship to `pose` in one tick, in place of its flight and through any obstacle.
  /// Missiles keep chasing it, and clients draw it gliding. Call it every tick to follow a path.
  virtual void move(ShipId ship, const Pose& pose) = 0;

  /// Kept between 0 and the ship's full health. A ship at 0 lives until it is destroyed.
  virtual void set_health(ShipId ship, float health) = 0;
  virtual void set_score(ShipId ship, std::int32_t score) = 0;
  virtual void set_team(ShipId ship, TeamIndex team) = 0;

  /// Fires from a living ship, free of cooldown, locks and magazines, if the room has space for it.
  /// Later calls do not take the shot back or move it. Rules::on_launch gets the result.
  virtual void launch(const FireOrder& order) = 0;

  /// Tells the clients that `ship` has won, for its team if it has one. Play goes on.
  virtual void declare_win(ShipId ship) = 0;

  // The rest have bodies only so that a stand-in for Game, as in a test, may leave them out.

  /// Whether a ball would be outside every living, solid ship but `except`. It also knows the ships
  /// that were added during this hook.
  [[nodiscard]] virtual bool is_vacant(glm::vec3 centre, float radius, ShipId except) const;

  /// Calls `visit` for each missile within `range` of `centre`. An infinite range gives them all.
  virtual void visit_missiles(glm::vec3 /*centre*/, float /*range*/,
                              const std::function<void(const MissileStatus&)>& /*visit*/) const {}

  /// Ends every missile harmlessly, with the shots and hits that are still to come from earlier
  /// calls, ends every cooldown and fills every magazine. Clients see the missiles detonate.
  virtual void reset_weapons() {}

  /// Empty if it has ended, or has yet to be launched.
  [[nodiscard]] virtual std::optional<MissileStatus> find_missile(MissileId /*missile*/) const {
    return std::nullopt;
  }

  /// Makes a missile chase a living ship, lockable or not, other than its owner. With
  /// ShipId::none it chases nothing.
  virtual void retarget(MissileId /*missile*/, ShipId /*target*/) {}

  /// Ends a missile where it is, with its weapon's blast.
  virtual void detonate(MissileId /*missile*/) {}

  /// The first obstacle, or living and solid ship but `except`, that a moving ball would touch.
  [[nodiscard]] virtual std::optional<RayHit> cast_ray(glm::vec3 /*from*/, glm::vec3 /*to*/,
                                                       float /*radius*/, ShipId /*except*/) const {
    return std::nullopt;
  }

  /// As add_ship and then spawn. It also returns ShipId::none for a bad kind or pose.
  virtual ShipId add_object(const ObjectSpec& /*object*/) { return ShipId::none; }

  /// Every claim of a player's token, as a table. It is empty without a token.
  [[nodiscard]] virtual const Value& claims(ShipId ship) const;

  /// To one player, or with ShipId::none to every client. One for any other ship is dropped.
  virtual Rejection send(ShipId /*to*/, std::string_view /*kind*/, std::string_view /*data*/) {
    return Rejection::unsupported;
  }

  /// Clients get each change, and joiners get them all. A value of nothing removes the property.
  /// A ship's properties go when the ship does.
  virtual Rejection set_property(std::string_view /*key*/, const Value& /*value*/) {
    return Rejection::unsupported;
  }

  /// Without an audience it keeps the one that it has, and a new one is for all.
  virtual Rejection set_ship_property(ShipId /*ship*/, std::string_view /*key*/,
                                      const Value& /*value*/,
                                      std::optional<Audience> /*audience*/) {
    return Rejection::unsupported;
  }

  /// Nothing if it is not set. Valid until the next call that sets one.
  [[nodiscard]] const Value& property(std::string_view key) const {
    return ship_property(ShipId::none, key);
  }
  [[nodiscard]] virtual const Value& ship_property(ShipId ship, std::string_view key) const;

  /// Within on_fire: forbids the shot, whatever the hook returns, and tells the shooter why.
  /// Reasons are cut to 256 bytes.
  virtual void forbid(std::string_view /*reason*/) {}

  /// Ends a player's session, and tells the player why.
  virtual void kick(ShipId /*ship*/, std::string_view /*reason*/) {}

  /// Tells the clients that the round has ended with no winner. Play goes on.
  virtual void declare_draw() {}

  /// Restarts the room in that mode, with new rules and the same players. False if the server has
  /// no such mode.
  virtual bool change_mode(std::string_view /*mode*/) { return false; }

  /// Ends the match. `result` goes to the matchmaker, with the players' scores as they are now.
  /// The room closes a few seconds later, unless its mode is changed first. Only one call counts.
  virtual void finish(const Value& /*result*/) {}

  /// Closes the room without a result, and tells its clients why.
  virtual void close_room(std::string_view /*reason*/) {}

  /// Gives a ship, alive or dead, that class's spec and weapons. It keeps its share of its health.
  virtual void set_class(ShipId /*ship*/, ClassIndex /*ship_class*/) {}

  /// The same with a spec of its own, which lasts until its class is next set.
  virtual void tune(ShipId /*ship*/, const ShipSpec& /*spec*/) {}

  /// The shots in a ship's magazine. Empty for a weapon without one.
  [[nodiscard]] virtual std::optional<int> ammunition(ShipId /*ship*/,
                                                      WeaponIndex /*weapon*/) const {
    return std::nullopt;
  }

  /// Kept between 0 and the weapon's `magazine`. A dead ship spawns with full ones all the same.
  virtual void set_ammunition(ShipId /*ship*/, WeaponIndex /*weapon*/, int /*shots*/) {}

  // With these three, a ship of yours plays as a player does. They do nothing to a player's ship.

  /// An autopilot flies it, around obstacles and through all its lives, until the next set_course
  /// or steer.
  virtual void set_course(ShipId /*ship*/, const Course& /*course*/) {}

  /// Says whom it is locking, and holds until the next call. Those ships' players are warned.
  virtual void lock(ShipId /*ship*/, WeaponIndex /*weapon*/, std::span<const ShipId> /*targets*/) {}

  /// As launch, but the shot must pass a player's checks, and it spends a cooldown and ammunition.
  /// Its other targets are the ship's other locks. Rules::on_fire is not asked.
  virtual Refusal fire(const FireOrder& /*order*/) { return Refusal::forbidden; }

 protected:
  ~Game() = default;
};

/// One object for each room. Hooks run on the room's thread, and must neither block nor throw.
class Rules {
 public:
  virtual ~Rules() = default;

  /// The room has opened.
  virtual void on_start(Game& /*game*/) {}

  /// A player has joined. The ship is dead until spawned, and has team 0 unless it asked for one.
  virtual void on_join(Game& /*game*/, const ShipStatus& /*ship*/) {}

  /// A player is leaving. The ship is removed afterwards.
  virtual void on_leave(Game& /*game*/, const ShipStatus& /*ship*/) {}

  /// A player's shot has passed the checks of cooldown, ammunition and lock. Return false to forbid
  /// it.
  virtual bool on_fire(Game& /*game*/, const FireOrder& /*order*/) { return true; }

  /// Called in the order of contact, also for a ship that an earlier hit of the tick destroyed.
  virtual void on_hit(Game& /*game*/, const Impact& /*impact*/) {}

  /// Called at the end of every tick, after its hits and launches.
  virtual void on_tick(Game& /*game*/) {}

  /// Called after the tick's hits, once for each shot that on_fire allowed and for each call of
  /// Game::launch from a living ship. A shot launches nothing if the room is full of missiles, if
  /// on_fire destroyed the shooter, or if reset_weapons followed it.
  virtual void on_launch(Game& /*game*/, const LaunchResult& /*result*/) {}

  /// Called once for every missile, after the tick's hits. `end.type` says how it ended.
  virtual void on_missile_end(Game& /*game*/, const Event& /*end*/) {}

  /// A player, alive or dead, has sent a message. Trust nothing in it.
  virtual void on_message(Game& /*game*/, const ShipStatus& /*ship*/, std::string_view /*kind*/,
                          std::string_view /*data*/) {}

  // These three are called after the tick's hits, and before its on_missile_end.

  /// `split.missile` has become `children` missiles, whose ids are consecutive.
  virtual void on_split(Game& /*game*/, const Event& /*split*/, MissileId /*first_child*/,
                        int /*children*/) {}

  /// `end.missile` was shot down by `interceptor`, which `end.ship` fired.
  virtual void on_intercepted(Game& /*game*/, const Event& /*end*/, MissileId /*interceptor*/) {}

  /// `event.missile` has left `event.ship` for that ship's `flare`.
  virtual void on_decoyed(Game& /*game*/, const Event& /*event*/, MissileId /*flare*/) {}

  /// A player who is dead, or is about to be given to on_join, asks for a class. Return false to
  /// keep the one that it has.
  virtual bool on_class(Game& /*game*/, const ShipStatus& /*ship*/, ClassIndex /*wanted*/) {
    return true;
  }

  /// A player, alive or dead, has pressed a button. They count from 0, which also boosts.
  virtual void on_press(Game& /*game*/, const ShipStatus& /*ship*/, int /*button*/) {}

  /// A ship has run into an obstacle at `speed`, of over 1 m/s. Called after the tick's hits.
  virtual void on_crash(Game& /*game*/, const ShipStatus& /*ship*/, float /*speed*/) {}
};

/// The built-in game: damage, respawning, scores, teams, rounds and drones. Derive from it to
/// change a part. Ships that you add take damage and score, but only you respawn them. Destroying
/// an object that is not listed scores nothing.
class StandardRules : public Rules {
 public:
  StandardRules();
  ~StandardRules() override;

  void on_start(Game& game) override;
  void on_join(Game& game, const ShipStatus& ship) override;
  void on_hit(Game& game, const Impact& impact) override;
  void on_tick(Game& game) override;
  void on_crash(Game& game, const ShipStatus& ship, float speed) override;

  /// Declares the win, or with ShipId::none a draw. After `respawn_seconds` without damage, a new
  /// round starts.
  void end_round(Game& game, ShipId winner);

  /// Called when a new round starts. Resets the weapons, zeroes the scores, and respawns the
  /// players and drones.
  virtual void on_new_round(Game& game);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// A spawn point that serves the ship's team, or a free place beside it if it is taken. Without
/// any, a random free place. It prefers one that no missile is about to reach.
Pose choose_spawn(Game& game, const ShipStatus& ship);

/// At `position`, with the nose along `direction` and no roll. Along +Z if `direction` is zero.
Pose pose_facing(glm::vec3 position, glm::vec3 direction);

}  // namespace homing
