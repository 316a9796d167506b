// The native half of beside-native: a spectator over TCP that draws 60 frames a second.
//   frame_bench HOST:PORT WARM_UP_SECONDS SECONDS
// It prints the same line as frame-bench.mjs.

#include <chrono>
#include <ctime>
#include <iostream>
#include <thread>

#include "homing/client.hpp"

namespace {

double cpu_ms() {
  return 1000.0 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

struct Frames {
  double count = 0;
  double missiles = 0;
  double sampling_ms = 0;
};

Frames draw(homing::Client& client, int seconds) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::nanoseconds kFrame(1'000'000'000 / 60);
  const Clock::time_point end = Clock::now() + std::chrono::seconds(seconds);
  Frames frames;
  for (Clock::time_point due = Clock::now(); due < end;
       due = std::max(due + kFrame, Clock::now())) {
    std::this_thread::sleep_until(due);
    client.poll();
    const double before = cpu_ms();
    frames.missiles += static_cast<double>(client.sample().missiles.size());
    frames.sampling_ms += cpu_ms() - before;
    frames.count++;
  }
  return frames;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) {
    std::cerr << "Usage: frame_bench HOST:PORT WARM_UP_SECONDS SECONDS\n";
    return 2;
  }
  const int seconds = std::stoi(argv[3]);
  homing::Client client({.server = argv[1], .spectate = true, .transport = homing::Transport::tcp});
  draw(client, std::stoi(argv[2]));

  const std::uint64_t bytes_before = client.stats().bytes_received;
  const double cpu_before = cpu_ms();
  const Frames frames = draw(client, seconds);
  if (client.status().state != homing::ClientState::playing) {
    std::cerr << client.status().message << '\n';
    return 1;
  }
  const homing::ClientStats stats = client.stats();
  std::cout << frames.missiles / frames.count << ' '
            << static_cast<double>(stats.bytes_received - bytes_before) / seconds << ' '
            << frames.sampling_ms / frames.count << ' ' << (cpu_ms() - cpu_before) / frames.count
            << ' ' << stats.checksums << ' ' << stats.checksum_failures << '\n';
}
