// The C API, on the core alone. It needs no sockets, and builds without exceptions.

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <exception>
#include <iterator>
#include <limits>
#include <utility>

#include "client/c-api/c_structs.hpp"
#include "client/c-api/driver.hpp"
#include "client/c-api/transforms.hpp"
#include "world/float_mode.hpp"

struct homing_client {  // NOLINT(readability-identifier-naming)
  std::unique_ptr<homing::Driver> driver;
  homing::World empty;
  const homing::World* frame = &empty;  ///< The newest sample.
  std::vector<homing::ShotNews> shot_news;
  homing::Cockpit cockpit;
  std::vector<homing::ShipId> lock_targets;  ///< Kept for its memory.

  /// Taken from the core. The caller has had the first `messages_given` of them.
  std::vector<homing::GameMessage> messages;
  std::size_t messages_given = 0;
};

namespace {

/// A fixed array, because the error may be that memory ran out.
thread_local std::array<char, 512> last_error{};

void fail(const char* why) {
  std::snprintf(last_error.data(), last_error.size(), "%s", why);
}

bool require(bool holds, const char* otherwise) {
  if (!holds) {
    fail(otherwise);
  }
  return holds;
}

/// Every call that computes goes through this, and so has the default floating-point mode.
/// Only a failure such as running out of memory throws, and that must not cross into C.
template <typename Result, typename Call>
Result guarded([[maybe_unused]] Result on_error, Call call) noexcept {
  const homing::DefaultFloatMode mode;
#ifdef __cpp_exceptions
  try {
    return call();
  } catch (const std::exception& error) {
    fail(error.what());
  } catch (...) {
    fail("an unknown error");
  }
  return on_error;
#else
  return call();
#endif
}

template <typename Call>
int with_core(const homing_client* client, Call call) {
  if (!require(client != nullptr, "client is null")) {
    return -1;
  }
  return guarded(-1, [&] {
    call(client->driver->core());
    return 0;
  });
}

/// Fills a struct that the caller knows as `size` bytes long.
template <typename Struct>
void write_struct(const Struct& value, void* destination, std::size_t size) {
  if (size <= sizeof value) {
    std::memcpy(destination, &value, size);
  } else {
    std::memcpy(destination, &value, sizeof value);
    std::memset(static_cast<char*>(destination) + sizeof value, 0, size - sizeof value);
  }
}

template <typename Read>
int copy_struct(const homing_client* client, void* destination, std::size_t size, Read read) {
  if (client != nullptr && !require(destination != nullptr, "the struct to fill is null")) {
    return -1;
  }
  return with_core(
      client, [&](const homing::ClientCore& core) { write_struct(read(core), destination, size); });
}

template <typename Values, typename... Context>
std::size_t write_structs(const Values& values, void* items, std::size_t capacity, std::size_t size,
                          const Context&... context) {
  for (std::size_t i = 0; items != nullptr && i < std::min(values.size(), capacity); ++i) {
    write_struct(homing::to_c(values[i], context...), static_cast<char*>(items) + i * size, size);
  }
  return values.size();
}

template <typename Select>
std::size_t copy_list(const homing_client* client, void* items, std::size_t capacity,
                      std::size_t size, Select select) {
  std::size_t count = 0;
  with_core(client, [&](const homing::ClientCore& core) {
    count = write_structs(select(core), items, capacity, size);
  });
  return count;
}

std::optional<homing_options> read_options(const homing_options* given, std::size_t size) {
  homing_options options{};
  if (given == nullptr) {
    return options;
  }
  std::memcpy(&options, given, std::min(size, sizeof options));

  // Ignoring a newer caller's option could mean ignoring one that it needs to be safe.
  const auto* const bytes = reinterpret_cast<const char*>(given);
  const bool is_known = size <= sizeof options || std::all_of(bytes + sizeof options, bytes + size,
                                                              [](char byte) { return byte == 0; });
  const bool is_sound =
      require(is_known && options.reserved == 0,
              "an option is set that libhoming-client " HOMING_VERSION " lacks") &&
      require(options.transport <= HOMING_TRANSPORT_TCP,
              "transport is not one of the HOMING_TRANSPORT_ values") &&
      require(options.encoding <= HOMING_ENCODING_PLAIN,
              "encoding is not one of the HOMING_ENCODING_ values");
  return is_sound ? std::optional(options) : std::nullopt;
}

/// Asks the core for more only if those left over are too few, so the core's limit bounds them.
std::span<const homing::GameMessage> take_messages(homing_client& client, std::size_t most) {
  std::vector<homing::GameMessage>& messages = client.messages;
  if (messages.size() - client.messages_given < most) {
    const auto given = static_cast<std::ptrdiff_t>(std::exchange(client.messages_given, 0));
    messages.erase(messages.begin(), messages.begin() + given);
    std::vector<homing::GameMessage> arrived;
    client.driver->core().take_messages(arrived);
    std::ranges::move(arrived, std::back_inserter(messages));
  }
  const auto waiting = std::span(messages).subspan(client.messages_given);
  const std::size_t count = std::min(waiting.size(), most);
  client.messages_given += count;
  return waiting.first(count);
}

/// One that is out of range stays unknown, rather than wrap round to another.
template <typename Enum>
Enum to_enum(std::uint32_t number) {
  return static_cast<Enum>(std::min(number, 255U));
}

bool require_weapon(std::uint32_t weapon) {
  return require(weapon <= std::numeric_limits<homing::WeaponIndex>::max(), "weapon is over 255");
}

bool require_class(const homing_client* client, std::uint32_t ship_class) {
  return require(client != nullptr, "client is null") &&
         require(ship_class <= client->driver->core().room().classes.size(),
                 "the room has no such class");
}

template <typename TargetId>
std::uint64_t fire_at(homing_client* client, std::uint32_t weapon, const homing_vec3* aim,
                      TargetId target) {
  if (!require_weapon(weapon) || !require(aim != nullptr, "aim is null")) {
    return 0;
  }
  homing::ShotId shot = homing::ShotId::none;
  with_core(client, [&](homing::ClientCore& core) {
    shot = core.fire(weapon, {aim->x, aim->y, aim->z}, target, client->driver->now());
    client->driver->flush();
    require(shot != homing::ShotId::none,
            "there is no ship to fire from, or too many shots await answers");
  });
  return static_cast<std::uint64_t>(shot);
}

/// `literal` is a whole string literal, or else empty.
const char* to_c_text(std::string_view literal) {
  return literal.empty() ? ""
                         : literal.data();  // NOLINT(bugprone-suspicious-stringview-data-usage)
}

}  // namespace

