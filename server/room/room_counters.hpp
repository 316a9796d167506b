#pragma once

#include <array>
#include <cstdint>

#include "world/enums.hpp"

namespace homing {

/// Totals that rooms add to. Several rooms of one thread may share them.
struct RoomCounters {
  std::uint64_t resends = 0;
  std::uint64_t stream_restarts = 0;
  std::uint64_t back_offs = 0;
  std::uint64_t drops = 0;  ///< Clients that went silent or lost their stream, and may resume.
  std::uint64_t resumes = 0;

  /// By Refusal; `none` counts the accepted ones.
  std::array<std::uint64_t, kEnumCount<Refusal>> shots{};
};

}  // namespace homing
