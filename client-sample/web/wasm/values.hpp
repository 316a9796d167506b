#pragma once

// The client's values as JavaScript gets them. ../package/src/{world,types}.ts state their types.

#include <concepts>
#include <glm/gtc/quaternion.hpp>
#include <ranges>

#include "homing/client_types.hpp"
#include "web/wasm/imports.hpp"
#include "world/enums.hpp"

namespace homing::js {

// Each turns the server's left-handed axes into the package's right-handed ones, or back.
inline glm::vec3 mirrored(glm::vec3 point) {
  return {0 - point.x, point.y, point.z};  // Unlike -x, this never gives -0.
}
inline glm::quat mirrored(glm::quat rotation) {
  return {rotation.w, rotation.x, 0 - rotation.y, 0 - rotation.z};
}

/// A double cannot tell ids from kFirstPredictedMissile up apart, so those become negative.
inline double number_of(MissileId missile) {
  const auto id = static_cast<std::int64_t>(missile);
  const auto first_predicted = static_cast<std::int64_t>(kFirstPredictedMissile);
  return static_cast<double>(id < first_predicted ? id : first_predicted - id - 1);
}

/// A literal.
struct Word {
  std::string_view text;
};

void push(Word word);
void push(const std::string& text);
void push(glm::vec3 point);
void push(glm::quat rotation);
void push(const Value& value);
void push(const NextStage& next);
void push(const WeaponSpec& weapon);
void push(const ShipSpec& ship);
void push(const ShipClass& ship_class);
void push(const Sphere& sphere);
void push(const Box& box);
void push(const LevelMesh& mesh);
void push(const Level& level);
void push(const Event& event);
void push(const ShotNews& news);
void push(const GameMessage& message);
void push(const Property& property);
void push(const Ammunition& ammunition);
void push(const LockProgress& lock);
void push(const Cockpit& cockpit);
void push(const ClientStatus& status);
void push(const ClientStats& stats);
void push(const RoomSpec& room, const ClientStatus& status);
void push(const RosterEntry& entry, const RoomSpec& room);

template <typename Scalar>
  requires std::is_arithmetic_v<Scalar> || std::is_enum_v<Scalar>
void push(Scalar scalar) {
  if constexpr (std::same_as<Scalar, bool>) {
    push_flag(scalar);
  } else if constexpr (requires { spelling(scalar); }) {
    push(Word{spelling(scalar)});
  } else {
    push_number(static_cast<double>(scalar));
  }
}

template <typename Item, typename... Context>
void push(const std::vector<Item>& items, const Context&... context) {
  push_list();
  for (const Item& item : items) {
    push(item, context...);
    append();
  }
}

/// Names the value on top, in the object below it.
inline void name(std::string_view key) {
  set_field(key.data(), key.size());
}

void field(std::string_view key, const auto& value) {
  push(value);
  name(key);
}

}  // namespace homing::js
