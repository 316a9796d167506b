#pragma once

#include <array>
#include <csignal>

#include "net/descriptor.hpp"

namespace homing {

/// While it lives, a first SIGTERM or SIGINT makes its descriptor readable, and a second ends the
/// process on the spot, whatever the threads are doing. Make one at a time.
class StopSignal {
 public:
  StopSignal();
  ~StopSignal();
  StopSignal(const StopSignal&) = delete;
  StopSignal& operator=(const StopSignal&) = delete;

  [[nodiscard]] int descriptor() const { return event_.get(); }

 private:
  Descriptor event_;
  std::array<struct sigaction, 2> previous_{};
};

}  // namespace homing
