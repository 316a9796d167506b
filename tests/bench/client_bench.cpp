// What a frame costs a game, in release 1's client library and in this one, against one server.
//   client_bench RELEASED_LIBRARY LIBRARY HOST:PORT SECONDS
// Every client stays connected, and they take turns to draw 60 frames a second.

#include <dlfcn.h>

#include <chrono>
#include <cstdio>
#include <ctime>
#include <iostream>
#include <list>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "homing/homing.h"

namespace {

/// A missile's lifetime and a little more, so that every client has the whole room.
constexpr double kWarmUpSeconds = 13;

/// A client that starts to draw must first fly all that it has been told of.
constexpr double kCatchUpSeconds = 1;

double cpu_ns() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return 1e9 * static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec);
}

struct Library {
  explicit Library(const char* path) : handle(dlopen(path, RTLD_NOW | RTLD_LOCAL)) {
    if (handle == nullptr) {
      throw std::runtime_error(dlerror());
    }
  }

  template <typename Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(dlsym(handle, name));
  }

  void* handle;
};

#define FIND(library, function) (library).find<decltype(function)>(#function)

struct Case {
  const char* name;
  bool spectates;
  bool is_lossy;
};

/// Sums over frames.
struct Cost {
  double frames = 0;
  double missiles = 0;
  double sampling_ns = 0;  ///< With polling.
  double transforms_ns = 0;
};

class Game {
 public:
  Game(const Library& library, const char* server, const Case& played)
      : poll_(FIND(library, homing_poll)),
        sample_(FIND(library, homing_sample)),
        missiles_(FIND(library, homing_missiles)),
        transforms_(FIND(library, homing_missile_transforms)),
        status_(FIND(library, homing_get_status)),
        close_(FIND(library, homing_close)) {
    const homing_options options{.server = server,
                                 .spectate = played.spectates,
                                 .latency_ms = played.is_lossy ? 75.0F : 0,
                                 .jitter_ms = played.is_lossy ? 15.0F : 0,
                                 .loss_percent = played.is_lossy ? 5.0F : 0};
    client_ = FIND(library, homing_connect)(&options, sizeof options);
  }
  ~Game() { close_(client_); }
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;

  void poll() { poll_(client_, 0); }

  void draw(Cost& cost) {
    const double start = cpu_ns();
    poll();
    sample_(client_);
    cost.sampling_ns += cpu_ns() - start;

    const std::size_t missiles = missiles_(client_, nullptr, 0, sizeof(homing_missile));
    cost.missiles += static_cast<double>(missiles);
    cost.frames++;
    if (transforms_ != nullptr) {
      matrices_.resize(16 * missiles);
      const double sampled = cpu_ns();
      transforms_(client_, HOMING_LAYOUT_UNITY, HOMING_ALL_WEAPONS, matrices_.data(), missiles);
      cost.transforms_ns += cpu_ns() - sampled;
    }
  }

  void require_playing() const {
    homing_status status{};
    status_(client_, &status, sizeof status);
    if (status.state != HOMING_STATE_PLAYING) {
      throw std::runtime_error(std::string("A client is not playing: ") + status.message);
    }
  }

 private:
  decltype(&homing_poll) poll_;
  decltype(&homing_sample) sample_;
  decltype(&homing_missiles) missiles_;
  decltype(&homing_missile_transforms) transforms_;  ///< Null in release 1.
  decltype(&homing_get_status) status_;
  decltype(&homing_close) close_;
  homing_client* client_ = nullptr;
  std::vector<float> matrices_;
};

/// Only `drawn` draws, if any does.
Cost play(std::list<Game>& games, Game* drawn, double seconds) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::nanoseconds kFrame(1'000'000'000 / 60);
  const auto end = Clock::now() + std::chrono::duration<double>(seconds);
  Cost cost;
  for (auto due = Clock::now(); due < end; due = std::max(due + kFrame, Clock::now())) {
    std::this_thread::sleep_until(due);
    for (Game& game : games) {
      &game == drawn ? game.draw(cost) : game.poll();
    }
  }
  return cost;
}

/// The turn of the first game, which then leaves.
Cost measure_next(std::list<Game>& games, double seconds) {
  play(games, &games.front(), kCatchUpSeconds);
  const Cost cost = play(games, &games.front(), seconds);
  games.front().require_playing();
  games.pop_front();
  return cost;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 5) {
    std::cerr << "Usage: client_bench RELEASED_LIBRARY LIBRARY HOST:PORT SECONDS\n";
    return 2;
  }
  const Library released(argv[1]);
  const Library current(argv[2]);
  const double seconds = std::stod(argv[4]);

  const std::vector<Case> cases{{"pilot", false, false},
                                {"pilot, lossy", false, true},
                                {"spectator", true, false},
                                {"spectator, lossy", true, true}};
  std::list<Game> games;
  for (const Case& played : cases) {
    games.emplace_back(released, argv[3], played);
    games.emplace_back(current, argv[3], played);
  }
  play(games, nullptr, kWarmUpSeconds);

  for (const Case& played : cases) {
    const Cost before = measure_next(games, seconds);
    const Cost now = measure_next(games, seconds);
    const double before_ns = before.sampling_ns / before.missiles;
    const double now_ns = now.sampling_ns / now.missiles;
    const double filled_ns = (now.sampling_ns + now.transforms_ns) / now.missiles;
    std::printf("%-16s %8.0f %8.0f %9.1f %6.1f %5.1f %10.1f %5.1f %8.2f %5.0f %3.0f\n", played.name,
                before.missiles / before.frames, now.missiles / now.frames, before_ns, now_ns,
                before_ns / now_ns, filled_ns, before_ns / filled_ns,
                now.sampling_ns / now.frames / 1e6, before.frames / seconds, now.frames / seconds);
    std::fflush(stdout);
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
