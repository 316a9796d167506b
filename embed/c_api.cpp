// homing/embed.h, on homing/embed.hpp alone.

#include <cstdio>

#include "client/c-api/c_structs.hpp"
#include "embed/c_values.hpp"

namespace {

using homing::from_c;
using homing::read_struct;
using homing::require_argument;

/// Hands out what take_packets() gave, one at a time.
class PacketCursor {
 public:
  template <typename End>
  const homing::Packet* next(End& end, double now) {
    if (!std::exchange(is_open_, true)) {
      left_ = end.take_packets(now);
    }
    if (left_.empty()) {
      is_open_ = false;
      return nullptr;
    }
    return std::exchange(left_, left_.subspan(1)).data();
  }

 private:
  std::span<const homing::Packet> left_;
  bool is_open_ = false;
};

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)

struct homing_embedded_room {
  homing::EmbeddedRoom end;
  PacketCursor packets{};
  const homing::TickOutcome* outcome = nullptr;
};

struct homing_embedded_client {
  homing::EmbeddedClient end;
  PacketCursor packets{};
  homing::World empty{};
  const homing::World* frame = &empty;
  std::vector<homing::ShotNews> shot_news{};
  homing::ClientStatus status{};  ///< Holds the text that the caller was last given.
};

// NOLINTEND(readability-identifier-naming)

namespace {

/// A fixed array, because the error may be that memory ran out.
thread_local std::array<char, 512> embedded_error{};

/// No exception may cross into C.
template <typename Result, typename Call>
Result or_error(Result on_error, Call call) noexcept {
  try {
    return call();
  } catch (const std::exception& error) {
    std::snprintf(embedded_error.data(), embedded_error.size(), "%s", error.what());
  } catch (...) {
    std::snprintf(embedded_error.data(), embedded_error.size(), "a callback threw");
  }
  return on_error;
}

template <typename Call>
int zero_or_error(Call call) noexcept {
  return or_error(-1, [&] {
    call();
    return 0;
  });
}

template <typename Thing>
Thing& non_null(Thing* thing, const char* name) {
  if (thing == nullptr) {
    throw std::invalid_argument(std::string(name) + " is null");
  }
  return *thing;
}

/// A conversion compares floats, which a caller's traps could catch. The call that follows it must
/// be made in the caller's mode, for the sake of its callbacks.
template <typename Struct>
auto value_of(const Struct* given, std::size_t size) {
  const homing::DefaultFloatMode mode;
  return from_c(read_struct(given, size));
}

std::span<const std::uint8_t> bytes_from_c(const void* bytes, std::size_t size) {
  require_argument(bytes != nullptr || size == 0, "bytes is null");
  return {static_cast<const std::uint8_t*>(bytes), size};
}

template <typename Struct>
void fill_struct(const Struct& value, void* destination, std::size_t size) {
  std::memset(destination, 0, size);
  std::memcpy(destination, &value, std::min(size, sizeof value));
}

/// The caller's array.
struct ListOutput {
  template <typename Values>
  [[nodiscard]] std::size_t fill(const Values& values) const {
    for (std::size_t i = 0; items != nullptr && i < std::min(values.size(), capacity); ++i) {
      fill_struct(homing::to_c(values[i]), static_cast<char*>(items) + i * size, size);
    }
    return values.size();
  }

  void* items;
  std::size_t capacity;
  std::size_t size;
};

template <typename Object>
int take_packet(Object* object, const char* name, double now, homing_packet* packet,
                std::size_t size) {
  return or_error(-1, [&] {
    non_null(packet, "packet");
    const homing::Packet* next = non_null(object, name).packets.next(object->end, now);
    if (next != nullptr) {
      fill_struct(to_c(*next), packet, size);
    }
    return next != nullptr ? 1 : 0;
  });
}

}  // namespace

const char* homing_embedded_error() {
  return embedded_error.data();
}

int homing_default_weapon(homing_weapon* weapon, size_t size) {
  return zero_or_error([&] {
    static const homing::WeaponSpec defaults;
    fill_struct(to_c(defaults), &non_null(weapon, "weapon"), size);
  });
}

homing_embedded_room* homing_embedded_room_create(const homing_embedded_room_options* options,
                                                  size_t size) {
  return or_error<homing_embedded_room*>(nullptr, [&] {
    return new homing_embedded_room{homing::EmbeddedRoom(value_of(options, size))};
  });
}

void homing_embedded_room_destroy(homing_embedded_room* room) {
  delete room;
}

int homing_embedded_room_add_peer(homing_embedded_room* room, uint64_t peer, uint32_t target) {
  return zero_or_error(
      [&] { non_null(room, "room").end.add_peer(homing::PeerId{peer}, homing::ShipId{target}); });
}

int homing_embedded_room_remove_peer(homing_embedded_room* room, uint64_t peer) {
  return zero_or_error([&] { non_null(room, "room").end.remove_peer(homing::PeerId{peer}); });
}

int homing_embedded_room_receive(homing_embedded_room* room, uint64_t peer, const void* bytes,
                                 size_t size, double now) {
  return zero_or_error([&] {
    non_null(room, "room").end.receive(homing::PeerId{peer}, bytes_from_c(bytes, size), now);
  });
}

