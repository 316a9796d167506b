#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <stdexcept>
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

/// Writes the chosen snapshots. Events and messages wait for the next line, so each is written
/// once.
class LinePrinter {
 public:
  LinePrinter(Client& client, std::int64_t every) : client_(client), every_(every) {
    client_.on_snapshot([this](const World& snapshot) { take(snapshot); });
  }
  ~LinePrinter() { client_.on_snapshot({}); }
  LinePrinter(const LinePrinter&) = delete;
  LinePrinter& operator=(const LinePrinter&) = delete;

  /// Writes the newest snapshot, chosen or not, if messages would otherwise be lost.
  void finish() {
    take_messages();
    if (!messages_.empty()) {
      write_line();
    }
  }

  /// 0, or the errno of the write that failed.
  [[nodiscard]] int error() const { return error_; }

 private:
  void take(const World& snapshot) {
    world_.tick = snapshot.tick;
    world_.ships = snapshot.ships;
    world_.missiles = snapshot.missiles;
    world_.events.insert(world_.events.end(), snapshot.events.begin(), snapshot.events.end());
    take_messages();
    if (count(snapshot.tick) % every_ == 0) {
      write_line();
    }
  }

  void take_messages() {
    std::vector<GameMessage> taken;
    client_.take_messages(taken);
    for (GameMessage& message : taken) {
      messages_.push_back({std::move(message)});
    }
  }

  void write_line() {
    const std::string line = to_json_line(world_, client_.roster(), client_.properties(), messages_,
                                          client_.room().classes);
    if (error_ == 0 && (std::puts(line.c_str()) < 0 || std::fflush(stdout) != 0)) {
      error_ = errno;
    }
    world_.events.clear();
    messages_.clear();
  }

  Client& client_;
  std::int64_t every_;
  World world_;
  std::vector<PrintedMessage> messages_;
  int error_ = 0;
};

/// Sends as many as the client has room for, and returns the rest.
std::span<const GameMessage> send_some(Client& client, std::span<const GameMessage> messages) {
  for (; !messages.empty(); messages = messages.subspan(1)) {
    const Rejection rejection = client.send(messages.front().kind, messages.front().data);
    if (rejection == Rejection::too_many_messages) {
      break;
    }
    if (rejection != Rejection::none) {
      throw std::runtime_error("--send: " + std::string(explain(rejection)));
    }
  }
  return messages;
}

}  // namespace

void print_worlds(Client& client, const ViewerOptions& options) {
  std::signal(SIGINT, request_stop);
  std::signal(SIGTERM, request_stop);
#ifdef SIGPIPE
  std::signal(SIGPIPE, SIG_IGN);
#endif

  LinePrinter printer(client, options.print_every);
  std::span<const GameMessage> unsent = options.messages;
  std::optional<Time> stop_at;
  while (stop_requested == 0 && printer.error() == 0 &&
         client.status().state != ClientState::closed &&
         !(stop_at && Time::clock::now() >= *stop_at)) {
    client.poll(kPrintPollInterval);
    client.sample();
    if (client.status().state == ClientState::playing) {
      unsent = send_some(client, unsent);
      if (!stop_at && options.duration_seconds) {
        stop_at = Time::clock::now() + from_seconds(*options.duration_seconds);
      }
    }
  }
  printer.finish();

  // A reader that has had enough, as `head` soon has, is no failure.
  if (printer.error() != 0 && printer.error() != EPIPE) {
    throw std::system_error(printer.error(), std::generic_category(), "cannot write the output");
  }
}

}  // namespace homing::viewer
