#include "program/stop_signal.hpp"

#include <sys/eventfd.h>

#include <atomic>
#include <cerrno>
#include <system_error>

#include "program/command_line.hpp"

namespace homing {
namespace {

constexpr std::array kStopSignals{SIGTERM, SIGINT};

/// The first signal takes the descriptor out, which is how the second knows that it is the second.
std::atomic<int> stop_event = -1;

void handle_stop_signal(int /*signal*/) {
  const int event = stop_event.exchange(-1);
  if (event < 0) {
    _exit(kExitFailure);
  }
  const int interrupted_errno = errno;
  eventfd_write(event, 1);
  errno = interrupted_errno;
}

}  // namespace

StopSignal::StopSignal() : event_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
  if (!event_.valid()) {
    throw std::system_error(errno, std::generic_category(), "cannot watch for signals");
  }
  stop_event = event_.get();

  struct sigaction action{};
  action.sa_handler = handle_stop_signal;
  action.sa_flags = SA_RESTART;
  for (std::size_t i = 0; i < kStopSignals.size(); ++i) {
    sigaction(kStopSignals[i], &action, &previous_[i]);
  }
}

StopSignal::~StopSignal() {
  for (std::size_t i = 0; i < kStopSignals.size(); ++i) {
    sigaction(kStopSignals[i], &previous_[i], nullptr);
  }
}

}  // namespace homing
