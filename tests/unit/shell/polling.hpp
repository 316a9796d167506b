#pragma once

#include "client/shell/event_loop.hpp"

namespace homing {

/// Calls `step` until it says yes. Only a failing test waits the minute out.
template <class Step>
bool soon(Step step) {
  const Time give_up = Time::clock::now() + std::chrono::minutes(1);
  while (Time::clock::now() < give_up) {
    if (step()) {
      return true;
    }
  }
  return false;
}

constexpr std::chrono::milliseconds kPollStep{1};

}  // namespace homing
