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

void wait_for_reload_request() {
  while (sem_wait(&reload_requests) != 0 && errno == EINTR) {
  }
  while (sem_trywait(&reload_requests) == 0) {
  }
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

std::jthread ReloadSignal::watch(std::function<void()> reload) const {
  return std::jthread([reload = std::move(reload)](const std::stop_token& stop) {
    const std::stop_callback wake(stop, [] { sem_post(&reload_requests); });
    for (wait_for_reload_request(); !stop.stop_requested(); wait_for_reload_request()) {
      reload();
    }
  });
}

}  // namespace homing