using homing::ClientCore;

const char* homing_version() {
  return HOMING_VERSION;
}

const char* homing_last_error() {
  return last_error.data();
}

homing_client* homing_connect(const homing_options* options, size_t size) {
  const std::optional<homing_options> known = read_options(options, size);
  if (!known) {
    return nullptr;
  }
  return guarded<homing_client*>(nullptr, [&]() -> homing_client* {
    auto made = homing::make_driver(homing::from_c(*known));
    if (auto* driver = std::get_if<std::unique_ptr<homing::Driver>>(&made)) {
      return new homing_client{.driver = std::move(*driver)};
    }
    fail(std::get_if<std::string>(&made)->c_str());
    return nullptr;
  });
}

void homing_close(homing_client* client) {
  if (client != nullptr) {
    with_core(client, [&](ClientCore& core) {
      core.leave();
      client->driver->flush();
    });
    delete client;
  }
}

int homing_poll(homing_client* client, uint32_t wait_us) {
  return with_core(client,
                   [&](ClientCore&) { client->driver->poll(std::chrono::microseconds(wait_us)); });
}

int homing_get_status(const homing_client* client, homing_status* status, size_t size) {
  return copy_struct(client, status, size, [&](const ClientCore& core) {
    return to_c(core.status(), core.stats(), *client->frame);
  });
}

int homing_get_stats(const homing_client* client, homing_stats* stats, size_t size) {
  return copy_struct(client, stats, size,
                     [](const ClientCore& core) { return to_c(core.stats()); });
}

int homing_drop(homing_client* client, uint32_t pause_ms) {
  return with_core(client, [&](ClientCore& core) {
    core.drop(std::chrono::milliseconds(pause_ms), client->driver->now());
    client->driver->flush();
  });
}

int homing_get_room(const homing_client* client, homing_room* room, size_t size) {
  return copy_struct(client, room, size,
                     [](const ClientCore& core) { return to_c(core.room(), core.status().room); });
}

int homing_get_mesh(const homing_client* client, homing_mesh* mesh, size_t size) {
  return copy_struct(client, mesh, size,
                     [](const ClientCore& core) { return to_c(core.room().level.mesh.get()); });
}

