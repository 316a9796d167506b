#pragma once

#include <list>
#include <vector>

#include "arena/arena.hpp"
#include "homing/rules.hpp"

namespace homing {

/// The room as rules see it. It turns their calls into the next step's commands, and keeps a copy
/// of the ships in which those commands already count, so that two hits in one tick add up.
class StagedGame final : public Game {
 public:
  /// `settings` and `arena` must outlive it.
  StagedGame(const GameSettings& settings, const Arena& arena, ShipId first_ship);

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

  // What only the match may do.
  ShipId add_player(std::string_view name, TeamIndex team);
  void remove_any(ShipId ship);
  void set_stick(ShipId ship, Stick stick);
  void answer(const command::AnswerShot& answer) { commands_.emplace_back(answer); }

  /// Lets added and removed ships enter and leave the list. Call it after every hook.
  void settle();

  /// Replaces `commands` with those staged since the last call.
  void take_commands(std::vector<Command>& commands);

  /// Call it once the arena has stepped on the commands taken.
  void catch_up();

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

  ShipId add(command::AddShip command);
  [[nodiscard]] ShipId next_free_id();
  [[nodiscard]] Found lookup(ShipId ship);

  /// Keeps a command for the next step, if it has an effect on the copy of its ship.
  bool stage(const Command& command);
  void show(const Ship& ship, ShipStatus& status) const;

  const GameSettings& settings_;
  const Arena& arena_;
  std::uint64_t random_state_;
  std::uint32_t next_id_;
  std::vector<Command> commands_;

  /// The arena's ships with the staged commands applied. Their tracks are not kept up.
  std::vector<Ship> ships_;
  std::vector<ShipStatus> statuses_;  ///< What rules see of each of ships_.

  // Held back until `settle`, so that a hook's pointers and loops stay valid.
  std::list<Added> added_;
  std::vector<ShipId> removed_;
};

}  // namespace homing
