#pragma once

#include <concepts>
#include <cstdint>
#include <span>

namespace homing {

using Bytes = std::span<const std::uint8_t>;

/// The most UDP payload that either end sends or accepts.
constexpr std::size_t kMaxDatagramBytes = 1200;

/// The longest message of play. It leaves 28 bytes of a datagram to the transport.
constexpr std::size_t kMaxPacketBytes = kMaxDatagramBytes - 28;

/// The two ways for a message to travel.
enum class Lane : std::uint8_t {
  stream,    ///< Once and in order.
  datagram,  ///< At most once, in any order, and no longer than kMaxPacketBytes.
};

/// The longest frames, without their size prefix. The server's longest is a Welcome with a level.
constexpr std::size_t kMaxClientFrameBytes = 8192;
constexpr std::size_t kMaxServerFrameBytes = 1 << 20;
constexpr std::size_t kFramePrefixBytes = 4;

template <std::unsigned_integral Number>
constexpr Number load_little_endian(Bytes bytes) {
  Number number = 0;
#pragma GCC unroll 8  // So that it becomes one load.
  for (std::size_t i = 0; i < sizeof number; i++) {
    number |= static_cast<Number>(bytes[i]) << (8 * i);
  }
  return number;
}

template <std::unsigned_integral Number>
constexpr void store_little_endian(Number number, std::span<std::uint8_t> bytes) {
  for (std::size_t i = 0; i < sizeof number; i++) {
    bytes[i] = static_cast<std::uint8_t>(number >> (8 * i));
  }
}

}  // namespace homing
