#include "wire/room_spec.hpp"

#include <algorithm>
#include <cassert>
#include <type_traits>

#include "motion/missile.hpp"
#include "motion/stages.hpp"
#include "wire/convert.hpp"
#include "wire/message.hpp"
#include "wire/negotiation.hpp"
#include "world/enums.hpp"
#include "world/weapon_fields.hpp"

namespace homing {
namespace {

using flatbuffers::FlatBufferBuilder;
using flatbuffers::Offset;

// ---- One field of a weapon. A new type of field needs its own write_option and read_option.

template <typename T>
concept ScalarField = std::is_scalar_v<T>;

/// How the Weapon table holds it: a flag or an enum is a byte.
template <ScalarField T>
using Stored = std::conditional_t<sizeof(T) == 1, std::uint8_t, T>;

/// False for a number that is unsafe to compute with. A newer server may allow more than our
/// settings do, so this is looser than the field's range.
template <ScalarField T>
bool read_number(float number, const WeaponField& field, T& value) {
  const bool sound = (is_plausible(number) || (number >= field.min && number <= field.max)) &&
                     (number >= 0 || field.min < 0);
  if constexpr (std::is_enum_v<T>) {
    // A newer server may have laws that we lack. It then sends plain snapshots, and the law only
    // guides our short predictions, so the default will do.
    if (number >= static_cast<float>(kEnumCount<T>)) {
      return true;
    }
  }
  if (sound) {
    value = static_cast<T>(number);
  }
  return sound;
}

template <ScalarField T>
Offset<fb::WeaponOption> write_option(FlatBufferBuilder& builder, const char* name, T value) {
  const std::vector numbers{static_cast<float>(value)};
  return fb::CreateWeaponOptionDirect(builder, name, &numbers);
}

template <ScalarField T>
bool read_option(const fb::WeaponOption& option, const WeaponField& field, T& value) {
  const flatbuffers::Vector<float>* numbers = option.numbers();
  return numbers != nullptr && numbers->size() == 1 && read_number(numbers->Get(0), field, value);
}

Offset<fb::WeaponOption> write_option(FlatBufferBuilder& builder, const char* name,
                                      const std::string& text) {
  return fb::CreateWeaponOptionDirect(builder, name, nullptr, text.c_str());
}

bool read_option(const fb::WeaponOption& option, const WeaponField& /*field*/, std::string& text) {
  text = text_of(option.text());
  return true;
}

Offset<fb::WeaponOption> write_option(FlatBufferBuilder& builder, const char* name,
                                      const std::vector<glm::vec3>& points) {
  std::vector<float> numbers;
  for (const glm::vec3& point : points) {
    numbers.insert(numbers.end(), {point.x, point.y, point.z});
  }
  return fb::CreateWeaponOptionDirect(builder, name, &numbers);
}

bool read_option(const fb::WeaponOption& option, const WeaponField& field,
                 std::vector<glm::vec3>& points) {
  const flatbuffers::Vector<float>* numbers = option.numbers();
  bool sound = numbers != nullptr && numbers->size() % 3 == 0 && numbers->size() <= 3 * kMaxMuzzles;
  points.resize(sound ? numbers->size() / 3 : 0);
  for (int index = 0; sound && index < 3 * std::ssize(points); ++index) {
    sound = read_number(numbers->Get(index), field, points[index / 3][index % 3]);
  }
  return sound;
}

Offset<fb::WeaponOption> write_option(FlatBufferBuilder& builder, const char* name,
                                      glm::vec3 point) {
  return write_option(builder, name, std::vector{point});
}

bool read_option(const fb::WeaponOption& option, const WeaponField& field, glm::vec3& point) {
  std::vector<glm::vec3> points;
  const bool sound = read_option(option, field, points) && points.size() == 1;
  point = sound ? points.front() : point;
  return sound;
}

Offset<fb::WeaponOption> write_option(FlatBufferBuilder& builder, const char* name,
                                      const NextStage& next) {
  const std::vector numbers{static_cast<float>(next.count), next.spread, next.after_seconds,
                            next.within};
  return fb::CreateWeaponOptionDirect(builder, name, &numbers, next.weapon.c_str());
}

bool read_option(const fb::WeaponOption& option, const WeaponField& field, NextStage& next) {
  const flatbuffers::Vector<float>* numbers = option.numbers();
  next.weapon = text_of(option.text());
  return numbers != nullptr && numbers->size() >= 4 &&
         read_number(numbers->Get(0), field, next.count) &&
         read_number(numbers->Get(1), field, next.spread) &&
         read_number(numbers->Get(2), field, next.after_seconds) &&
         read_number(numbers->Get(3), field, next.within) && next.count >= 1 &&
         next.count <= kMaxChildren;
}

// ---- A weapon. The first rows of weapon_fields.def are the fields of the schema's Weapon table,
// in the same order. The rest travel by name in its `options`, so a new row needs no new schema.

/// As for_each_weapon_field, and with the field's slot in the table, if it has one.
template <typename Visitor>
void for_each_field_and_slot(Visitor visit) {
  flatbuffers::voffset_t row = 0;
  for_each_weapon_field([&](const WeaponField& field, auto member) {
    const flatbuffers::voffset_t slot = flatbuffers::FieldIndexToOffset(row++);
    visit(field, member, slot < fb::Weapon::VT_OPTIONS ? std::optional(slot) : std::nullopt);
  });
}

Offset<fb::Weapon> write_weapon(FlatBufferBuilder& builder, const WeaponSpec& weapon) {
  const WeaponSpec defaults;
  std::vector<Offset<fb::WeaponOption>> options;
  for_each_field_and_slot([&](const WeaponField& field, auto member, auto slot) {
    if (!slot && weapon.*member != defaults.*member) {
      options.push_back(write_option(builder, std::string(field.name).c_str(), weapon.*member));
    }
  });
  const auto written_options = options.empty() ? 0 : builder.CreateVector(options);
  const auto name = builder.CreateString(weapon.name);

  fb::WeaponBuilder table(builder);
  table.add_name(name);
  table.add_options(written_options);
  for_each_field_and_slot([&]<typename T>(const WeaponField&, T WeaponSpec::* member, auto slot) {
    if constexpr (ScalarField<T>) {
      if (slot) {
        builder.AddElement<Stored<T>>(*slot, static_cast<Stored<T>>(weapon.*member), 0);
      }
    }
  });
  return table.Finish();
}

const fb::WeaponOption* find_option(const fb::Weapon& message, std::string_view name) {
  if (message.options() != nullptr) {
    for (const fb::WeaponOption* option : *message.options()) {
      if (text_of(option->name()) == name) {
        return option;
      }
    }
  }
  return nullptr;
}

std::optional<WeaponSpec> read_weapon(const fb::Weapon& message) {
  // Generated tables hide their base class, which reads a field by its slot.
  const auto& table = reinterpret_cast<const flatbuffers::Table&>(message);

  WeaponSpec weapon{.name = std::string(text_of(message.name()))};
  bool sound = true;
  for_each_field_and_slot(
      [&]<typename T>(const WeaponField& field, T WeaponSpec::* member, auto slot) {
        if (const fb::WeaponOption* option = find_option(message, field.name)) {
          sound &= read_option(*option, field, weapon.*member);
        } else if constexpr (ScalarField<T>) {
          if (slot) {
            const auto number = static_cast<float>(table.GetField<Stored<T>>(*slot, 0));
            sound &= read_number(number, field, weapon.*member);
          }
        }
      });

  // These two bound how many missiles a client holds.
  constexpr float kMaxLifetime = 240;
  constexpr int kMaxSalvo = 1024;
  sound &= weapon.lifetime <= kMaxLifetime && weapon.salvo >= 1 && weapon.salvo <= kMaxSalvo;
  return sound ? std::optional(std::move(weapon)) : std::nullopt;
}

std::uint32_t motion_needed(const WeaponSpec& weapon) {
  static_assert(kEnumCount<Law> == 4 && kEnumCount<OnTargetLost> == 4,
                "A new way to fly needs the next motion version: return it here when it is used");
  const WeaponSpec defaults;
  std::uint32_t motion = slows_down(weapon) ? 2 : kFirstVersions.motion;
  for_each_weapon_field([&](const WeaponField& field, auto member) {
    assert(field.motion <= kMotionVersion);
    if (weapon.*member != defaults.*member) {
      motion = std::max(motion, field.motion);
    }
  });
  return motion;
}

// ---- A room

RoomSpec read_all_but_weapons(const fb::Room& message) {
  const fb::ShipSpec& ship = *message.ship();
  RoomSpec room{.tick_rate = message.tick_rate(),
                .snapshot_rate = message.snapshot_rate(),
                .level = {.size = message.size()},
                .ship = read_ship_fields(message.ship_fields(), {ship.radius(), ship.speed(),
                                                                 ship.turn_rate(), ship.health()}),
                .weapons = {},
                .score_limit = message.score_limit()};

  for_each_struct(message.spheres(), [&](const fb::Sphere& sphere) {
    room.level.spheres.push_back({from_wire(sphere.centre()), sphere.radius()});
  });
  for_each_struct(message.boxes(), [&](const fb::Box& box) {
    room.level.boxes.push_back(
        {from_wire(box.centre()), from_wire(box.size()), from_wire(box.rotation())});
  });
  if (message.teams() != nullptr) {
    for (const flatbuffers::String* team : *message.teams()) {
      room.teams.emplace_back(text_of(team));
    }
  }
  if (message.classes() != nullptr) {
    for (const fb::ShipClass* written : *message.classes()) {
      const Bytes weapons = bytes_of(written->weapons());
      room.classes.push_back({std::string(text_of(written->name())),
                              read_ship_fields(written->ship_fields()),
                              {weapons.begin(), weapons.end()}});
    }
  }
  return room;
}

bool are_magnitudes(std::initializer_list<float> values) {
  return std::all_of(values.begin(), values.end(),
                     [](float value) { return value >= 0 && is_plausible(value); });
}

bool is_playable(const RoomSpec& room) {
  constexpr int kMaxTickRate = 240;
  constexpr std::size_t kMaxWeapons = 256;
  const auto sound_sphere = [](const Sphere& sphere) {
    return is_plausible(sphere.centre) && are_magnitudes({sphere.radius});
  };
  const auto sound_box = [](const Box& box) {
    return is_plausible(Pose{box.centre, box.rotation}) &&
           are_magnitudes({box.size.x, box.size.y, box.size.z});
  };
  const auto sound_stages = [&room](const WeaponSpec& weapon) {
    return fault_in_stages(room, weapon).empty();
  };
  const auto sound_class = [&room](const ShipClass& ship_class) {
    return is_plausible(ship_class.ship) &&
           std::ranges::all_of(ship_class.weapons,
                               [&](WeaponIndex weapon) { return weapon < room.weapons.size(); });
  };
  const Level& level = room.level;
  return room.snapshot_rate >= 1 && room.snapshot_rate <= room.tick_rate &&
         room.tick_rate <= kMaxTickRate && room.tick_rate % room.snapshot_rate == 0 &&
         level.size > 0 && level.size <= kMaxArenaSize && is_plausible(room.ship) &&
         room.classes.size() <= kMaxClasses && std::ranges::all_of(room.classes, sound_class) &&
         !room.weapons.empty() && room.weapons.size() <= kMaxWeapons &&
         std::all_of(room.weapons.begin(), room.weapons.end(), sound_stages) &&
         std::all_of(level.spheres.begin(), level.spheres.end(), sound_sphere) &&
         std::all_of(level.boxes.begin(), level.boxes.end(), sound_box);
}

}  // namespace

Offset<fb::Room> write_room(FlatBufferBuilder& builder, const std::string& name,
                            const RoomSpec& room) {
  std::vector<Offset<fb::Weapon>> weapons;
  weapons.reserve(room.weapons.size());
  for (const WeaponSpec& weapon : room.weapons) {
    weapons.push_back(write_weapon(builder, weapon));
  }

  std::vector<fb::Sphere> spheres;
  spheres.reserve(room.level.spheres.size());
  for (const Sphere& sphere : room.level.spheres) {
    spheres.emplace_back(to_wire(sphere.centre), sphere.radius);
  }

  std::vector<fb::Box> boxes;
  boxes.reserve(room.level.boxes.size());
  for (const Box& box : room.level.boxes) {
    boxes.emplace_back(to_wire(box.centre), to_wire(box.size), to_wire(box.rotation));
  }

  std::vector<Offset<flatbuffers::String>> teams;
  teams.reserve(room.teams.size());
  for (const std::string& team : room.teams) {
    teams.push_back(builder.CreateString(team));
  }

  std::vector<Offset<fb::ShipClass>> classes;
  classes.reserve(room.classes.size());
  for (const ShipClass& ship_class : room.classes) {
    const auto class_name = builder.CreateString(ship_class.name);
    const auto fields = write_ship_fields(builder, ship_class.ship);
    classes.push_back(
        fb::CreateShipClass(builder, class_name, fields, builder.CreateVector(ship_class.weapons)));
  }

  const auto written_classes = classes.empty() ? 0 : builder.CreateVector(classes);
  const auto ship_fields = is_basic(room.ship) ? 0 : write_ship_fields(builder, room.ship);
  const auto written_name = builder.CreateString(name);
  const auto written_weapons = builder.CreateVector(weapons);
  const auto written_spheres = builder.CreateVectorOfStructs(spheres);
  const auto written_boxes = builder.CreateVectorOfStructs(boxes);
  const auto written_teams = builder.CreateVector(teams);
  const LevelMesh* mesh = room.level.mesh.get();
  const auto mesh_name =
      mesh != nullptr
          ? fb::CreateMeshName(builder, mesh->hash, static_cast<std::uint32_t>(mesh->packed.size()))
          : 0;
  const fb::ShipSpec ship(room.ship.radius, room.ship.speed, room.ship.turn_rate, room.ship.health);
  return fb::CreateRoom(builder, written_name, room.tick_rate, room.snapshot_rate, room.level.size,
                        &ship, written_weapons, written_spheres, written_boxes, written_teams,
                        room.score_limit, ship_fields, written_classes, mesh_name);
}

std::optional<RoomSpec> read_room(const fb::Room& message) {
  if (message.ship() == nullptr || message.weapons() == nullptr) {
    return {};
  }
  RoomSpec room = read_all_but_weapons(message);
  for (const fb::Weapon* written : *message.weapons()) {
    std::optional<WeaponSpec> weapon = read_weapon(*written);
    if (!weapon) {
      return {};
    }
    room.weapons.push_back(*std::move(weapon));
  }
  return is_playable(room) ? std::optional(std::move(room)) : std::nullopt;
}

Versions versions_needed(const RoomSpec& room) {
  Versions needed = kFirstVersions;
  for (const WeaponSpec& weapon : room.weapons) {
    needed.motion = std::max(needed.motion, motion_needed(weapon));
  }
  needed.layout = needed.motion >= 2 ? 2 : kFirstVersions.layout;
  needed.protocol = room.level.mesh ? kGameProtocol : kFirstVersions.protocol;
  return needed;
}

VersionRange versions_offered(const RoomSpec& room) {
  return {versions_needed(room), kNewestVersions};
}

}  // namespace homing