int homing_embedded_room_place(homing_embedded_room* room, const homing_target* target,
                               size_t size) {
  return zero_or_error(
      [&] { non_null(room, "room").end.place(value_of(&non_null(target, "target"), size)); });
}

int homing_embedded_room_launch(homing_embedded_room* room, const homing_fire_order* order,
                                size_t size) {
  return zero_or_error(
      [&] { non_null(room, "room").end.launch(value_of(&non_null(order, "order"), size)); });
}

int homing_embedded_room_detonate(homing_embedded_room* room, uint64_t missile) {
  return zero_or_error([&] { non_null(room, "room").end.detonate(homing::MissileId{missile}); });
}

int64_t homing_embedded_room_tick(homing_embedded_room* room, double now) {
  return or_error<int64_t>(0, [&] {
    const homing::TickOutcome& outcome = non_null(room, "room").end.tick(now);
    room->outcome = &outcome;
    return count(outcome.tick);
  });
}

size_t homing_embedded_room_list(homing_embedded_room* room, uint32_t list, void* items,
                                 size_t capacity, size_t size) {
  return or_error<size_t>(0, [&]() -> size_t {
    const homing::TickOutcome* outcome = non_null(room, "room").outcome;
    const ListOutput output{items, capacity, size};
    switch (list) {
      case HOMING_LIST_MISSILES:
        return output.fill(room->end.missiles());
      case HOMING_LIST_EVENTS:
        return outcome != nullptr ? output.fill(outcome->events) : 0;
      case HOMING_LIST_HITS:
        return outcome != nullptr ? output.fill(outcome->hits) : 0;
      default:
        throw std::invalid_argument("a room has no such list");
    }
  });
}

int homing_embedded_room_take_packet(homing_embedded_room* room, double now, homing_packet* packet,
                                     size_t size) {
  return take_packet(room, "room", now, packet, size);
}

homing_embedded_client* homing_embedded_client_create(const homing_embedded_client_options* options,
                                                      size_t size) {
  return or_error<homing_embedded_client*>(nullptr, [&] {
    return new homing_embedded_client{homing::EmbeddedClient(value_of(options, size))};
  });
}

void homing_embedded_client_destroy(homing_embedded_client* client) {
  delete client;
}

int homing_embedded_client_receive(homing_embedded_client* client, const void* bytes, size_t size,
                                   double now) {
  return zero_or_error(
      [&] { non_null(client, "client").end.receive(bytes_from_c(bytes, size), now); });
}

int homing_embedded_client_take_packet(homing_embedded_client* client, double now,
                                       homing_packet* packet, size_t size) {
  return take_packet(client, "client", now, packet, size);
}

int homing_embedded_client_sample(homing_embedded_client* client, double now,
                                  const homing_frame_moment* moment, size_t size) {
  return zero_or_error([&] {
    const homing::World& frame = non_null(client, "client").end.sample(now, value_of(moment, size));
    client->frame = &frame;
    client->end.take_shot_news(client->shot_news);
  });
}

size_t homing_embedded_client_list(const homing_embedded_client* client, uint32_t list, void* items,
                                   size_t capacity, size_t size) {
  return or_error<size_t>(0, [&] {
    const homing::Cockpit& cockpit = non_null(client, "client").end.cockpit();
    const ListOutput output{items, capacity, size};
    switch (list) {
      case HOMING_LIST_MISSILES:
        return output.fill(client->frame->missiles);
      case HOMING_LIST_EVENTS:
        return output.fill(client->frame->events);
      case HOMING_LIST_TARGETS:
        return output.fill(client->frame->ships);
      case HOMING_LIST_SHOTS:
        return output.fill(client->shot_news);
      case HOMING_LIST_WEAPONS:
        return output.fill(client->end.room().weapons);
      case HOMING_LIST_AMMUNITION:
        return output.fill(cockpit.ammunition);
      case HOMING_LIST_LOCKS:
        return output.fill(cockpit.locks);
      case HOMING_LIST_WARNINGS:
        return output.fill(cockpit.warnings);
      default:
        throw std::invalid_argument("a client has no such list");
    }
  });
}

uint64_t homing_embedded_client_fire(homing_embedded_client* client, double now,
                                     const homing_fire_order* order, size_t size) {
  return or_error<uint64_t>(0, [&] {
    const homing::ShotId shot =
        non_null(client, "client").end.fire(value_of(&non_null(order, "order"), size), now);
    require_argument(shot != homing::ShotId::none,
                     "there is no target to fire from, or too many shots await answers");
    return static_cast<uint64_t>(shot);
  });
}

int homing_embedded_client_lock(homing_embedded_client* client, uint32_t weapon,
                                const uint32_t* targets, size_t count) {
  return zero_or_error([&] {
    non_null(client, "client")
        .end.lock(homing::weapon_from_c(weapon), homing::ships_from_c(targets, count));
  });
}

int homing_embedded_client_status(homing_embedded_client* client, homing_status* status,
                                  size_t size) {
  return zero_or_error([&] {
    homing::ClientStatus now = non_null(client, "client").end.status();
    client->status = std::move(now);
    fill_struct(to_c(client->status, client->end.stats(), *client->frame),
                &non_null(status, "status"), size);
  });
}
