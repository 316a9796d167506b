#pragma once

// All that can change an arena. Commands are plain values, so that a recording can store them, and
// the arena ignores one that makes no sense, so that a damaged recording does no harm.

#include <concepts>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "homing/messages.hpp"
#include "homing/world.hpp"
#include "world/track.hpp"

namespace homing {
namespace command {

/// The ship starts dead.
struct AddShip {
  ShipId ship = ShipId::none;
  std::string name;
  TeamIndex team = 0;
  bool is_player = false;
  ShipSpec spec;
  ShipTraits traits{};

  bool operator==(const AddShip&) const = default;
};

struct RemoveShip {
  ShipId ship = ShipId::none;

  bool operator==(const RemoveShip&) const = default;
};

/// Begins a new track. A dead ship also gets its full health.
struct Spawn {
  ShipId ship = ShipId::none;
  Pose pose;

  bool operator==(const Spawn&) const = default;
};

struct Destroy {
  ShipId ship = ShipId::none;
  ShipId by = ShipId::none;

  bool operator==(const Destroy&) const = default;
};

struct Steer {
  ShipId ship = ShipId::none;
  Stick stick;

  bool operator==(const Steer&) const = default;
};

/// Takes the place of this tick's flight, and keeps the track.
struct Move {
  ShipId ship = ShipId::none;
  Pose pose;

  bool operator==(const Move&) const = default;
};

struct SetHealth {
  ShipId ship = ShipId::none;
  float health = 0;

  bool operator==(const SetHealth&) const = default;
};

struct SetScore {
  ShipId ship = ShipId::none;
  std::int32_t score = 0;

  bool operator==(const SetScore&) const = default;
};

struct SetTeam {
  ShipId ship = ShipId::none;
  TeamIndex team = 0;

  bool operator==(const SetTeam&) const = default;
};

struct DeclareWin {
  ShipId ship = ShipId::none;

  bool operator==(const DeclareWin&) const = default;
};

/// One shot. It leaves at the end of the tick, when the other commands have been applied and the
/// ships have flown. Its missiles have no target if `target` is not alive by then.
struct Fire {
  ShipId ship = ShipId::none;
  WeaponIndex weapon = 0;
  Aim aim{};
  ShipId target = ShipId::none;

  /// The team that its missiles keep. Without it they follow their owner's, as they do in a room
  /// without teams and in release 1's recordings.
  std::optional<TeamIndex> team;

  /// Where the ship was, if a later command takes it away. Without it the shot leaves from the
  /// ship, which must be alive.
  std::optional<TrackPoint> origin;

  std::uint8_t muzzle = 0;  ///< That of its first missile. The rest of a salvo take the next ones.
  MissileId target_missile = MissileId::none;  ///< In place of `target`, if the weapon intercepts.
  std::vector<ShipId> other_targets{};  ///< Its missiles go to `target` and to these in turn.

  bool operator==(const Fire&) const = default;
};

/// A player's shot as it was judged. It is fired unless refused, and always yields a ShotResult.
struct AnswerShot {
  Fire fire;
  ShotId shot = ShotId::none;
  Refusal refusal = Refusal::none;
  std::string reason{};  ///< The rules', for a shot that they forbade.

  bool operator==(const AnswerShot&) const = default;
};

/// Makes a missile without a target act as if it had just lost one. It is for a target that went
/// in the tick of the launch, too late for clients to follow within that tick.
struct LoseTarget {
  MissileId missile = MissileId::none;

  bool operator==(const LoseTarget&) const = default;
};

/// Every missile detonates harmlessly, and this tick's earlier shots are refused.
struct ClearMissiles {
  bool operator==(const ClearMissiles&) const = default;
};

/// The missile has no target if `target` is not alive once the ships' commands have been applied.
struct RetargetMissile {
  MissileId missile = MissileId::none;
  ShipId target = ShipId::none;

  bool operator==(const RetargetMissile&) const = default;
};

struct Detonate {
  MissileId missile = MissileId::none;

  bool operator==(const Detonate&) const = default;
};

struct DeclareDraw {
  bool operator==(const DeclareDraw&) const = default;
};

/// A value of nothing removes it.
struct SetProperty {
  ShipId owner = ShipId::none;  ///< none is the room.
  std::string key;
  Value value;
  Audience audience = Audience::all;

  bool operator==(const SetProperty&) const = default;
};

/// Changes what the ship is. It keeps its share of its health.
struct Refit {
  ShipId ship = ShipId::none;
  ShipSpec spec;
  ClassIndex ship_class = 0;

  bool operator==(const Refit&) const = default;
};

// The two kinds of message change no arena. They are commands so that recordings hold them.

struct SendMessage {
  ShipId to = ShipId::none;  ///< none is everyone.
  std::string kind;
  std::string data;

  bool operator==(const SendMessage&) const = default;
};

struct ReceiveMessage {
  ShipId from = ShipId::none;
  std::string kind;
  std::string data;

  bool operator==(const ReceiveMessage&) const = default;
};

}  // namespace command

using Command =
    std::variant<command::AddShip, command::RemoveShip, command::Spawn, command::Destroy,
                 command::Steer, command::Move, command::SetHealth, command::SetScore,
                 command::SetTeam, command::DeclareWin, command::Fire, command::AnswerShot,
                 command::LoseTarget, command::ClearMissiles, command::RetargetMissile,
                 command::Detonate, command::DeclareDraw, command::SetProperty,
                 command::SendMessage, command::ReceiveMessage, command::Refit>;

/// The commands that act on one ship which is already there. apply_command says what each does.
template <typename Kind>
concept ChangesAShip = requires(Kind kind) { kind.ship; } &&
                       !std::same_as<Kind, command::AddShip> && !std::same_as<Kind, command::Fire>;

/// ShipId::none for any other command.
ShipId ship_changed_by(const Command& command);

/// As much as a roster entry carries. A player's longest name, 64 four-byte characters, takes 256.
constexpr std::size_t kMaxShipNameBytes = 512;

/// Whether the name, the spec and the kind are within what an arena can fly and send.
bool is_valid(const command::AddShip& ship);
bool is_valid(const ShipSpec& spec);

bool is_finite(glm::vec3 vector);

/// `pose` inside the level's cube, with a rotation of unit length. Nothing if it is not finite.
std::optional<Pose> confined(const Pose& pose, const Level& level);

/// Nothing if `direction` is zero, not finite, or so long that its square is not.
std::optional<Aim> checked_aim(glm::vec3 direction);

}  // namespace homing
