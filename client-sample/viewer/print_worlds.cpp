#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <system_error>

#include "viewer/modes.hpp"
#include "world/time.hpp"
#include "world/world_json.hpp"

namespace homing::viewer {
namespace {

constexpr std::chrono::milliseconds kPrintPollInterval{10};

volatile std::sig_atomic_t stop_requested = 0;

void request_stop(int /*signal*/) {
  stop_requested = 1;
}

/// Returns 0, or errno.
int write_line(const std::string& line) {
  return std::puts(line.c_str()) >= 0 && std::fflush(stdout) == 0 ? 0 : errno;
}

}  // namespace

void print_worlds(Client& client, const ViewerOptions& options) {
  std::signal(SIGINT, request_stop);
  std::signal(SIGTERM, request_stop);
#ifdef SIGPIPE
  std::signal(SIGPIPE, SIG_IGN);
#endif

  World line;
  int write_error = 0;
  client.on_snapshot([&](const World& snapshot) {
    line.events.insert(line.events.end(), snapshot.events.begin(), snapshot.events.end());
    if (count(snapshot.tick) % options.print_every == 0 && write_error == 0) {
      line.tick = snapshot.tick;
      line.ships = snapshot.ships;
      line.missiles = snapshot.missiles;
      write_error = write_line(to_json_line(line, client.roster()));
      line.events.clear();
    }
  });

  std::optional<Time> stop_at;
  while (stop_requested == 0 && write_error == 0 && client.status().state != ClientState::closed &&
         !(stop_at && Time::clock::now() >= *stop_at)) {
    client.poll(kPrintPollInterval);
    client.sample();
    if (!stop_at && options.duration_seconds && client.status().state == ClientState::playing) {
      stop_at = Time::clock::now() + from_seconds(*options.duration_seconds);
    }
  }
  client.on_snapshot({});

  // A reader that has had enough, as `head` soon has, is no failure.
  if (write_error != 0 && write_error != EPIPE) {
    throw std::system_error(write_error, std::generic_category(), "cannot write the output");
  }
}

}  // namespace homing::viewer
