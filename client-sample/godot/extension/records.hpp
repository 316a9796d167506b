#pragma once

// Writes the C API's structs into the classes of homing.gd, in Godot's axes: the world's X is
// negated, and a nose points along -Z.

#include <homing/homing.h>

#include <vector>

#include "godot.hpp"

namespace homing::godot {

Vector3 to_godot(const homing_vec3& in_world);
homing_vec3 to_world(const Vector3& in_godot);

/// Null, a bool, an int, a float or a String.
Variant value_of(const homing_property& property);

void fill(const Variant& record, const homing_status& status);
void fill(const Variant& record, const homing_stats& stats);
void fill(const Variant& record, const homing_room& room);
void fill(const Variant& record, const homing_weapon& weapon);
void fill(const Variant& record, const homing_ship_spec& spec);
void fill(const Variant& record, const homing_class& ship_class);
void fill(const Variant& record, const homing_sphere& sphere);
void fill(const Variant& record, const homing_box& box);
void fill(const Variant& record, const homing_mesh& mesh);
void fill(const Variant& record, const homing_roster_entry& entry);
void fill(const Variant& record, const homing_ship& ship);
void fill(const Variant& record, const homing_missile& missile);
void fill(const Variant& record, const homing_cockpit& cockpit);
void fill(const Variant& record, const homing_magazine& magazine);
void fill(const Variant& record, const homing_lock_progress& lock);
void fill(const Variant& record, const homing_event& event);
void fill(const Variant& record, const homing_shot_news& news);
void fill(const Variant& record, const homing_message& message);

/// Each item becomes an object of the typed array's own class, or without one a dictionary.
template <typename Item>
void append_records(const Variant& array, const std::vector<Item>& items) {
  const bool has_class = array.call("get_typed_builtin").whole() == GDEXTENSION_VARIANT_TYPE_OBJECT;
  const Variant script = array.call("get_typed_script");
  for (const Item& item : items) {
    const Variant record =
        has_class ? script.call("new") : Variant::empty(GDEXTENSION_VARIANT_TYPE_DICTIONARY);
    fill(record, item);
    array.call("append", record);
  }
}

}  // namespace homing::godot
