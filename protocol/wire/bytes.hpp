#pragma once

#include <cstdint>
#include <span>

namespace homing {

using Bytes = std::span<const std::uint8_t>;

/// The most UDP payload that either end sends or accepts.
constexpr std::size_t kMaxDatagramBytes = 1200;

/// The longest frames, without their size prefix. The server's longest is a Welcome with a level.
constexpr std::size_t kMaxClientFrameBytes = 8192;
constexpr std::size_t kMaxServerFrameBytes = 1 << 20;

}  // namespace homing
