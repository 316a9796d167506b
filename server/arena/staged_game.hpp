#pragma once

#include <list>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "arena/arena.hpp"
#include "arena/fire_control.hpp"
#include "arena/room_orders.hpp"
#include "arena/ship_search.hpp"
#include "homing/rules.hpp"

namespace homing {

/// The room as rules see it. It turns their calls into the next step's commands, and keeps a copy
/// of the ships in which those commands already count, so that two hits in one tick add up.
class StagedGame final : public Game {
 public:
  /// A shot from when it is staged until the rules have heard what came of it.
  struct Shot {
    LaunchResult result;
    bool is_players = false;
    bool is_allowed = true;   ///< False for a player's shot that failed the checks or on_fire.
    bool is_spent = false;    ///< It has cost a cooldown and ammunition.
    std::size_t command = 0;  ///< Its place among the commands.
    glm::vec3 origin{0};      ///< Where its ship was.
    std::uint32_t target_life = 0;
    bool lost_target = false;  ///< A later call took its target away.
    bool took_muzzles = false;
  };

  /// The three references must outlive it.
  StagedGame(const GameSettings& settings, const Arena& arena, FireControl& fire_control,
             ShipId first_ship);

  [[nodiscard]] const GameSettings& settings() const override { return settings_; }
  [[nodiscard]] Tick tick() const override { return arena_.tick(); }
  [[nodiscard]] std::span<const ShipStatus> ships() const override { return statuses_; }
  [[nodiscard]] const ShipStatus* find(ShipId ship) const override;
  [[nodiscard]] bool is_clear(glm::vec3 from, glm::vec3 to, float radius) const override;
  float random() override;

  ShipId add_ship(std::string_view name, const ShipSpec& spec, TeamIndex team) override;
  void remove_ship(ShipId ship) override;
  void spawn(ShipId ship, const Pose& pose) override;
  void destroy(ShipId ship, ShipId by) override;
  void steer(ShipId ship, const Controls& controls) override;
  void move(ShipId ship, const Pose& pose) override;
  void set_health(ShipId ship, float health) override;
  void set_score(ShipId ship, std::int32_t score) override;
  void set_team(ShipId ship, TeamIndex team) override;
  void launch(const FireOrder& order) override;
  void declare_win(ShipId ship) override;

  [[nodiscard]] bool is_vacant(glm::vec3 centre, float radius, ShipId except) const override;
  void visit_missiles(glm::vec3 centre, float range,
                      const std::function<void(const MissileStatus&)>& visit) const override;
  void reset_weapons() override;
  [[nodiscard]] std::optional<MissileStatus> find_missile(MissileId missile) const override;
  void retarget(MissileId missile, ShipId target) override;
  void detonate(MissileId missile) override;
  [[nodiscard]] std::optional<RayHit> cast_ray(glm::vec3 from, glm::vec3 to, float radius,
                                               ShipId except) const override;
  ShipId add_object(const ObjectSpec& object) override;
  void set_class(ShipId ship, ClassIndex ship_class) override;
  void tune(ShipId ship, const ShipSpec& spec) override;
  [[nodiscard]] std::optional<int> ammunition(ShipId ship, WeaponIndex weapon) const override;
  void set_ammunition(ShipId ship, WeaponIndex weapon, int shots) override;

  // What rules tell the clients and the room. These are in staged_news.cpp.
  [[nodiscard]] const Value& claims(ShipId ship) const override;
  Rejection send(ShipId to, std::string_view kind, std::string_view data) override;
  Rejection set_property(std::string_view key, const Value& value) override;
  Rejection set_ship_property(ShipId ship, std::string_view key, const Value& value,
                              std::optional<Audience> audience) override;
  [[nodiscard]] const Value& ship_property(ShipId ship, std::string_view key) const override;
  void forbid(std::string_view reason) override;
  void kick(ShipId ship, std::string_view reason) override;
  void declare_draw() override;
  bool change_mode(std::string_view mode) override;
  void finish(const Value& result) override;
  void close_room(std::string_view reason) override;

  // How the rules' ships play as players do. These are in staged_pilots.cpp.
  void set_course(ShipId ship, const Course& course) override;
  void lock(ShipId ship, WeaponIndex weapon, std::span<const ShipId> targets) override;
  Refusal fire(const FireOrder& order) override;

  /// Steers the ships that have courses. Call it once a tick.
  void follow_courses();

  // What only the match may do.
  ShipId add_player(std::string_view name, TeamIndex team, const Value& claims, ShipId keep);
  void set_claims(ShipId player, const Value& claims) { claims_[player] = claims; }
  void remove_any(ShipId ship);

