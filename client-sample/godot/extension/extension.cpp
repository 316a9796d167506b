// HomingNative: the C API as one Godot class. homing_client.gd gives its methods their types, and
// is its only caller. A method that reads fills the object or the typed array that it is given.

#include <algorithm>
#include <limits>
#include <memory>
#include <new>

#include "homing_godot_export.h"
#include "records.hpp"

namespace homing::godot {
namespace {

/// Without a connection it is null, for which the C API gives errors and empty lists.
using Client = std::unique_ptr<homing_client, decltype(&homing_close)>;

/// One that is out of range stays unknown, rather than wrap round to another.
std::uint32_t to_id(const Variant& number) {
  const auto whole = static_cast<std::uint64_t>(number.whole());
  return std::min<std::uint64_t>(whole, std::numeric_limits<std::uint32_t>::max());
}

/// Empty, or why a call failed.
Variant error_of(int result) {
  return result < 0 ? homing_last_error() : "";
}

template <typename Item>
std::vector<Item> list_of(const Client& client, std::size_t (*copy)(const homing_client*, Item*,
                                                                    std::size_t, std::size_t)) {
  std::vector<Item> items(copy(client.get(), nullptr, 0, 0));
  copy(client.get(), items.data(), items.size(), sizeof(Item));
  return items;
}

template <typename Item>
void read_into(const Variant& record, const Client& client,
               int (*get)(const homing_client*, Item*, std::size_t)) {
  if (Item item{}; get(client.get(), &item, sizeof item) == 0) {
    fill(record, item);
  }
}

void read_ship_spec(const Variant& record, const Client& client, std::uint32_t ship_class) {
  if (homing_ship_spec spec{};
      homing_get_ship_spec(client.get(), ship_class, &spec, sizeof spec) == 0) {
    fill(record, spec);
  }
}

template <auto Copy>
Variant read_list(Client& client, Arguments arguments) {
  append_records(arguments[0], list_of(client, Copy));
  return {};
}

template <auto Get>
Variant read_struct(Client& client, Arguments arguments) {
  read_into(arguments[0], client, Get);
  return {};
}

Variant open(Client& client, Arguments arguments) {
  const Variant node = arguments[0];
  const auto text = [&](const char* name) { return node.get(name).text(); };
  const auto connect = [](const homing_options& options) {
    return homing_connect(&options, sizeof options);
  };
  client.reset(connect({.server = text("server").c_str(),
                        .name = text("player_name").c_str(),
                        .room = text("room_name").c_str(),
                        .team = text("team").c_str(),
                        .token = text("token").c_str(),
                        .ca_file = arguments[1].text().c_str(),
                        .fingerprint = text("fingerprint").c_str(),
                        .insecure = node.get("insecure").flag(),
                        .spectate = node.get("spectate").flag(),
                        .transport = to_id(node.get("transport")),
                        .encoding = to_id(node.get("encoding")),
                        .no_prediction = !node.get("predict").flag(),
                        .latency_ms = node.get("latency_ms").number(),
                        .jitter_ms = node.get("jitter_ms").number(),
                        .loss_percent = node.get("loss_percent").number(),
                        .mode = text("mode").c_str(),
                        .ship_class = text("ship_class").c_str(),
                        .level_cache = arguments[2].text().c_str()}));
  return error_of(client ? 0 : -1);
}

Variant close(Client& client, Arguments /*arguments*/) {
  client.reset();
  return {};
}

Variant advance(Client& client, Arguments /*arguments*/) {
  return error_of(homing_poll(client.get(), 0) < 0 ? -1 : homing_sample(client.get()));
}

Variant read_room(Client& client, Arguments arguments) {
  const Variant room = arguments[0];
  read_into(room, client, homing_get_room);
  read_into(room, client, homing_get_mesh);
  read_ship_spec(room.get("ship"), client, 0);
  append_records(room.get("weapons"), list_of(client, homing_weapons));
  append_records(room.get("spheres"), list_of(client, homing_spheres));
  append_records(room.get("boxes"), list_of(client, homing_boxes));
  for (const homing_team& team : list_of(client, homing_teams)) {
    room.get("teams").call("append", team.name);
  }
  const Variant classes = room.get("classes");
  append_records(classes, list_of(client, homing_classes));
  for (std::uint32_t index = 0; index < classes.call("size").whole(); ++index) {
    read_ship_spec(classes.call("get", index).get("ship"), client, index + 1);
  }
  return {};
}

Variant read_cockpit(Client& client, Arguments arguments) {
  const Variant cockpit = arguments[0];
  read_into(cockpit, client, homing_get_cockpit);
  read_ship_spec(cockpit.get("ship"), client, HOMING_OWN_SHIP);
  append_records(cockpit.get("ammunition"), list_of(client, homing_ammunition));
  append_records(cockpit.get("locks"), list_of(client, homing_locks));
  append_records(cockpit.get("warnings"), list_of(client, homing_warnings));
  return {};
}

Variant read_missiles(Client& client, Arguments arguments) {
  std::vector<homing_missile> missiles = list_of(client, homing_missiles);
  if (const std::uint32_t target = to_id(arguments[1]); target != 0) {
    std::erase_if(missiles,
                  [&](const homing_missile& missile) { return missile.target != target; });
  }
  append_records(arguments[0], missiles);
  return {};
}

Variant take_messages(Client& client, Arguments arguments) {
  for (std::vector<homing_message> one(1);
       homing_take_messages(client.get(), one.data(), 1, sizeof one[0]) == 1;) {
    append_records(arguments[0], one);
  }
  return {};
}

Variant read_properties(Client& client, Arguments arguments) {
  const std::uint32_t ship = to_id(arguments[1]);
  for (const homing_property& property : list_of(client, homing_properties)) {
    if (property.ship == ship) {
      arguments[0].call("set", property.key, value_of(property));
    }
  }
  return {};
}

homing_property find_property(const Client& client, Arguments arguments) {
  homing_property found{};
  homing_get_property(client.get(), to_id(arguments[1]), arguments[0].text().c_str(), &found,
                      sizeof found);
  return found;
}

Variant property(Client& client, Arguments arguments) {
  return value_of(find_property(client, arguments));
}

Variant property_bytes(Client& client, Arguments arguments) {
  const homing_property found = find_property(client, arguments);
  return Variant::from_bytes({found.text, found.text_size});
}

Variant missile_count(Client& client, Arguments arguments) {
  return homing_missile_transforms(client.get(), HOMING_LAYOUT_GODOT, to_id(arguments[0]), nullptr,
                                   0);
}

Variant missile_buffer(Client& client, Arguments arguments) {
  constexpr std::int64_t kFloatsEach = 12;
  constexpr std::int64_t kMostInstances = 1 << 24;
  const std::size_t instances = std::clamp<std::int64_t>(arguments[1].whole(), 0, kMostInstances);
  Variant buffer = Variant::empty(GDEXTENSION_VARIANT_TYPE_PACKED_FLOAT32_ARRAY);
  homing_missile_transforms(client.get(), HOMING_LAYOUT_GODOT, to_id(arguments[0]),
                            buffer.resize<float>(kFloatsEach * instances).data(), instances);
  return buffer;
}

Variant steer(Client& client, Arguments arguments) {
  const homing_controls controls{
      arguments[0].number(), arguments[1].number(), arguments[2].number(), arguments[3].number(),
      arguments[4].number(), arguments[5].number(), to_id(arguments[6])};
  return error_of(homing_set_controls(client.get(), &controls, sizeof controls));
}

Variant lock(Client& client, Arguments arguments) {
  std::vector<std::uint32_t> targets(arguments[1].call("size").whole());
  for (std::size_t i = 0; i < targets.size(); ++i) {
    targets[i] = to_id(arguments[1].call("get", i));
  }
  return error_of(homing_lock(client.get(), to_id(arguments[0]), targets.data(), targets.size()));
}

Variant fire(Client& client, Arguments arguments) {
  const homing_vec3 aim = to_world(arguments[1].vector());
  return homing_fire(client.get(), to_id(arguments[0]), &aim, to_id(arguments[2]));
}

Variant fire_at_missile(Client& client, Arguments arguments) {
  const homing_vec3 aim = to_world(arguments[1].vector());
  return homing_fire_at_missile(client.get(), to_id(arguments[0]), &aim, arguments[2].whole());
}

Variant choose_class(Client& client, Arguments arguments) {
  return error_of(homing_choose_class(client.get(), to_id(arguments[0])));
}

Variant send(Client& client, Arguments arguments) {
  const Variant data = arguments[1];
  const std::string_view bytes = data.bytes();
  const int result =
      homing_send(client.get(), arguments[0].text().c_str(), bytes.data(), bytes.size());
  return result > 0 ? homing_rejection_text(result) : error_of(result);
}

Variant drop(Client& client, Arguments arguments) {
  return error_of(homing_drop(client.get(), to_id(arguments[0])));
}

template <Variant (*Body)(Client&, Arguments)>
constexpr Method method(const char* name) {
  return {name, [](void* /*data*/, void* instance, const void* const* arguments,
                   GDExtensionInt count, void* result, GDExtensionCallError* /*error*/) noexcept {
            const Arguments given({arguments, static_cast<std::size_t>(count)});
            new (result) Variant(Body(*static_cast<Client*>(instance), given));
          }};
}

constexpr Class kNative{.name = "HomingNative",
                        .create = []() -> void* { return new Client(nullptr, homing_close); },
                        .destroy = [](void* instance) { delete static_cast<Client*>(instance); }};

constexpr std::array kMethods{
    method<open>("open"),
    method<close>("close"),
    method<advance>("advance"),
    method<read_struct<homing_get_status>>("read_status"),
    method<read_struct<homing_get_stats>>("read_stats"),
    method<read_list<homing_roster>>("read_roster"),
    method<read_list<homing_ships>>("read_ships"),
    method<read_list<homing_events>>("read_events"),
    method<read_list<homing_shots>>("read_shots"),
    method<read_room>("read_room"),
    method<read_cockpit>("read_cockpit"),
    method<read_missiles>("read_missiles"),
    method<read_properties>("read_properties"),
    method<take_messages>("take_messages"),
    method<property>("property"),
    method<property_bytes>("property_bytes"),
    method<missile_count>("missile_count"),
    method<missile_buffer>("missile_buffer"),
    method<steer>("steer"),
    method<lock>("lock"),
    method<fire>("fire"),
    method<fire_at_missile>("fire_at_missile"),
    method<choose_class>("choose_class"),
    method<send>("send"),
    method<drop>("drop"),
};

void initialize(void* library, GDExtensionInitializationLevel level) {
  if (level == GDEXTENSION_INITIALIZATION_SCENE) {
    register_class(library, kNative);
    for (const Method& each : kMethods) {
      register_method(library, kNative, each);
    }
  }
}

void deinitialize(void* library, GDExtensionInitializationLevel level) {
  if (level == GDEXTENSION_INITIALIZATION_SCENE) {
    unregister_class(library, kNative);
  }
}

}  // namespace
}  // namespace homing::godot

/// homing.gdextension names it.
extern "C" HOMING_GODOT_EXPORT GDExtensionBool
homing_godot_init(GDExtensionInterfaceGetProcAddress get_address,
                  GDExtensionClassLibraryPtr library, GDExtensionInitialization* setup) {
  homing::godot::load_interface(get_address);
  *setup = {GDEXTENSION_INITIALIZATION_SCENE, library, homing::godot::initialize,
            homing::godot::deinitialize};
  return 1;
}
