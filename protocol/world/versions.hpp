#pragma once

// Three things can change between releases, and each has a number of its own:
//
//   protocol  what a client must understand to play at all
//   layout    the bits of a compact block
//   motion    the laws and options that a client must fly, to the bit, to follow blocks
//
// A released version never changes. Something new gets the next number, beside the old ones.

#include <cstdint>

namespace homing {

struct Versions {
  std::uint32_t protocol = 1;
  std::uint32_t layout = 0;  ///< 0, here and in `motion`, is plain snapshots.
  std::uint32_t motion = 0;

  [[nodiscard]] bool is_compact() const { return layout != 0; }
  bool operator==(const Versions&) const = default;
};

constexpr Versions kFirstVersions{.protocol = 1, .layout = 1, .motion = 1};

/// The first protocol with messages, properties, restarts, and the events from `draw` on.
constexpr std::uint32_t kGameProtocol = 2;

// What this build knows, along with every version before them.
constexpr std::uint32_t kProtocolVersion = 2;
constexpr std::uint32_t kLayoutVersion = 2;
constexpr std::uint32_t kMotionVersion = 2;
constexpr Versions kNewestVersions{kProtocolVersion, kLayoutVersion, kMotionVersion};

}  // namespace homing