int homing_get_ship_spec(const homing_client* client, uint32_t ship_class, homing_ship_spec* spec,
                         size_t size) {
  if (ship_class != HOMING_OWN_SHIP && !require_class(client, ship_class)) {
    return -1;
  }
  return copy_struct(client, spec, size, [&](const ClientCore& core) {
    if (ship_class == HOMING_OWN_SHIP) {
      return to_c(client->cockpit.ship);
    }
    return to_c(ship_class == 0 ? core.room().ship : core.room().classes[ship_class - 1].ship);
  });
}

int homing_choose_class(homing_client* client, uint32_t ship_class) {
  if (!require(ship_class != 0, "classes count from 1") || !require_class(client, ship_class)) {
    return -1;
  }
  return with_core(client, [&](ClientCore& core) { core.choose_class(ship_class); });
}

int homing_set_controls(homing_client* client, const homing_controls* controls, size_t size) {
  if (!require(controls != nullptr, "controls is null")) {
    return -1;
  }
  homing_controls known{};
  std::memcpy(&known, controls, std::min(size, sizeof known));
  if (!require(known.buttons <= std::numeric_limits<std::uint16_t>::max(),
               "there are only 16 buttons")) {
    return -1;
  }
  return with_core(client, [&](ClientCore& core) { core.steer(homing::from_c(known)); });
}

int homing_steer(homing_client* client, float pitch, float yaw, float roll, float throttle) {
  return with_core(client, [&](ClientCore& core) { core.steer({pitch, yaw, roll, throttle}); });
}

int homing_lock(homing_client* client, uint32_t weapon, const uint32_t* targets, size_t count) {
  if (!require_weapon(weapon) || !require(targets != nullptr || count == 0, "targets is null")) {
    return -1;
  }
  return with_core(client, [&](ClientCore& core) {
    client->lock_targets.clear();
    for (const uint32_t target : std::span(targets, count)) {
      client->lock_targets.push_back(homing::ShipId{target});
    }
    core.lock(weapon, client->lock_targets);
  });
}

uint64_t homing_fire(homing_client* client, uint32_t weapon, const homing_vec3* aim,
                     uint32_t target) {
  return fire_at(client, weapon, aim, homing::ShipId{target});
}

uint64_t homing_fire_at_missile(homing_client* client, uint32_t weapon, const homing_vec3* aim,
                                uint64_t target) {
  return fire_at(client, weapon, aim, homing::MissileId{target});
}

const char* homing_refusal_name(uint32_t refusal) {
  return to_c_text(name_of(to_enum<homing::Refusal>(refusal)));
}

const char* homing_event_name(uint32_t type) {
  return to_c_text(name_of(to_enum<homing::EventType>(type)));
}

int homing_send(homing_client* client, const char* kind, const void* data, size_t size) {
  if (!require(kind != nullptr, "kind is null") ||
      !require(data != nullptr || size == 0, "data is null")) {
    return -1;
  }
  int result = -1;
  with_core(client, [&](ClientCore& core) {
    const homing::Rejection rejection = core.send(kind, {static_cast<const char*>(data), size});
    client->driver->flush();
    require(rejection == homing::Rejection::none, to_c_text(explain(rejection)));
    result = static_cast<int>(rejection);
  });
  return result;
}

const char* homing_rejection_name(int rejection) {
  return to_c_text(name_of(to_enum<homing::Rejection>(rejection)));
}

const char* homing_rejection_text(int rejection) {
  return to_c_text(explain(to_enum<homing::Rejection>(rejection)));
}

size_t homing_take_messages(homing_client* client, homing_message* items, size_t capacity,
                            size_t size) {
  if (!require(items != nullptr, "items is null")) {
    return 0;
  }
  return copy_list(client, items, capacity, size,
                   [&](const ClientCore&) { return take_messages(*client, capacity); });
}

int homing_get_property(const homing_client* client, uint32_t ship, const char* key,
                        homing_property* property, size_t size) {
  if (!require(key != nullptr, "key is null") ||
      !require(property != nullptr, "property is null")) {
    return -1;
  }
  return with_core(client, [&](const ClientCore& core) {
    const auto place_of = [](const homing::Property& each) {
      return std::pair(each.ship, std::string_view(each.key));
    };
    const std::pair wanted(homing::ShipId{ship}, std::string_view(key));
    const auto found = std::ranges::equal_range(core.properties(), wanted, {}, place_of);
    const homing_property nothing{.key = "", .text = "", .ship = ship};
    write_struct(found.empty() ? nothing : to_c(found.front()), property, size);
  });
}

