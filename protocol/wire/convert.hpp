#pragma once

// Between the world's values and the schema's structs.

#include <cmath>

#include "homing/world.hpp"
#include "schema/homing_generated.h"
#include "world/ship_fields.hpp"
#include "world/track.hpp"

namespace homing {

inline fb::Vec3 to_wire(glm::vec3 v) {
  return {v.x, v.y, v.z};
}

inline glm::vec3 from_wire(const fb::Vec3& v) {
  return {v.x(), v.y(), v.z()};
}

inline fb::Quat to_wire(glm::quat q) {
  return {q.x, q.y, q.z, q.w};
}

inline glm::quat from_wire(const fb::Quat& q) {
  return {q.w(), q.x(), q.y(), q.z()};
}

inline fb::Stick to_wire(Stick stick) {
  return {stick.pitch, stick.yaw, stick.roll, stick.throttle};
}

inline fb::StickExtra extra_of(Stick stick) {
  return {stick.strafe_right, stick.strafe_up, stick.buttons};
}

inline Stick from_wire(const fb::Stick& stick, const fb::StickExtra& extra = {}) {
  return {stick.pitch(),        stick.yaw(),       stick.roll(),   stick.throttle(),
          extra.strafe_right(), extra.strafe_up(), extra.buttons()};
}

inline flatbuffers::Offset<flatbuffers::Vector<float>> write_ship_fields(
    flatbuffers::FlatBufferBuilder& builder, const ShipSpec& ship) {
  return builder.CreateVector<float>(
      kShipFields.size(), [&](std::size_t row) { return ship.*kShipFields[row].member; });
}

/// Fields that are missing keep their values from `ship`.
inline ShipSpec read_ship_fields(const flatbuffers::Vector<float>* fields, ShipSpec ship = {}) {
  for (std::size_t row = 0; fields != nullptr && row < fields->size() && row < kShipFields.size();
       ++row) {
    ship.*kShipFields[row].member = fields->Get(row);
  }
  return ship;
}

inline fb::Event to_wire(const Event& event) {
  return {count(event.tick),
          static_cast<std::uint64_t>(event.missile),
          static_cast<std::uint32_t>(event.ship),
          static_cast<std::uint32_t>(event.by),
          to_wire(event.position),
          to_wire(event.offset),
          static_cast<fb::EventType>(event.type),
          event.weapon};
}

inline Event from_wire(const fb::Event& event) {
  return {.type = static_cast<EventType>(event.type()),
          .weapon = event.weapon(),
          .tick = Tick{event.tick()},
          .missile = MissileId{event.missile()},
          .ship = ShipId{event.ship()},
          .by = ShipId{event.by()},
          .position = from_wire(event.position()),
          .offset = from_wire(event.offset())};
}

// What may be computed with. Each of these is false for NaN.

constexpr bool is_plausible(Tick tick) {
  return count(tick) >= 0 && count(tick) < std::int64_t{1} << 48U;
}

inline bool is_plausible(float value) {
  return std::abs(value) <= 1e7F;
}

inline bool is_plausible(glm::vec3 v) {
  return is_plausible(v.x) && is_plausible(v.y) && is_plausible(v.z);
}

inline bool is_plausible(glm::quat q) {
  return std::abs(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) < 0.1F;
}

inline bool is_plausible(const Pose& pose) {
  return is_plausible(pose.position) && is_plausible(pose.rotation);
}

/// Looks only at what a client flies by.
inline bool is_plausible(ShipSpec ship) {
  ship.health = ship.crash_damage = 0;
  return std::ranges::all_of(kShipFields, [&](const ShipField& field) {
    return ship.*field.member >= 0 && is_plausible(ship.*field.member);
  });
}

}  // namespace homing
