#include "program/reload_signal.hpp"

#include <semaphore.h>

#include <cerrno>

namespace homing {
namespace {

/// Posting a semaphore is one of the few things that a signal handler may do.
sem_t reload_requests;

void request_reload(int /*signal*/) {
  const int interrupted_errno = errno;
  sem_post(&reload_requests);
  errno = interrupted_errno;
}

/// False once `deadline` has passed.
bool wait_for_request(Time deadline) {
  const auto since = deadline.time_since_epoch();
  const timespec until{.tv_sec = since / std::chrono::seconds(1),
                       .tv_nsec = (since % std::chrono::seconds(1)) / std::chrono::nanoseconds(1)};
  while (sem_clockwait(&reload_requests, CLOCK_MONOTONIC, &until) != 0) {
    if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

}  // namespace

ReloadSignal::ReloadSignal() {
  sem_init(&reload_requests, 0, 0);
  struct sigaction action{};
  action.sa_handler = request_reload;
  action.sa_flags = SA_RESTART;
  sigaction(SIGHUP, &action, &previous_);
}

ReloadSignal::~ReloadSignal() {
  sigaction(SIGHUP, &previous_, nullptr);
}

void ReloadSignal::raise() const {
  sem_post(&reload_requests);
}

bool ReloadSignal::wait(Duration limit) const {
  if (!wait_for_request(Time::clock::now() + limit)) {
    return false;
  }
  while (sem_trywait(&reload_requests) == 0) {
  }
  return true;
}

}  // namespace homing