int homing_sample(homing_client* client) {
  return with_core(client, [&](ClientCore& core) {
    const homing::Time now = client->driver->now();
    client->frame = &core.sample(now);
    client->cockpit = core.cockpit(now);
    core.take_shot_news(client->shot_news);
  });
}

int homing_get_cockpit(const homing_client* client, homing_cockpit* cockpit, size_t size) {
  return copy_struct(client, cockpit, size,
                     [&](const ClientCore&) { return to_c(client->cockpit); });
}

size_t homing_missile_transforms(const homing_client* client, uint32_t layout, uint32_t weapon,
                                 float* floats, size_t capacity) {
  if (!require(client != nullptr, "client is null") ||
      !require(layout <= HOMING_LAYOUT_GODOT, "layout is not one of the HOMING_LAYOUT_ values")) {
    return 0;
  }
  const homing::DefaultFloatMode mode;
  return homing::write_transforms(client->frame->missiles, layout, weapon, floats,
                                  floats == nullptr ? 0 : capacity);
}

size_t homing_ships(const homing_client* client, homing_ship* items, size_t capacity, size_t size) {
  return copy_list(client, items, capacity, size,
                   [&](const ClientCore&) { return std::span(client->frame->ships); });
}

size_t homing_missiles(const homing_client* client, homing_missile* items, size_t capacity,
                       size_t size) {
  return copy_list(client, items, capacity, size,
                   [&](const ClientCore&) { return std::span(client->frame->missiles); });
}

size_t homing_events(const homing_client* client, homing_event* items, size_t capacity,
                     size_t size) {
  return copy_list(client, items, capacity, size,
                   [&](const ClientCore&) { return std::span(client->frame->events); });
}

size_t homing_shots(const homing_client* client, homing_shot_news* items, size_t capacity,
                    size_t size) {
  return copy_list(client, items, capacity, size,
                   [&](const ClientCore&) { return std::span(client->shot_news); });
}

size_t homing_ammunition(const homing_client* client, homing_magazine* items, size_t capacity,
                         size_t size) {
  return copy_list(client, items, capacity, size,
                   [&](const ClientCore&) { return std::span(client->cockpit.ammunition); });
}

size_t homing_locks(const homing_client* client, homing_lock_progress* items, size_t capacity,
                    size_t size) {
  return copy_list(client, items, capacity, size,
                   [&](const ClientCore&) { return std::span(client->cockpit.locks); });
}

size_t homing_warnings(const homing_client* client, homing_lock_progress* items, size_t capacity,
                       size_t size) {
  return copy_list(client, items, capacity, size,
                   [&](const ClientCore&) { return std::span(client->cockpit.warnings); });
}

size_t homing_properties(const homing_client* client, homing_property* items, size_t capacity,
                         size_t size) {
  return copy_list(client, items, capacity, size,
                   [](const ClientCore& core) { return core.properties(); });
}

size_t homing_roster(const homing_client* client, homing_roster_entry* items, size_t capacity,
                     size_t size) {
  size_t count = 0;
  with_core(client, [&](ClientCore& core) {
    count = write_structs(core.roster(), items, capacity, size, core.room());
  });
  return count;
}

size_t homing_weapons(const homing_client* client, homing_weapon* items, size_t capacity,
                      size_t size) {
  return copy_list(client, items, capacity, size,
                   [](const ClientCore& core) { return std::span(core.room().weapons); });
}

size_t homing_classes(const homing_client* client, homing_class* items, size_t capacity,
                      size_t size) {
  return copy_list(client, items, capacity, size,
                   [](const ClientCore& core) { return std::span(core.room().classes); });
}

size_t homing_teams(const homing_client* client, homing_team* items, size_t capacity, size_t size) {
  return copy_list(client, items, capacity, size,
                   [](const ClientCore& core) { return std::span(core.room().teams); });
}

size_t homing_spheres(const homing_client* client, homing_sphere* items, size_t capacity,
                      size_t size) {
  return copy_list(client, items, capacity, size,
                   [](const ClientCore& core) { return std::span(core.room().level.spheres); });
}

size_t homing_boxes(const homing_client* client, homing_box* items, size_t capacity, size_t size) {
  return copy_list(client, items, capacity, size,
                   [](const ClientCore& core) { return std::span(core.room().level.boxes); });
}
