#pragma once

#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "bots/play/autopilot.hpp"
#include "bots/play/dice.hpp"
#include "bots/play/meter.hpp"
#include "bots/play/shot_audit.hpp"
#include "homing/client.hpp"
#include "motion/obstacle_cache.hpp"

namespace homing::bots {

/// One simulated player: a real client, the course it flies, and the measuring of what it is sent.
class Bot {
 public:
  /// Starts to join. The references must outlive it.
  Bot(const ClientOptions& options, bool websocket, Dice dice, Network& network,
      ObstacleCache& levels, Meter& meter);

  /// Steers, and carries on with rejoining. Call it ten times a second or more.
  void tend(Time now);

  /// Counts its transport and leaves.
  void finish(Time now);

  /// Only then may a script use the rest of this class.
  [[nodiscard]] bool is_playing() const { return phase_ == Phase::playing; }
  [[nodiscard]] bool is_gone() const { return phase_ == Phase::gone; }
  [[nodiscard]] bool is_downloading() const {
    return client_ && !is_gone() && client_->status().level_progress < 1;
  }

  /// No shot is open, or none that can still be expected to end.
  [[nodiscard]] bool is_settled(Time now) const;
  [[nodiscard]] int unanswered_shots() const { return shots_.unanswered(); }

  Client& client() { return *client_; }
  Dice& dice() { return dice_; }
  void set_task(const Task& task) { task_ = task; }

  /// The room's level, indexed when a bot first asks for it.
  const Obstacles& obstacles();

  /// The world as a player would see it now. Only this makes the client fly the missiles.
  const World& sample();

  /// The events of its own ship and missiles, and of missiles that met them, that sample() has
  /// passed since the last call. Only the newest kMaxEvents are kept.
  std::deque<Event> take_events() { return std::exchange(events_, {}); }
  static constexpr std::size_t kMaxEvents = 256;

  /// Down and up again.
  void press(std::uint16_t buttons);

  /// At the missile if there is one. False if nothing was sent. The answer's latency counts from
  /// `due`.
  bool fire(WeaponIndex weapon, glm::vec3 aim, ShipId ship, MissileId missile, Time due);
  [[nodiscard]] bool has_cooled(WeaponIndex weapon) const;

  /// The oldest message from the rules that it has not yet given.
  std::optional<GameMessage> take_message();

  /// The newest refusal since the last call.
  std::optional<ShotNews> take_refusal() { return std::exchange(refusal_, std::nullopt); }

  void drop(Duration pause);

  /// Waits for its open shots, leaves, and joins as a new player after `pause`.
  void rejoin(Duration pause);

 private:
  /// `loading` is a wait for the level of a restart.
  enum class Phase : std::uint8_t {
    joining,
    playing,
    loading,
    dropping,
    lost,
    leaving,
    away,
    gone
  };

  [[nodiscard]] bool has_played() const { return transport_.has_value(); }

  void join(Time now);
  void steer(Time now);
  void enter(Phase phase, Time now);
  void take_update();
  void follow_status(Time now);
  void end_with_match(Time now);
  void count_transport();
  void count_drop();
  void measure(Time now);
  void complain(const std::string& what);

  Phase phase_ = Phase::away;
  std::optional<Client> client_;
  Meter& meter_;
  ShotAudit shots_;
  std::vector<ShotNews> news_;
  std::optional<ShotNews> refusal_;
  std::vector<GameMessage> messages_;  ///< The oldest last.
  std::deque<Event> events_;
  ClientStats seen_;
  Task task_;
  Controls stick_;
  std::vector<Time> cooled_at_;  ///< By weapon, as far as any has been fired.
  std::optional<Obstacles> obstacles_;
  std::uint32_t obstacles_restarts_ = 0;  ///< The room's, when `obstacles_` was set.
  Dice dice_;
  std::optional<Transport> transport_;  ///< When it last played.
  Time last_action_{};                  ///< The newest shot, or the end of the newest absence.
  std::optional<Time> snapshot_at_;     ///< None across a gap that the script asked for.
  Time dropped_at_{};
  Duration pause_{};
  bool was_dropped_ = false;
  bool websocket_;
  const ClientOptions& options_;
  Network& network_;
  ObstacleCache& levels_;
};

}  // namespace homing::bots
