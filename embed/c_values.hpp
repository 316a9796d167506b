#pragma once

// The structs of homing/embed.h as the library's values. Each throws std::invalid_argument for one
// that has no such value.

#include <algorithm>
#include <cstring>

#include "embed/boundary.hpp"
#include "homing/embed.h"
#include "homing/embed.hpp"

namespace homing {

/// Takes a struct that the caller knows as `size` bytes long. What it lacks stays as in `known`.
template <typename Struct>
Struct read_struct(const Struct* given, std::size_t size, Struct known = {}) {
  if (given != nullptr) {
    std::memcpy(&known, given, std::min(size, sizeof known));
    const std::span bytes(reinterpret_cast<const char*>(given), size);
    require_argument(std::ranges::all_of(bytes.subspan(std::min(size, sizeof known)),
                                         [](char byte) { return byte == 0; }),
                     "a field is set that libhoming-embed " HOMING_VERSION " lacks");
  }
  return known;
}

EmbeddedRoomOptions from_c(const homing_embedded_room_options& options);
EmbeddedClientOptions from_c(const homing_embedded_client_options& options);
Target from_c(const homing_target& target);
FireOrder from_c(const homing_fire_order& order);
FrameMoment from_c(const homing_frame_moment& moment);
WeaponIndex weapon_from_c(std::uint32_t weapon);
std::vector<ShipId> ships_from_c(const std::uint32_t* ships, std::size_t count);

homing_hit to_c(const Impact& hit);
homing_packet to_c(const Packet& packet);

}  // namespace homing
