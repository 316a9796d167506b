#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <limits>
#include <stdexcept>

#include "client/c-api/c_structs.hpp"
#include "homing/client.hpp"

struct homing_client {  // NOLINT(readability-identifier-naming)
  explicit homing_client(const homing::ClientOptions& options) : client(options) {}

  homing::Client client;
  homing::World empty;
  const homing::World* frame = &empty;  ///< The newest sample.
  std::vector<homing::ShotNews> shot_news;
};

namespace {

/// A fixed array, because the error may be that memory ran out.
thread_local std::array<char, 512> last_error{};

/// No exception may cross into C.
template <typename Result, typename Call>
Result guarded(Result on_error, Call call) noexcept {
  try {
    return call();
  } catch (const std::exception& error) {
    std::snprintf(last_error.data(), last_error.size(), "%s", error.what());
  } catch (...) {
    std::snprintf(last_error.data(), last_error.size(), "an unknown error");
  }
  return on_error;
}

template <typename Value>
Value& required(Value* pointer, const char* name) {
  if (pointer == nullptr) {
    throw std::invalid_argument(std::string(name) + " is null");
  }
  return *pointer;
}

template <typename Handle, typename Call>
int with_client(Handle* handle, Call call) {
  return guarded(-1, [&] {
    call(required(handle, "client"));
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
  return guarded<std::size_t>(
      0, [&] { return write_structs(select(required(client, "client")), items, capacity, size); });
}

homing_options read_options(const homing_options* given, std::size_t size) {
  homing_options options{};
  if (given == nullptr) {
    return options;
  }
  std::memcpy(&options, given, std::min(size, sizeof options));

  // Ignoring a newer caller's option could mean ignoring one that it needs to be safe.
  const auto* const bytes = reinterpret_cast<const char*>(given);
  if (size > sizeof options &&
      std::any_of(bytes + sizeof options, bytes + size, [](char byte) { return byte != 0; })) {
    throw std::invalid_argument("an option is set that libhoming-client " HOMING_VERSION " lacks");
  }
  return options;
}

}  // namespace

const char* homing_version() {
  return HOMING_VERSION;
}

const char* homing_last_error() {
  return last_error.data();
}

homing_client* homing_connect(const homing_options* options, size_t size) {
  return guarded<homing_client*>(
      nullptr, [&] { return new homing_client(homing::from_c(read_options(options, size))); });
}

void homing_close(homing_client* client) {
  delete client;
}

int homing_poll(homing_client* client, uint32_t wait_us) {
  return with_client(
      client, [&](homing_client& self) { self.client.poll(std::chrono::microseconds(wait_us)); });
}

int homing_get_status(const homing_client* client, homing_status* status, size_t size) {
  return with_client(client, [&](const homing_client& self) {
    write_struct(to_c(self.client.status(), self.client.stats()), &required(status, "status"),
                 size);
  });
}

int homing_get_room(const homing_client* client, homing_room* room, size_t size) {
  return with_client(client, [&](const homing_client& self) {
    write_struct(to_c(self.client.room(), self.client.status().room), &required(room, "room"),
                 size);
  });
}

int homing_steer(homing_client* client, float pitch, float yaw, float roll, float throttle) {
  return with_client(client,
                     [&](homing_client& self) { self.client.steer({pitch, yaw, roll, throttle}); });
}

uint64_t homing_fire(homing_client* client, uint32_t weapon, const homing_vec3* aim,
                     uint32_t target) {
  return guarded<uint64_t>(0, [&] {
    if (weapon > std::numeric_limits<homing::WeaponIndex>::max()) {
      throw std::invalid_argument("weapon is over 255");
    }
    const auto [x, y, z] = required(aim, "aim");
    const homing::ShotId shot =
        required(client, "client").client.fire(weapon, {x, y, z}, homing::ShipId{target});
    if (shot == homing::ShotId::none) {
      throw std::runtime_error("there is no ship to fire from, or too many shots await answers");
    }
    return static_cast<uint64_t>(shot);
  });
}

int homing_sample(homing_client* client) {
  return with_client(client, [](homing_client& self) {
    self.frame = &self.client.sample();
    self.client.take_shot_news(self.shot_news);
  });
}

size_t homing_ships(const homing_client* client, homing_ship* items, size_t capacity, size_t size) {
  return copy_list(client, items, capacity, size,
                   [](const homing_client& self) { return std::span(self.frame->ships); });
}

size_t homing_missiles(const homing_client* client, homing_missile* items, size_t capacity,
                       size_t size) {
  return copy_list(client, items, capacity, size,
                   [](const homing_client& self) { return std::span(self.frame->missiles); });
}

size_t homing_events(const homing_client* client, homing_event* items, size_t capacity,
                     size_t size) {
  return copy_list(client, items, capacity, size,
                   [](const homing_client& self) { return std::span(self.frame->events); });
}

size_t homing_shots(const homing_client* client, homing_shot_news* items, size_t capacity,
                    size_t size) {
  return copy_list(client, items, capacity, size,
                   [](const homing_client& self) { return std::span(self.shot_news); });
}

size_t homing_roster(const homing_client* client, homing_roster_entry* items, size_t capacity,
                     size_t size) {
  return guarded<size_t>(0, [&] {
    const homing::Client& library = required(client, "client").client;
    return write_structs(library.roster(), items, capacity, size, library.room());
  });
}

size_t homing_weapons(const homing_client* client, homing_weapon* items, size_t capacity,
                      size_t size) {
  return copy_list(client, items, capacity, size,
                   [](const homing_client& self) { return std::span(self.client.room().weapons); });
}

size_t homing_spheres(const homing_client* client, homing_sphere* items, size_t capacity,
                      size_t size) {
  return copy_list(client, items, capacity, size, [](const homing_client& self) {
    return std::span(self.client.room().level.spheres);
  });
}

size_t homing_boxes(const homing_client* client, homing_box* items, size_t capacity, size_t size) {
  return copy_list(client, items, capacity, size, [](const homing_client& self) {
    return std::span(self.client.room().level.boxes);
  });
}
