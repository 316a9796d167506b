#pragma once

// The chaos test must be able to fail. So tests/simulation compiles single files again with one
// safeguard switched off, and expects some seed to notice. No other build has a fault planted.

#include <cstdint>

#ifndef HOMING_PLANTED_FAULT
#define HOMING_PLANTED_FAULT none
#endif

namespace homing {

enum class Fault : std::uint8_t {
  none,
  shots_fired_twice,
  parcels_opened_twice,
  parcels_never_resent,
  targets_never_lost,
  messages_taken_twice,
  old_team_remembered,
};

constexpr Fault kPlantedFault = Fault::HOMING_PLANTED_FAULT;

}  // namespace homing