  /// Returns the buttons that have gone down.
  std::uint16_t set_stick(ShipId ship, Stick stick);
  void reset_muzzles(ShipId ship);
  void answer(const FireOrder& order, ShotId shot, Refusal refusal, std::string reason = {});
  void note_message(ShipId from, const GameMessage& message);

  /// Each gives what the rules have asked for since it was last called.
  std::optional<std::string> take_forbidding() { return std::exchange(forbidding_, std::nullopt); }
  std::optional<MatchResult> take_result() { return std::exchange(result_, std::nullopt); }
  RoomOrders take_orders() { return std::exchange(orders_, {}); }

  [[nodiscard]] bool is_finished() const { return is_finished_; }
  [[nodiscard]] ShipId next_ship() const { return ShipId{next_id_}; }
  [[nodiscard]] ShipId next_free_id();

  /// Whether reset_weapons was called since the last step.
  [[nodiscard]] bool has_reset_weapons() const { return has_reset_weapons_; }

  /// Lets added and removed ships enter and leave the list. Call it after every hook.
  void settle();

  [[nodiscard]] std::span<const Command> commands() const { return commands_; }

  /// Replaces `commands` with those staged since the last call.
  void take_commands(std::vector<Command>& commands);

  /// Call it once the arena has stepped on the commands taken.
  void catch_up(const TickReport& report);

  /// Those of the last step, in the order given, with their results.
  [[nodiscard]] std::span<const Shot> taken_shots() const { return taken_shots_; }

 private:
  /// A ship that was added during the present hook.
  struct Added {
    ShipStatus status;
    Ship ship;
  };

  /// The two halves of a ship. Both are null if there is no such ship.
  struct Found {
    ShipStatus* status = nullptr;
    Ship* ship = nullptr;
  };

  /// Where the solid ships are, by id. A ship that a command has moved is also still where it was.
  struct SolidShips {
    void add(const ShipStatus& ship);

    ShipSearch search;
    float largest_radius = 0;
    bool is_stale = true;  ///< The ships have flown since it was filled.
  };

  ShipId add_for_rules(command::AddShip command);

  /// It gets a new id unless the command has one.
  ShipId add(command::AddShip command);
  [[nodiscard]] bool is_flown_by_rules(ShipId ship) const;
  [[nodiscard]] bool is_taken(ShipId id) const;
  [[nodiscard]] Found lookup(ShipId ship);

  /// Keeps a command for the next step, if it has an effect on the copy of its ship.
  bool stage(const Command& command);
  Rejection stage_property(command::SetProperty command);
  [[nodiscard]] MissileStatus status_of(const Missile& missile) const;
  void show(const Ship& ship, ShipStatus& status) const;
  void catch_up_ships();
  SolidShips& solid_ships() const;

  /// Notes a shot whose command is staged next. Null `shooter` is for one that will not launch.
  command::Fire begin_shot(const FireOrder& order, const Ship* shooter, bool is_players);

  /// Moves the turn on by `missiles`, or back, and returns where it was.
  std::uint8_t turn_muzzles(const Shot& shot, int missiles);
  void protect_from_later_calls(Shot& shot);
  void settle_shot(Shot& shot, const ShotResult& result);

  const GameSettings& settings_;
  const Arena& arena_;
  FireControl& fire_control_;
  std::uint64_t random_state_;
  std::uint32_t next_id_;
  std::vector<Command> commands_;
  std::vector<Shot> shots_;
  std::vector<Shot> taken_shots_;
  std::size_t last_displacement_ = 0;  ///< The last command that moved a ship or changed its life.
  bool has_reset_weapons_ = false;

  /// The next muzzle, by ship, weapon and whether its player fires. A player's shots take turns of
  /// their own, so that its client can tell which muzzle comes next.
  std::map<std::tuple<ShipId, WeaponIndex, bool>, std::uint8_t> muzzle_turns_;

  /// The arena's ships with the staged commands applied. Their tracks are not kept up.
  std::vector<Ship> ships_;
  std::vector<ShipStatus> statuses_;  ///< What rules see of each of ships_.
  mutable SolidShips solid_ships_;

  PropertyStore properties_;  ///< The arena's, with the staged commands applied.
  std::map<ShipId, Value> claims_;
  std::map<ShipId, Course> courses_;
  std::size_t messages_sent_ = 0;  ///< Since the last step, as is `message_bytes_sent_`.
  std::size_t message_bytes_sent_ = 0;
  std::optional<std::string> forbidding_;
  RoomOrders orders_;
  std::optional<MatchResult> result_;
  bool is_finished_ = false;

  // Held back until `settle`, so that a hook's pointers and loops stay valid.
  std::list<Added> added_;
  std::vector<ShipId> removed_;
};

}  // namespace homing
