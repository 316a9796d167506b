#pragma once

// What a room is made of. Units are metres, seconds and degrees. The nose is +Z, up is +Y and
// right is +X.

#include <array>
#include <cstdint>
#include <glm/ext/quaternion_float.hpp>
#include <glm/ext/vector_float3.hpp>
#include <memory>
#include <string>
#include <vector>

#include "homing/ids.hpp"

namespace homing {

struct Pose {
  glm::vec3 position{0};
  glm::quat rotation{1, 0, 0, 0};

  bool operator==(const Pose&) const = default;
};

enum class Law : std::uint8_t { slerp, pursuit, lead, proportional };

enum class OnTargetLost : std::uint8_t { coast, hover, retarget, detonate };

/// What a missile becomes: one child is a stage, and several are a cluster. It happens after a time
/// or near its target, whichever comes first, and with neither set at the end of its lifetime.
struct NextStage {
  std::string weapon;  ///< The children's, by name. Empty if it becomes nothing.
  int count = 1;
  float spread = 0;  ///< The angle between the parent's nose and each of several children.
  float after_seconds = 0;
  float within = 0;

  bool operator==(const NextStage&) const = default;
};

/// Its members are the keys of a `[[weapons]]` table, such as `float speed = 6`.
/// weapon_fields.def lists them, each with its default and meaning.
struct WeaponSpec {
#define HOMING_WEAPON_FIELD(type, member, initial, ...) type member = initial;
#include "homing/weapon_fields.def"
#undef HOMING_WEAPON_FIELD

  bool operator==(const WeaponSpec&) const = default;
};

/// Its members are the keys of the `[ship]` table, such as `float radius = 0.5`. ship_fields.def
/// lists them, each with its default and meaning.
struct ShipSpec {
#define HOMING_SHIP_FIELD(member, initial, ...) float member = initial;
#include "homing/ship_fields.def"
#undef HOMING_SHIP_FIELD

  bool operator==(const ShipSpec&) const = default;
};

/// A kind of vehicle that players may choose.
struct ShipClass {
  std::string name;
  ShipSpec ship;
  std::vector<WeaponIndex> weapons;  ///< Those that its players may fire.

  bool operator==(const ShipClass&) const = default;
};

/// The first of the 16 buttons. What the others do is up to the rules.
constexpr std::uint16_t kBoostButton = 1;

/// A pilot's stick. The throttle runs from 0 to 1, and the other axes from -1 to 1.
struct Controls {
  float pitch = 0;  ///< Positive lifts the nose.
  float yaw = 0;    ///< Positive turns right.
  float roll = 0;   ///< Positive dips the right wing.
  float throttle = 0;
  float strafe_right = 0;
  float strafe_up = 0;
  std::uint16_t buttons = 0;  ///< A bit for each that is down.
};

struct Sphere {
  glm::vec3 centre{0};
  float radius = 1;
};

struct Box {
  glm::vec3 centre{0};
  glm::vec3 size{1};  ///< Whole edge lengths.
  glm::quat rotation{1, 0, 0, 0};
};

/// All of a level's triangles, in the world's axes. They are solid from both sides.
struct LevelMesh {
  std::vector<glm::vec3> vertices;
  std::vector<std::array<std::uint32_t, 3>> triangles;

  std::vector<std::uint8_t> packed;  ///< The same, as it is sent and recorded.
  std::uint64_t hash = 0;            ///< Of `packed`. It names the mesh.
};

struct Level {
  float size = 60;  ///< The edge of the cube, centred on the origin, that ships stay inside.
  std::vector<Sphere> spheres;
  std::vector<Box> boxes;
  std::shared_ptr<const LevelMesh> mesh{};  ///< Null if it has no triangles.
};

/// What every client is told on joining. It changes only when the room restarts.
struct RoomSpec {
  int tick_rate = 60;
  int snapshot_rate = 20;
  Level level;
  ShipSpec ship;
  std::vector<WeaponSpec> weapons{WeaponSpec{}};
  std::vector<std::string> teams;
  int score_limit = 0;               ///< 0 is none.
  std::vector<ShipClass> classes{};  ///< The first is the default. With none, players fly `ship`.
};

}  // namespace homing
